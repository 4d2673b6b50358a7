"""Hand-to-hand combat: who strikes, in what order and with what, and breaking off."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel.needs import Modifier, Need
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.rogue_trader import (
    book,
    charts,
    contacts,
    harm,
    morale,
    movement,
    shooting,
    words,
)
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band, in_some_order
from battlelog_projections.rules.rogue_trader.contacts import FELLED, FOLLOWS
from battlelog_projections.rules.rogue_trader.fighters import Arm, Can, Fighter
from battlelog_projections.rules.rogue_trader.memory import Battle, count, done, has, kept, note, stat
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.vocabulary import Verb

FIGHTS, STRIKES, BREAKS_OFF = "fights", "strikes at", "breaks off"
UNSURE = "result unknown in"
UPHILL, OBSTACLE = words.fact("uphill"), words.fact("defended obstacle")
WRONG_HAND, HELPLESS = words.fact("wrong hand"), words.fact("helpless")
_FACTS = (words.MODELS, UPHILL, OBSTACLE, WRONG_HAND, HELPLESS, words.IMPROVISED)
_VERB = Verb(target="required", weapon="with", facts=_FACTS, role="attack")
_MOST_ATTACKS = 100


class Blow(Struct, frozen=True):
    """`hand` is what the blow uses up, and `penalties` come from how the weapon is held."""

    striker: Fighter
    arm: Arm
    hand: str
    penalties: tuple[Modifier, ...]


def rank(table: Battle, fighter: Fighter) -> float:
    """Higher strikes first. Chargers win ties."""
    slowed = count(table, fighter.name, words.SLOWED) if fighter.machine else 0
    return max(stat(table, fighter, "I") - slowed, 1) + 0.5 * all(contacts.may_have_charged(table, fighter))


def strikers(band: Band) -> list[Fighter]:
    """The living, and those who fell this round to a blow no quicker than their own."""
    table, alive = band.table, band.alive
    return [
        fighter
        for fighter in ([band.one] if band.one else band.members)
        if fighter in alive or 0 < done(table, FELLED, fighter.name) <= rank(table, fighter)
    ]


def _held(fighter: Fighter, declared: Declared) -> list[Arm]:
    """With no weapon named: its first close combat weapon and all its natural ones."""
    if declared.weapons:
        named = [arm for use in declared.weapons if (arm := fighter.arm(use))]
        butt = WeaponProfile(traits=("Close", "Improvised"))
        return [Arm(arm.use, butt) if declared.fact(words.IMPROVISED) else arm for arm in named]
    natural = [arm for arm in fighter.arms if arm.can(Can.NATURAL)]
    close = [arm for arm in fighter.arms if arm.can(Can.CLOSE) and not declared.fact(words.IMPROVISED)][:1]
    if close or (natural and fighter.can(Can.CLAW)):
        return close + natural
    bare = WeaponProfile(traits=("Close",) if fighter.can(Can.CLAW) else ("Close", "Improvised"))
    return [Arm(WeaponUse("unarmed"), bare), *natural]


def _blows_of(band: Band, fighter: Fighter, declared: Declared) -> Iterator[Blow]:
    table, arms = band.table, _held(fighter, declared)
    in_hand = [arm for arm in arms if not arm.can(Can.NATURAL)]
    if len(in_hand) > 2 and not (fighter.can(Can.JUGGLE) or fighter.machine):
        table.fault(book.WEAPONS, f"{fighter.name} has two hands, and cannot use {len(in_hand)} weapons.")
    attacks = stat(table, fighter, "A") * (1 + has(table, fighter.name, words.HAMMERHAND))
    hands = iter(range(len(arms)))
    for arm in arms:
        natural = arm.can(Can.NATURAL)
        hand = 0 if natural else next(hands)
        penalties = (
            ("two weapons", -(not natural and len(in_hand) > 1)),
            (WRONG_HAND, -bool(not natural and (hand or (declared.fact(WRONG_HAND) and len(in_hand) == 1)))),
            (words.IMPROVISED, -2 * bool(arm.can(Can.IMPROVISED) or declared.fact(words.IMPROVISED))),
        )
        used = f"{declared.verb} {arm.name if natural else hand}"
        allowed = 1 if declared.verb == STRIKES else int(arm.figure("attacks") or 1) if natural else attacks
        yield from [Blow(fighter, arm, used, penalties)] * band.unspent(
            fighter, used, min(allowed, _MOST_ATTACKS)
        )
        if declared.verb == STRIKES:
            return


def _blows(band: Band, declared: Declared) -> list[Blow]:
    """Hand by hand, and model by model as listed."""
    table, able = band.table, strikers(band)
    if not able and band.called not in table.memory.presumed:
        table.fault(book.ORDER, f"{band.called} was slain before it could strike.")
    able = able or [band.first]
    armed = [f for f in dict.fromkeys((*able, *band.perhaps_alive())) if _held(f, declared)][: len(able)]
    if not armed:
        table.fault(book.WEAPONS, f"{band.called} has no {declared.weapons[0].weapon}.")
        raise CannotFollow
    armed = in_some_order(table, "first striker", armed, lambda f: (f.model.profile, f.model.weapons))
    each = [blows for fighter in armed if (blows := list(_blows_of(band, fighter, declared)))]
    if not each:
        table.fault(book.COMBAT, f"{band.called} has no attacks left this round.")
        raise CannotFollow
    if (stated := declared.number(words.MODELS)) is not None:
        if stated > len(each):
            table.fault(book.COMBAT, f"Only {len(each)} of {band.called} could strike, not {stated:g}.")
        each = each[: max(int(stated), 1)]
    elif len(declared.weapons) > 1 and table.dice_left(words.HIT) is not None:
        each = each[: table.choose(words.MODELS, range(len(each), 0, -1))]
    blows = [blow for blows in each for blow in blows]
    hands = list(dict.fromkeys(blow.hand for blow in blows))
    return sorted(blows, key=lambda blow: hands.index(blow.hand))


def _follows_up(band: Band) -> bool:
    """Whether it pushed its foe back in the turn before."""
    table, turn = band.table, band.table.memory.turn
    if kept(table, UNSURE) == turn and not done(table, words.CHARGED, band.name):
        return table.unknown(book.RESULTS, "the last round's result was not logged", (False, True))
    if kept(table, FOLLOWS, band.name) != turn:
        return False
    # A model whose opponent fell does not follow up, and the book does not call a rout a push-back.
    doubtful = band.shows(words.PURSUING) or kept(table, contacts.THINNED, band.name)
    return table.choose("following up", (True, False) if doubtful else (True,))


def _need(band: Band, blow: Blow, victim: Fighter, declared: Declared, *, following: bool) -> Need:
    table = band.table
    stricken = any(has(table, victim.name, what) for what in (words.MINDLESS, words.HALTED))
    turned = declared.verb == STRIKES or declared.fact(HELPLESS) or has(table, victim.unit, words.ROUTING)
    defence = 1 if stricken or turned or victim.can(Can.VEHICLE) else stat(table, victim, "WS")
    answers = contacts.may_have_charged(table, blow.striker, named=bool(band.one))
    charging = table.choose("a charger's blow", answers) if len(answers) > 1 else answers[0]
    skill = stat(table, blow.striker, "WS")
    terms = (
        (words.FRENZIED, 2 * band.has(words.FRENZIED)),
        ("charging", charging),
        (UPHILL, bool(declared.fact(UPHILL))),
        ("following up", following and not charging),
        (OBSTACLE, -bool(declared.fact(OBSTACLE))),
        ("mutation", -victim.can(Can.REPEL)),
        *blow.penalties,
        *shooting.impairments(table, blow.striker),
    )
    label = f"WS {skill} against WS {defence}"
    return Need(charts.to_strike(skill, defence), label, tuple((name, int(by)) for name, by in terms if by))


def _hit(table: Battle, blow: Blow) -> harm.Hit:
    bonus = 2 * has(table, blow.striker.name, words.HAMMERHAND) + 4 * blow.striker.can(Can.CORRODE)
    hit = harm.hit_by(table, blow.striker, blow.arm, close=True, bonus=bonus)
    if blow.striker.can(Can.CORRODE):
        return replace(hit, damage=("D6",) if hit.damage == (1,) else (*hit.damage, "D6"))
    return hit


def _check_contact(band: Band, target: Band, declared: Declared, blows: list[Blow]) -> None:
    table, memory = band.table, band.table.memory
    if declared.verb == STRIKES:
        if memory.ordered and not done(table, BREAKS_OFF, target.name, band.name):
            table.fault(book.BREAKING_OFF, f"{target.name} has not broken off from {band.name}.")
        return
    quickest = done(table, "struck at", target.name, band.name)
    if not quickest and not done(table, "struck at", band.name, target.name):
        met = done(table, "in contact", band.name, target.name) or target.name in [f.name for f in band.foes]
        if memory.ordered and band.name not in memory.loose and not met:
            table.fault(book.CHARGE, f"{band.name} and {target.name} are not in combat: neither charged.")
        if band.alive and target.alive:
            band.engage(target, book.CHARGE)
    ranks = [rank(table, blow.striker) for blow in blows]
    if memory.ordered and 0 < quickest < min(ranks):
        table.fault(book.ORDER, f"{band.called} has the higher Initiative or charged, and strikes first.")
    note(
        table,
        "struck at",
        band.name,
        target.name,
        by=max(max(ranks) - done(table, "struck at", band.name, target.name), 0),
    )


def may_fight(band: Band) -> bool:
    table = band.table
    fought = any(done(table, "in contact", band.name, other) for other in table.memory.units)
    armed = (f for f in strikers(band) if f.printed("A") and f.printed("WS"))
    return bool(band.foes or fought) and any(next(_blows_of(band, f, Declared(FIGHTS)), None) for f in armed)


def _may_strike(band: Band) -> bool:
    left = done(band.table, "left behind", band.name)
    return bool(left) and any(next(_blows_of(band, f, Declared(STRIKES)), None) for f in band.alive)


@action(FIGHTS, _VERB, book.COMBAT, words.COMBAT, offered=may_fight, reaction=True)
@action(STRIKES, _VERB, book.BREAKING_OFF, words.MOVEMENT, offered=_may_strike, reaction=True)
def _fights(band: Band, declared: Declared) -> None:
    """Unless the line counts its models, as many strike as it has dice for."""
    table, target = band.table, Band(band.table, declared.target)
    blows, victims, solid = _blows(band, declared), harm.Victims(target), target.can(Can.BUILDING)
    if not solid:
        _check_contact(band, target, declared, blows)
    for foe in target.foes:
        note(table, "in contact", target.name, foe.name)
    table.missed, following = True, _follows_up(band)
    for index, blow in enumerate(blows):
        dice = table.dice_left(words.WOUND if solid else words.HIT)
        if index and dice == 0 and not declared.fact(words.MODELS):
            break
        _wield(band, blow)
        if declared.verb == FIGHTS and not solid:
            note(table, contacts.STRUCK, blow.striker.name)
        victim = victims.next
        need = None if solid else _need(band, blow, victim, declared, following=following)
        if need is None or harm.scores_hit(table, book.BLOWS, need, blow.striker.name, target.called):
            table.missed, spent = False, victims.spent
            wounded, lost = victims.strike(_hit(table, blow))
            if declared.verb == FIGHTS and not solid and not spent:
                _score(
                    band, blow, victim, max(lost, wounded and table.setting(words.COUNTED) == "before saves")
                )
        table.checkpoint(partial(tuple, (index,)))
    morale.test_if_logged(band if morale.margin(band) < 0 else target)


def _wield(band: Band, blow: Blow) -> None:
    table, arm = band.table, blow.arm
    table.wielding = arm.use
    band.spend(blow.striker, blow.hand)
    for name in arm.unknown:
        table.unsupported(name)
    if not arm.can(Can.CLOSE) and not arm.can(Can.NATURAL):
        table.fault(book.WEAPONS, f"The {arm.name} is not a close combat weapon.")


def _score(band: Band, blow: Blow, victim: Fighter, wounds: int) -> None:
    table = band.table
    if wounds:
        note(table, morale.DEALT, band.name, victim.unit, by=wounds)
        table.memory.done = table.memory.done | {(morale.DEALT,): 1}
    if table.state.models[victim.name].status != words.ACTIVE:
        note(table, FELLED, victim.name, by=rank(table, blow.striker))


def _may_break_off(band: Band) -> bool:
    return bool(band.foes) and not done(band.table, movement.MOVES, band.first.name)


@action(
    BREAKS_OFF,
    Verb(distance="direct", facts=movement.GROUND),
    book.BREAKING_OFF,
    words.MOVEMENT,
    offered=_may_break_off,
)
def _breaks_off(band: Band, declared: Declared) -> None:
    table, foes = band.table, band.foes
    if not foes and band.name not in table.memory.loose:
        table.fault(book.BREAKING_OFF, f"{band.name} is not in hand-to-hand combat.")
    elif done(table, movement.MOVES, band.first.name):
        table.fault(book.BREAKING_OFF, f"{band.name} has already moved in this phase.")
    for foe in foes:
        note(table, BREAKS_OFF, band.name, foe.name)
        note(table, "left behind", foe.name)
    movement.stop(band, band.alive)
    if (morale.unshakeable(band) and not table.dice_left(words.ROUT)) or morale.take_test(band):
        band.part(book.BREAKING_OFF)
        movement.go(band, declared, book.BREAKING_OFF, 2)


@action(
    "hacks",
    Verb(weapon="with", facts=(words.TOUGHNESS,)),
    book.HACKING,
    words.COMBAT,
    offered=lambda _: False,
)
def _hacks(band: Band, declared: Declared) -> None:
    """Blows at a wall hit automatically, and any that wounds makes a hole."""
    table, toughness = band.table, int(declared.number(words.TOUGHNESS) or 0)
    if toughness < 1:
        table.unsupported("A wall of no stated toughness")
        raise CannotFollow
    for index, blow in enumerate(_blows(band, replace(declared, verb=FIGHTS))):
        if index and not table.dice_left(words.WOUND):
            break
        _wield(band, blow)
        harm.wounds(table, _hit(table, blow), blow.striker, band.called, toughness)
