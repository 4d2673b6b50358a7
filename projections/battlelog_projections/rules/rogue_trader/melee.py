"""Hand-to-hand combat: who strikes, in what order and with what, and breaking off."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Modifier, TargetNumber
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.vocabulary import Verb
from . import charts, citations, contacts, morale, movement, notes, shooting, vocabulary, wounding
from .actions import Declarations
from .models import Can, Model, Weapon
from .state import Context, stat
from .units import Unit, in_some_order

declare = Declarations()

FIGHTS, STRIKES, BREAKS_OFF = "fights", "strikes at", "breaks off"

UPHILL, OBSTACLE = declare.fact("uphill"), declare.fact("defended obstacle")
WRONG_HAND, HELPLESS = declare.fact("wrong hand"), declare.fact("helpless")
_FACTS = (vocabulary.MODELS, UPHILL, OBSTACLE, WRONG_HAND, HELPLESS, vocabulary.IMPROVISED)
_VERB = Verb(target="required", weapon="with", facts=_FACTS, role="attack", follows=("charges", FIGHTS))
_HACK = Verb(weapon="with", facts=(vocabulary.TOUGHNESS,))
_BREAK_OFF = Verb(distance="direct", facts=movement.GROUND)
_MAX_ATTACKS = 100


class Blow(Struct, frozen=True):
    """One attack. `hand` is what it uses up, and `penalties` come from how the weapon is held."""

    striker: Model
    weapon: Weapon
    hand: str
    penalties: tuple[Modifier, ...]


def rank(ctx: Context, model: Model) -> float:
    """A model's place in the order of attack: its Initiative, plus a half if it charged. Higher is first."""
    slowed = ctx.count(model.name, vocabulary.SLOWED) if model.machine else 0
    return max(stat(ctx, model, "I") - slowed, 1) + 0.5 * all(contacts.may_have_charged(ctx, model))


def strikers(unit: Unit) -> list[Model]:
    """The models that may strike: the living, and those slain by a blow no quicker than their own."""
    ctx, alive = unit.ctx, unit.alive
    return [
        model
        for model in ([unit.named_model] if unit.named_model else unit.members)
        if model in alive or 0 < notes.SLAIN_AT_RANK.get(ctx, model.name) <= rank(ctx, model)
    ]


def _held(model: Model, declared: Declared) -> list[Weapon]:
    """The weapons that a model uses: those named, or its first close combat one and all natural ones."""
    index, improvised = model.abilities.index, declared.fact(vocabulary.IMPROVISED)
    if declared.weapons:
        named = [weapon for use in declared.weapons if (weapon := model.weapon(use))]
        butt = WeaponProfile(traits=("Close", "Improvised"))
        return [Weapon(index, weapon.use, butt) if improvised else weapon for weapon in named]
    natural = [weapon for weapon in model.weapons if weapon.can(Can.NATURAL)]
    close = [weapon for weapon in model.weapons if weapon.can(Can.CLOSE) and not improvised][:1]
    if close or (natural and model.can(Can.NATURAL_WEAPONS)):
        return close + natural
    bare = WeaponProfile(traits=("Close",) if model.can(Can.NATURAL_WEAPONS) else ("Close", "Improvised"))
    return [Weapon(index, WeaponUse("unarmed"), bare), *natural]


def _blows_of(unit: Unit, model: Model, declared: Declared) -> Iterator[Blow]:
    ctx, weapons = unit.ctx, _held(model, declared)
    in_hand = [weapon for weapon in weapons if not weapon.can(Can.NATURAL)]
    if len(in_hand) > 2 and not (model.can(Can.EXTRA_HANDS) or model.machine):
        ctx.fault(citations.WEAPONS, f"{model.name} has two hands, and cannot use {len(in_hand)} weapons.")
    attacks = stat(ctx, model, "A") * (1 + ctx.has(model.name, vocabulary.HAMMERHAND))
    hands = iter(range(len(weapons)))
    for weapon in weapons:
        natural = weapon.can(Can.NATURAL)
        hand = 0 if natural else next(hands)
        improvised = weapon.can(Can.IMPROVISED) or declared.fact(vocabulary.IMPROVISED)
        penalties = (
            ("two weapons", -(not natural and len(in_hand) > 1)),
            (WRONG_HAND, -bool(not natural and (hand or (declared.fact(WRONG_HAND) and len(in_hand) == 1)))),
            (vocabulary.IMPROVISED, -2 * bool(improvised)),
        )
        used = f"{declared.verb} {weapon.name if natural else hand}"
        most = int(weapon.figure("attacks") or 1) if natural else attacks
        allowed = 1 if declared.verb == STRIKES else min(most, _MAX_ATTACKS)
        yield from [Blow(model, weapon, used, penalties)] * unit.unspent(model, used, weapon, allowed)
        if declared.verb == STRIKES:
            return


def _blows(unit: Unit, declared: Declared) -> list[Blow]:
    """A line's attacks in the order of their dice: hand by hand, and model by model as listed."""
    ctx, able = unit.ctx, strikers(unit)
    if not able and unit.logged_name not in ctx.rules_state.presumed_casualties:
        ctx.fault(citations.ORDER, f"{unit.logged_name} was slain before it could strike.")
    able = able or [unit.first]
    candidates = dict.fromkeys((*able, *unit.presumed_casualties()))
    armed = [m for m in candidates if _held(m, declared)][: len(able)]
    if not armed:
        ctx.fault(citations.WEAPONS, f"{unit.logged_name} has no {declared.weapons[0].weapon}.")
        raise CannotFollow
    armed = in_some_order(ctx, "first striker", armed, lambda m: (m.stored.profile, m.stored.weapons))
    each = [blows for model in armed if (blows := list(_blows_of(unit, model, declared)))]
    if not each:
        ctx.fault(citations.COMBAT, f"{unit.logged_name} has no attacks left this round.")
        raise CannotFollow
    if (stated := declared.number(vocabulary.MODELS)) is not None:
        if stated > len(each):
            message = f"Only {len(each)} of {unit.logged_name} could strike, not {stated:g}."
            ctx.fault(citations.COMBAT, message)
        each = each[: max(int(stated), 1)]
    elif len(declared.weapons) > 1 and ctx.dice_left(vocabulary.HIT) is not None:
        each = each[: ctx.choose(vocabulary.MODELS, range(len(each), 0, -1))]
    blows = [blow for blows in each for blow in blows]
    hands = list(dict.fromkeys(blow.hand for blow in blows))
    return sorted(blows, key=lambda blow: hands.index(blow.hand))


def _follows_up(unit: Unit) -> bool:
    """Whether it pushed its foe back in the turn before."""
    ctx, turn = unit.ctx, unit.ctx.rules_state.turn
    # A charge that was not logged is worth the same +1.
    unlogged = notes.RESULTS_UNKNOWN_IN.get(ctx) == turn or ctx.state.detail != "every roll"
    if unlogged and not notes.CHARGED.get(ctx, unit.name):
        return ctx.unknown(citations.RESULTS, "the last round's result was not logged", (False, True))
    if notes.FOLLOWS_UP_IN.get(ctx, unit.name) != turn:
        return False
    # A model whose opponent fell does not follow up, and the book does not call a rout a push-back.
    doubtful = unit.shows(vocabulary.PURSUING) or notes.MAY_HAVE_LOST_CONTACT.get(ctx, unit.name)
    return ctx.choose("following up", (True, False) if doubtful else (True,))


def _to_hit(unit: Unit, blow: Blow, victim: Model, declared: Declared, *, following: bool) -> TargetNumber:
    ctx = unit.ctx
    stricken = any(ctx.has(victim.name, what) for what in (vocabulary.MINDLESS, vocabulary.HALTED))
    turned = declared.verb == STRIKES or declared.fact(HELPLESS) or ctx.has(victim.unit, vocabulary.ROUTING)
    defence = 1 if stricken or turned or victim.can(Can.VEHICLE) else stat(ctx, victim, "WS")
    answers = contacts.may_have_charged(ctx, blow.striker, named=bool(unit.named_model))
    charging = ctx.choose("a charger's blow", answers) if len(answers) > 1 else answers[0]
    skill = stat(ctx, blow.striker, "WS")
    terms = (
        (vocabulary.FRENZIED, 2 * unit.has(vocabulary.FRENZIED)),
        ("charging", charging),
        (UPHILL, bool(declared.fact(UPHILL))),
        ("following up", following and not charging),
        (OBSTACLE, -bool(declared.fact(OBSTACLE))),
        ("mutation", -victim.can(Can.HARD_TO_HIT)),
        *blow.penalties,
        *shooting.impairments(ctx, blow.striker),
    )
    modifiers = tuple((name, int(by)) for name, by in terms if by)
    return TargetNumber(charts.to_strike(skill, defence), f"WS {skill} against WS {defence}", modifiers)


def _hit(ctx: Context, blow: Blow) -> wounding.Hit:
    bonus = 2 * ctx.has(blow.striker.name, vocabulary.HAMMERHAND) + 4 * blow.striker.can(Can.ACID)
    hit = wounding.hit_by(ctx, blow.striker, blow.weapon, close=True, bonus=bonus)
    if blow.striker.can(Can.ACID):
        return replace(hit, damage=("D6",) if hit.damage == (1,) else (*hit.damage, "D6"))
    return hit


def _check_contact(unit: Unit, target: Unit, declared: Declared, blows: list[Blow]) -> None:
    ctx, rules_state = unit.ctx, unit.ctx.rules_state
    if declared.verb == STRIKES:
        if rules_state.fully_logged and not notes.ACTED.get(ctx, BREAKS_OFF, target.name, unit.name):
            ctx.fault(citations.BREAKING_OFF, f"{target.name} has not broken off from {unit.name}.")
        return
    quickest = notes.STRUCK_AT_RANK.get(ctx, target.name, unit.name)
    if not quickest and not notes.STRUCK_AT_RANK.get(ctx, unit.name, target.name):
        foes = [foe.name for foe in unit.foes]
        met = notes.WAS_IN_CONTACT.get(ctx, unit.name, target.name) or target.name in foes
        if rules_state.fully_logged and not unit.combat_in_doubt and not met:
            ctx.fault(citations.CHARGE, f"{unit.name} and {target.name} are not in combat: neither charged.")
        if unit.alive and target.alive:
            unit.engage(target, citations.CHARGE)
    ranks = [rank(ctx, blow.striker) for blow in blows]
    if rules_state.fully_logged and 0 < quickest < min(ranks):
        message = f"{unit.logged_name} has the higher Initiative or charged, and strikes first."
        ctx.fault(citations.ORDER, message)
    earlier = notes.STRUCK_AT_RANK.get(ctx, unit.name, target.name)
    notes.STRUCK_AT_RANK.set(ctx, unit.name, target.name, to=max(*ranks, earlier))


def may_fight(unit: Unit) -> bool:
    ctx = unit.ctx
    fought = any(notes.WAS_IN_CONTACT.get(ctx, unit.name, other) for other in ctx.rules_state.units)
    armed = (m for m in strikers(unit) if m.printed("A") and m.printed("WS"))
    return bool(unit.foes or fought) and any(next(_blows_of(unit, m, Declared(FIGHTS)), None) for m in armed)


def _may_strike(unit: Unit) -> bool:
    left = notes.LEFT_BEHIND.get(unit.ctx, unit.name)
    return bool(left) and any(next(_blows_of(unit, m, Declared(STRIKES)), None) for m in unit.alive)


@declare.action(FIGHTS, citations.COMBAT, vocabulary.COMBAT, form=_VERB, offered=may_fight, reaction=True)
@declare.action(
    STRIKES, citations.BREAKING_OFF, vocabulary.MOVEMENT, form=_VERB, offered=_may_strike, reaction=True
)
def _fights(unit: Unit, declared: Declared) -> None:
    """Unless the line counts its models, as many strike as it has dice for."""
    ctx, target = unit.ctx, Unit(unit.ctx, declared.target)
    blows, victims, building = _blows(unit, declared), wounding.Victims(target), target.can(Can.BUILDING)
    if not building:
        _check_contact(unit, target, declared, blows)
    for foe in target.foes:
        notes.WAS_IN_CONTACT.mark(ctx, target.name, foe.name)
    ctx.missed, following = True, _follows_up(unit)
    for index, blow in enumerate(blows):
        dice = ctx.dice_left(vocabulary.WOUND if building else vocabulary.HIT)
        if index and dice == 0 and not declared.fact(vocabulary.MODELS):
            break
        _wield(unit, blow)
        if declared.verb == FIGHTS and not building:
            notes.STRUCK.mark(ctx, blow.striker.name)
        victim, by = victims.next, blow.striker.name
        to_hit = None if building else _to_hit(unit, blow, victim, declared, following=following)
        if to_hit is None or wounding.scores_hit(ctx, citations.BLOWS, to_hit, by, target.logged_name):
            ctx.missed, spent = False, victims.spent
            wounded, lost = victims.strike(_hit(ctx, blow))
            if declared.verb == FIGHTS and not building and not spent:
                counts = wounded and ctx.setting(vocabulary.COMBAT_WOUNDS) == "before saves"
                _score(unit, blow, victim, max(lost, counts))
        wounding.checkpoint(ctx, index)
    morale.test_if_logged(unit if morale.margin(unit) < 0 else target)


def _wield(unit: Unit, blow: Blow) -> None:
    """Uses up one attack, and checks that its weapon can make it."""
    ctx, weapon = unit.ctx, blow.weapon
    ctx.current_weapon = weapon.use
    unit.spend(blow.striker, blow.hand, weapon)
    for name in weapon.unknown:
        ctx.unsupported(name)
    if not weapon.can(Can.CLOSE) and not weapon.can(Can.NATURAL):
        ctx.fault(citations.WEAPONS, f"The {weapon.name} is not a close combat weapon.")


def _score(unit: Unit, blow: Blow, victim: Model, wounds: int) -> None:
    """Counts a blow's wounds towards the result of the round."""
    ctx = unit.ctx
    if wounds:
        notes.WOUNDS_DEALT.add(ctx, unit.name, victim.unit, by=wounds)
        notes.ANY_WOUNDS_DEALT.mark(ctx)
    if ctx.state.models[victim.name].status != vocabulary.ACTIVE:
        notes.SLAIN_AT_RANK.add(ctx, victim.name, by=rank(ctx, blow.striker))


def _may_break_off(unit: Unit) -> bool:
    return bool(unit.foes) and not notes.ACTED.get(unit.ctx, movement.MOVES, unit.first.name)


@declare.action(
    BREAKS_OFF, citations.BREAKING_OFF, vocabulary.MOVEMENT, form=_BREAK_OFF, offered=_may_break_off
)
def _breaks_off(unit: Unit, declared: Declared) -> None:
    ctx, foes = unit.ctx, unit.foes
    if not foes and not unit.combat_in_doubt:
        ctx.fault(citations.BREAKING_OFF, f"{unit.name} is not in hand-to-hand combat.")
    elif notes.ACTED.get(ctx, movement.MOVES, unit.first.name):
        ctx.fault(citations.BREAKING_OFF, f"{unit.name} has already moved in this phase.")
    for foe in foes:
        notes.ACTED.mark(ctx, BREAKS_OFF, unit.name, foe.name)
        notes.LEFT_BEHIND.mark(ctx, foe.name)
    movement.stop(unit, unit.alive)
    if (morale.unshakeable(unit) and not ctx.dice_left(vocabulary.ROUT)) or morale.take_test(unit):
        unit.disengage(citations.BREAKING_OFF)
        movement.go(unit, declared, citations.BREAKING_OFF, 2)


@declare.action("hacks", citations.HACKING, vocabulary.COMBAT, form=_HACK)
def _hacks(unit: Unit, declared: Declared) -> None:
    """Blows at a wall hit automatically, and any that wounds makes a hole."""
    ctx, toughness = unit.ctx, int(declared.number(vocabulary.TOUGHNESS) or 0)
    if toughness < 1:
        ctx.unsupported("A wall of no stated toughness")
        raise CannotFollow
    for index, blow in enumerate(_blows(unit, replace(declared, verb=FIGHTS))):
        if index and not ctx.dice_left(vocabulary.WOUND):
            break
        _wield(unit, blow)
        wounding.wounds(ctx, _hit(ctx, blow), blow.striker, unit.logged_name, toughness)
