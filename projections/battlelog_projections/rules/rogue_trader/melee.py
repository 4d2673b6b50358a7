"""Hand-to-hand combat: who strikes, in what order and with what, and breaking off."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.target_numbers import Modifier, TargetNumber
from battlelog_projections.rules.rogue_trader import (
    charts,
    citations,
    contacts,
    harm,
    morale,
    movement,
    notes,
    shooting,
    vocabulary,
)
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band, in_some_order
from battlelog_projections.rules.rogue_trader.fighters import Arm, Can, Fighter
from battlelog_projections.rules.rogue_trader.state import Context, stat
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


FIGHTS, STRIKES, BREAKS_OFF = "fights", "strikes at", "breaks off"

UPHILL, OBSTACLE = declare.fact("uphill"), declare.fact("defended obstacle")
WRONG_HAND, HELPLESS = declare.fact("wrong hand"), declare.fact("helpless")
_FACTS = (vocabulary.MODELS, UPHILL, OBSTACLE, WRONG_HAND, HELPLESS, vocabulary.IMPROVISED)
_VERB = Verb(target="required", weapon="with", facts=_FACTS, role="attack")
_MOST_ATTACKS = 100


class Blow(Struct, frozen=True):
    """`hand` is what the blow uses up, and `penalties` come from how the weapon is held."""

    striker: Fighter
    arm: Arm
    hand: str
    penalties: tuple[Modifier, ...]


def rank(ctx: Context, fighter: Fighter) -> float:
    """Higher strikes first. Chargers win ties."""
    slowed = ctx.count(fighter.name, vocabulary.SLOWED) if fighter.machine else 0
    return max(stat(ctx, fighter, "I") - slowed, 1) + 0.5 * all(contacts.may_have_charged(ctx, fighter))


def strikers(band: Band) -> list[Fighter]:
    """The living, and those who fell this round to a blow no quicker than their own."""
    ctx, alive = band.ctx, band.alive
    return [
        fighter
        for fighter in ([band.one] if band.one else band.members)
        if fighter in alive or 0 < notes.SLAIN_AT_RANK.get(ctx, fighter.name) <= rank(ctx, fighter)
    ]


def _held(fighter: Fighter, declared: Declared) -> list[Arm]:
    """With no weapon named: its first close combat weapon and all its natural ones."""
    if declared.weapons:
        named = [arm for use in declared.weapons if (arm := fighter.arm(use))]
        butt = WeaponProfile(traits=("Close", "Improvised"))
        return [
            Arm(fighter.abilities.index, arm.use, butt) if declared.fact(vocabulary.IMPROVISED) else arm
            for arm in named
        ]
    natural = [arm for arm in fighter.arms if arm.can(Can.NATURAL)]
    close = [arm for arm in fighter.arms if arm.can(Can.CLOSE) and not declared.fact(vocabulary.IMPROVISED)][
        :1
    ]
    if close or (natural and fighter.can(Can.CLAW)):
        return close + natural
    bare = WeaponProfile(traits=("Close",) if fighter.can(Can.CLAW) else ("Close", "Improvised"))
    return [Arm(fighter.abilities.index, WeaponUse("unarmed"), bare), *natural]


def _blows_of(band: Band, fighter: Fighter, declared: Declared) -> Iterator[Blow]:
    ctx, arms = band.ctx, _held(fighter, declared)
    in_hand = [arm for arm in arms if not arm.can(Can.NATURAL)]
    if len(in_hand) > 2 and not (fighter.can(Can.JUGGLE) or fighter.machine):
        ctx.fault(citations.WEAPONS, f"{fighter.name} has two hands, and cannot use {len(in_hand)} weapons.")
    attacks = stat(ctx, fighter, "A") * (1 + ctx.has(fighter.name, vocabulary.HAMMERHAND))
    hands = iter(range(len(arms)))
    for arm in arms:
        natural = arm.can(Can.NATURAL)
        hand = 0 if natural else next(hands)
        penalties = (
            ("two weapons", -(not natural and len(in_hand) > 1)),
            (WRONG_HAND, -bool(not natural and (hand or (declared.fact(WRONG_HAND) and len(in_hand) == 1)))),
            (
                vocabulary.IMPROVISED,
                -2 * bool(arm.can(Can.IMPROVISED) or declared.fact(vocabulary.IMPROVISED)),
            ),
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
    ctx, able = band.ctx, strikers(band)
    if not able and band.called not in ctx.rules_state.presumed:
        ctx.fault(citations.ORDER, f"{band.called} was slain before it could strike.")
    able = able or [band.first]
    armed = [f for f in dict.fromkeys((*able, *band.perhaps_alive())) if _held(f, declared)][: len(able)]
    if not armed:
        ctx.fault(citations.WEAPONS, f"{band.called} has no {declared.weapons[0].weapon}.")
        raise CannotFollow
    armed = in_some_order(ctx, "first striker", armed, lambda f: (f.model.profile, f.model.weapons))
    each = [blows for fighter in armed if (blows := list(_blows_of(band, fighter, declared)))]
    if not each:
        ctx.fault(citations.COMBAT, f"{band.called} has no attacks left this round.")
        raise CannotFollow
    if (stated := declared.number(vocabulary.MODELS)) is not None:
        if stated > len(each):
            ctx.fault(citations.COMBAT, f"Only {len(each)} of {band.called} could strike, not {stated:g}.")
        each = each[: max(int(stated), 1)]
    elif len(declared.weapons) > 1 and ctx.dice_left(vocabulary.HIT) is not None:
        each = each[: ctx.choose(vocabulary.MODELS, range(len(each), 0, -1))]
    blows = [blow for blows in each for blow in blows]
    hands = list(dict.fromkeys(blow.hand for blow in blows))
    return sorted(blows, key=lambda blow: hands.index(blow.hand))


def _follows_up(band: Band) -> bool:
    """Whether it pushed its foe back in the turn before."""
    ctx, turn = band.ctx, band.ctx.rules_state.turn
    if notes.RESULTS_UNKNOWN_IN.get(ctx) == turn and not notes.CHARGED.get(ctx, band.name):
        return ctx.unknown(citations.RESULTS, "the last round's result was not logged", (False, True))
    if notes.FOLLOWS_UP_IN.get(ctx, band.name) != turn:
        return False
    # A model whose opponent fell does not follow up, and the book does not call a rout a push-back.
    doubtful = band.shows(vocabulary.PURSUING) or notes.MAY_HAVE_LOST_CONTACT.get(ctx, band.name)
    return ctx.choose("following up", (True, False) if doubtful else (True,))


def _need(band: Band, blow: Blow, victim: Fighter, declared: Declared, *, following: bool) -> TargetNumber:
    ctx = band.ctx
    stricken = any(ctx.has(victim.name, what) for what in (vocabulary.MINDLESS, vocabulary.HALTED))
    turned = declared.verb == STRIKES or declared.fact(HELPLESS) or ctx.has(victim.unit, vocabulary.ROUTING)
    defence = 1 if stricken or turned or victim.can(Can.VEHICLE) else stat(ctx, victim, "WS")
    answers = contacts.may_have_charged(ctx, blow.striker, named=bool(band.one))
    charging = ctx.choose("a charger's blow", answers) if len(answers) > 1 else answers[0]
    skill = stat(ctx, blow.striker, "WS")
    terms = (
        (vocabulary.FRENZIED, 2 * band.has(vocabulary.FRENZIED)),
        ("charging", charging),
        (UPHILL, bool(declared.fact(UPHILL))),
        ("following up", following and not charging),
        (OBSTACLE, -bool(declared.fact(OBSTACLE))),
        ("mutation", -victim.can(Can.REPEL)),
        *blow.penalties,
        *shooting.impairments(ctx, blow.striker),
    )
    label = f"WS {skill} against WS {defence}"
    return TargetNumber(
        charts.to_strike(skill, defence), label, tuple((name, int(by)) for name, by in terms if by)
    )


def _hit(ctx: Context, blow: Blow) -> harm.Hit:
    bonus = 2 * ctx.has(blow.striker.name, vocabulary.HAMMERHAND) + 4 * blow.striker.can(Can.CORRODE)
    hit = harm.hit_by(ctx, blow.striker, blow.arm, close=True, bonus=bonus)
    if blow.striker.can(Can.CORRODE):
        return replace(hit, damage=("D6",) if hit.damage == (1,) else (*hit.damage, "D6"))
    return hit


def _check_contact(band: Band, target: Band, declared: Declared, blows: list[Blow]) -> None:
    ctx, rules_state = band.ctx, band.ctx.rules_state
    if declared.verb == STRIKES:
        if rules_state.fully_logged and not notes.ACTED.get(ctx, BREAKS_OFF, target.name, band.name):
            ctx.fault(citations.BREAKING_OFF, f"{target.name} has not broken off from {band.name}.")
        return
    quickest = notes.STRUCK_AT_RANK.get(ctx, target.name, band.name)
    if not quickest and not notes.STRUCK_AT_RANK.get(ctx, band.name, target.name):
        met = notes.WAS_IN_CONTACT.get(ctx, band.name, target.name) or target.name in [
            f.name for f in band.foes
        ]
        if rules_state.fully_logged and band.name not in rules_state.loose and not met:
            ctx.fault(citations.CHARGE, f"{band.name} and {target.name} are not in combat: neither charged.")
        if band.alive and target.alive:
            band.engage(target, citations.CHARGE)
    ranks = [rank(ctx, blow.striker) for blow in blows]
    if rules_state.fully_logged and 0 < quickest < min(ranks):
        ctx.fault(citations.ORDER, f"{band.called} has the higher Initiative or charged, and strikes first.")
    earlier = notes.STRUCK_AT_RANK.get(ctx, band.name, target.name)
    notes.STRUCK_AT_RANK.set(ctx, band.name, target.name, to=max(*ranks, earlier))


def may_fight(band: Band) -> bool:
    ctx = band.ctx
    fought = any(notes.WAS_IN_CONTACT.get(ctx, band.name, other) for other in ctx.rules_state.units)
    armed = (f for f in strikers(band) if f.printed("A") and f.printed("WS"))
    return bool(band.foes or fought) and any(next(_blows_of(band, f, Declared(FIGHTS)), None) for f in armed)


def _may_strike(band: Band) -> bool:
    left = notes.LEFT_BEHIND.get(band.ctx, band.name)
    return bool(left) and any(next(_blows_of(band, f, Declared(STRIKES)), None) for f in band.alive)


@declare.action(FIGHTS, _VERB, citations.COMBAT, vocabulary.COMBAT, offered=may_fight, reaction=True)
@declare.action(
    STRIKES, _VERB, citations.BREAKING_OFF, vocabulary.MOVEMENT, offered=_may_strike, reaction=True
)
def _fights(band: Band, declared: Declared) -> None:
    """Unless the line counts its models, as many strike as it has dice for."""
    ctx, target = band.ctx, Band(band.ctx, declared.target)
    blows, victims, solid = _blows(band, declared), harm.Victims(target), target.can(Can.BUILDING)
    if not solid:
        _check_contact(band, target, declared, blows)
    for foe in target.foes:
        notes.WAS_IN_CONTACT.mark(ctx, target.name, foe.name)
    ctx.missed, following = True, _follows_up(band)
    for index, blow in enumerate(blows):
        dice = ctx.dice_left(vocabulary.WOUND if solid else vocabulary.HIT)
        if index and dice == 0 and not declared.fact(vocabulary.MODELS):
            break
        _wield(band, blow)
        if declared.verb == FIGHTS and not solid:
            notes.STRUCK.mark(ctx, blow.striker.name)
        victim = victims.next
        need = None if solid else _need(band, blow, victim, declared, following=following)
        if need is None or harm.scores_hit(ctx, citations.BLOWS, need, blow.striker.name, target.called):
            ctx.missed, spent = False, victims.spent
            wounded, lost = victims.strike(_hit(ctx, blow))
            if declared.verb == FIGHTS and not solid and not spent:
                _score(
                    band,
                    blow,
                    victim,
                    max(lost, wounded and ctx.setting(vocabulary.COUNTED) == "before saves"),
                )
        ctx.checkpoint(partial(tuple, (index,)))
    morale.test_if_logged(band if morale.margin(band) < 0 else target)


def _wield(band: Band, blow: Blow) -> None:
    ctx, arm = band.ctx, blow.arm
    ctx.wielding = arm.use
    band.spend(blow.striker, blow.hand)
    for name in arm.unknown:
        ctx.unsupported(name)
    if not arm.can(Can.CLOSE) and not arm.can(Can.NATURAL):
        ctx.fault(citations.WEAPONS, f"The {arm.name} is not a close combat weapon.")


def _score(band: Band, blow: Blow, victim: Fighter, wounds: int) -> None:
    ctx = band.ctx
    if wounds:
        notes.WOUNDS_DEALT.add(ctx, band.name, victim.unit, by=wounds)
        notes.ANY_WOUNDS_DEALT.mark(ctx)
    if ctx.state.models[victim.name].status != vocabulary.ACTIVE:
        notes.SLAIN_AT_RANK.add(ctx, victim.name, by=rank(ctx, blow.striker))


def _may_break_off(band: Band) -> bool:
    return bool(band.foes) and not notes.ACTED.get(band.ctx, movement.MOVES, band.first.name)


@declare.action(
    BREAKS_OFF,
    Verb(distance="direct", facts=movement.GROUND),
    citations.BREAKING_OFF,
    vocabulary.MOVEMENT,
    offered=_may_break_off,
)
def _breaks_off(band: Band, declared: Declared) -> None:
    ctx, foes = band.ctx, band.foes
    if not foes and band.name not in ctx.rules_state.loose:
        ctx.fault(citations.BREAKING_OFF, f"{band.name} is not in hand-to-hand combat.")
    elif notes.ACTED.get(ctx, movement.MOVES, band.first.name):
        ctx.fault(citations.BREAKING_OFF, f"{band.name} has already moved in this phase.")
    for foe in foes:
        notes.ACTED.mark(ctx, BREAKS_OFF, band.name, foe.name)
        notes.LEFT_BEHIND.mark(ctx, foe.name)
    movement.stop(band, band.alive)
    if (morale.unshakeable(band) and not ctx.dice_left(vocabulary.ROUT)) or morale.take_test(band):
        band.part(citations.BREAKING_OFF)
        movement.go(band, declared, citations.BREAKING_OFF, 2)


@declare.action(
    "hacks",
    Verb(weapon="with", facts=(vocabulary.TOUGHNESS,)),
    citations.HACKING,
    vocabulary.COMBAT,
    offered=lambda _: False,
)
def _hacks(band: Band, declared: Declared) -> None:
    """Blows at a wall hit automatically, and any that wounds makes a hole."""
    ctx, toughness = band.ctx, int(declared.number(vocabulary.TOUGHNESS) or 0)
    if toughness < 1:
        ctx.unsupported("A wall of no stated toughness")
        raise CannotFollow
    for index, blow in enumerate(_blows(band, replace(declared, verb=FIGHTS))):
        if index and not ctx.dice_left(vocabulary.WOUND):
            break
        _wield(band, blow)
        harm.wounds(ctx, _hit(ctx, blow), blow.striker, band.called, toughness)
