"""Shooting: who may fire, at whom, and the modifiers to hit."""

from collections.abc import Iterator

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Modifier, Rule, TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import charges, charts, citations, morale, notes, vocabulary, volleys
from .actions import Declarations
from .models import Can, Model, Weapon
from .state import Context, give_up, stat, wounds_lost
from .units import Unit, in_some_order
from .volleys import AREA_FACTS, INTO_COMBAT, Shot

declare = Declarations()

SHOOTS, STANDS = "shoots", "stands and fires at"
SOFT, HARD, SPOTTED = declare.fact("soft cover"), declare.fact("hard cover"), declare.fact("spotted")
PLATFORM, DRIVING = declare.fact("moving platform"), declare.fact("driving")
SPEED, LARGE, SMALL = declare.fact("target moved", "number"), declare.fact("large"), declare.fact("small")
_FACTS = (SOFT, HARD, vocabulary.MODELS, PLATFORM, SPEED, SPOTTED, INTO_COMBAT, vocabulary.UNENGAGED)
_VERB = Verb(target="required", weapon="with", distance="at", facts=_FACTS + AREA_FACTS, role="attack")
_AT_CHARGERS = replace(_VERB, follows=("charges",))


def shot_key(model: Model, weapon: Weapon) -> str:
    """What a shot uses up: a creature's one shot, a machine's weapon, or all those on a robot's limb."""
    return f"{notes.SHOT} {weapon.stats.get('limb') or weapon.name}" if model.machine else notes.SHOT


def why_cannot_fire(
    unit: Unit, model: Model, weapon: Weapon, *, charged: bool = False
) -> tuple[Rule, str] | None:
    """The rule that stops a model from firing a weapon, if any, with the reason."""
    ctx = unit.ctx
    if not weapon.ranged:
        return citations.RANGE, f"cannot shoot with the {weapon.name}, which has no range"
    if model.printed("BS") == 0:
        return citations.PROFILES, "has BS 0, and cannot shoot"
    if notes.FINISHED.get(ctx, model.name):
        return citations.CHARGE, "may do nothing more this turn"
    if not unit.unspent(model, shot_key(model, weapon), weapon, 1):
        return citations.SHOOTING, "has already fired this turn"
    if weapon.can(Can.SLOW):
        if charged or unit.has(vocabulary.REGROUPING):
            when = "charged" if charged else "regrouping"
            return citations.SLOW, f"cannot fire the slow {weapon.name} when {when}"
        if notes.MOVED.get(ctx, model.name) and not model.can(Can.VEHICLE):
            return citations.SLOW, f"moved this turn, and the {weapon.name} is slow"
    return None


def _carried(model: Model, declared: Declared) -> list[Weapon]:
    if declared.weapons:
        return [weapon for use in declared.weapons if (weapon := model.weapon(use))]
    guns = [weapon for weapon in model.weapons if weapon.ranged]
    return sorted(guns, key=lambda gun: _falls_short(gun, declared))[:1]


def _falls_short(weapon: Weapon, declared: Declared) -> bool:
    """Whether the target is out of range. A unit that is charged fires at the weapon's full range at most."""
    longest = weapon.figure("long")
    return longest is not None and (declared.distance or 0) > longest and declared.verb != STANDS


def _firers(unit: Unit, declared: Declared) -> list[tuple[Model, Weapon]]:
    """Who fires what, in the order of their dice: weapon by weapon, and model by model as listed."""
    ctx, charged = unit.ctx, declared.verb == STANDS
    models = (*unit.acting, *unit.presumed_casualties())
    armed = [(model, weapon) for model in models for weapon in _carried(model, declared)]
    named = [use.weapon for use in declared.weapons]
    if not named:
        armed = [(model, gun) for model, gun in armed if not _falls_short(gun, declared)] or armed
    armed.sort(key=lambda pair: named.index(pair[1].name) if named else 0)
    if not armed:
        message = f"{unit.logged_name} has no {' or '.join(named) or 'weapon to shoot with'}."
        ctx.fault(citations.SHOOTING, message)
        raise CannotFollow
    for name in (name for _, weapon in armed for name in weapon.unknown):
        ctx.unsupported(name)
    if declared.fact(volleys.FOLLOWING):
        return _following(unit, armed)
    bars = [why_cannot_fire(unit, model, weapon, charged=charged) for model, weapon in armed]
    able: dict[tuple[str, str], tuple[Model, Weapon]] = {}
    for (model, weapon), bar in zip(armed, bars, strict=True):
        if not bar:
            able.setdefault((model.name, shot_key(model, weapon)), (model, weapon))
    if not able and bars[0]:
        ctx.fault(bars[0][0], f"{armed[0][0].name} {bars[0][1]}.")
    firers = list(able.values()) or armed
    if not unit.first.machine:
        fired = sum(notes.has_shot(ctx, model.name) for model in unit.members) if able else 0
        firers = firers[: max(len(unit.alive) - fired, 1)]
    return in_some_order(ctx, "first firer", firers, lambda pair: (pair[0].printed("BS"), pair[1].name))


def _following(unit: Unit, armed: list[tuple[Model, Weapon]]) -> list[tuple[Model, Weapon]]:
    """Checks following fire at a new target. Any firer whose last shot wounded may have earned it."""
    ctx, (firer, gun) = unit.ctx, armed[0]
    earned, unlogged = notes.FOLLOWING_FIRE.get(ctx, unit.name, gun.name), notes.DICE_MISSING.get(ctx)
    if not earned and not unlogged and len(armed) == 1 and len(unit.members) == 1:
        ctx.fault(citations.SHOOTING, f"{unit.logged_name}'s last shot earned no following fire.")
    elif not gun.can(Can.FOLLOWING_FIRE) or not (notes.has_shot(ctx, firer.name) or unlogged):
        ctx.fault(citations.SHOOTING, f"{unit.logged_name} has no burst of following fire to carry on.")
    notes.FOLLOWING_FIRE.clear(ctx, unit.name, gun.name)
    return armed


def _is_long(ctx: Context, weapon: Weapon, declared: Declared) -> bool:
    short, longest, gap = weapon.figure("short"), weapon.figure("long"), declared.distance
    if short is None or longest is None:
        give_up(ctx, f"The {weapon.name}'s range")
    if gap is None and (declared.fact(vocabulary.SHORT_RANGE) or declared.fact(vocabulary.LONG_RANGE)):
        return bool(short and declared.fact(vocabulary.LONG_RANGE))
    if gap is None:
        return ctx.unknown(citations.RANGE, "no range was given", (False, True) if short else (False,))
    if _falls_short(weapon, declared):
        ctx.fault(citations.RANGE, f'The {weapon.name} reaches {longest:g}", and the target was at {gap:g}".')
    on_boundary = gap == short and ctx.setting(vocabulary.RANGE_BOUNDARY) == "long"
    return bool(short) and (gap > short or on_boundary)


def _tens_moved(target: Unit, declared: Declared) -> int:
    """How many whole tens of inches the target moved in its latest turn."""
    ctx = target.ctx
    if (stated := declared.number(SPEED)) is not None:
        return int(stated // 10)
    logged = int(min(ctx.rules_state.moved.get(m.name, 0) for m in target.acting or target.members) // 10)
    if target.name not in ctx.rules_state.distance_unknown:
        return logged
    fastest = 2 * max(target.first.printed(name) or 0 for name in ("M", "Speed", "Air"))
    options = range(logged, max(min(int(fastest // 10), 9), logged) + 1)
    return ctx.unknown(citations.TO_HIT, "how far the target moved was not logged", options)


def _target_modifiers(target: Unit, declared: Declared) -> Iterator[Modifier]:
    ctx = target.ctx
    carrier = target.carrier
    yield "large target", bool(declared.fact(LARGE) or target.can(Can.LARGE))
    yield "small target", -bool(declared.fact(SMALL) or target.can(Can.SMALL))
    yield "fast target", -_tens_moved(Unit(ctx, carrier.name) if carrier else target, declared)
    if declared.fact(HARD) or (carrier and carrier.can(Can.BUILDING)):
        yield HARD, -2
    elif declared.fact(SOFT):
        yield SOFT, -1
    elif target.has(vocabulary.PRONE):
        told = declared.distance is not None and not notes.BLOWN_DOWN.get(ctx, target.name)
        beyond = [(declared.distance or 0) > 4] if told else [True, False]
        helped = ctx.unknown(citations.RANGE, "the log does not show if lying down helped", beyond)
        yield "prone target", -helped


def impairments(ctx: Context, model: Model) -> Iterator[Modifier]:
    """The modifiers that apply to both shots and blows."""
    yield vocabulary.CONFUSED, -ctx.has(model.unit, vocabulary.CONFUSED)
    if model.machine and not model.can(Can.VEHICLE):
        yield vocabulary.UNCOORDINATED, -ctx.has(model.name, vocabulary.UNCOORDINATED)
        yield vocabulary.POWER_LOSS, -ctx.count(model.name, vocabulary.POWER_LOSS)


def _firer_modifiers(
    ctx: Context, model: Model, weapon: Weapon, declared: Declared, *, long: bool
) -> Iterator[Modifier]:
    own = weapon.figure("long hit" if long else "short hit")
    yield weapon.name, int(own) if own is not None else give_up(ctx, f"The {weapon.name}'s modifier to hit")
    mounted = bool(model.can(Can.VEHICLE))
    carrier = model.name if mounted else ctx.rules_state.aboard.get(model.name, "")
    if declared.fact(PLATFORM) or ctx.rules_state.moved.get(carrier):
        if long and not mounted:
            message = f"From a moving platform {model.name} may fire at short range only."
            ctx.fault(citations.PLATFORM, message)
        yield PLATFORM, -(not mounted or ctx.setting(vocabulary.MOUNTED_WEAPONS) == "-1")
    if not model.lifeless or ctx.setting(vocabulary.DAMAGED_MACHINES) == "-1":
        wounded = wounds_lost(ctx, model) > 0 and model.name not in ctx.rules_state.presumed_casualties
        yield "wounded", -wounded
    yield vocabulary.IMPROVISED, -bool(declared.fact(vocabulary.IMPROVISED) or weapon.can(Can.IMPROVISED))
    yield DRIVING, -bool(declared.fact(DRIVING))
    yield "being charged", -(declared.verb == STANDS)
    yield "one eye", -(long and model.can(Can.ONE_EYE))
    yield from impairments(ctx, model)


def check_target(unit: Unit, target: Unit, declared: Declared, *, area: bool = False) -> None:
    ctx = unit.ctx
    if not area and not declared.fact(SPOTTED) and target.has(vocabulary.HIDING):
        sight = max(stat(ctx, model, "I") for model in unit.acting or unit.members)
        sight = max(sight, 12) if notes.SENSE_PRESENCE.get(ctx, unit.first.name) else sight
        if declared.distance is None:
            ctx.unchecked(citations.HIDING, "no range was given")
        elif declared.distance > sight:
            message = f'{target.logged_name} is hiding, and is spotted only within {sight}".'
            ctx.fault(citations.HIDING, message)
    clear = declared.fact(vocabulary.UNENGAGED) or declared.verb == STANDS
    if target.surely_engaged and not clear and not declared.fact(INTO_COMBAT):
        message = f"{target.logged_name} is in hand-to-hand combat, and is not a target."
        ctx.fault(citations.INTO_COMBAT, message)
    carrier = target.carrier
    if carrier and carrier.can(Can.VEHICLE) and not carrier.can(Can.OPEN_TOPPED) and not area:
        ctx.fault(citations.RIDERS, f"{target.logged_name} is inside {carrier.name}, which is enclosed.")


def may_shoot(unit: Unit) -> bool:
    able = (not why_cannot_fire(unit, m, weapon) for m in unit.alive for weapon in m.weapons)
    return not unit.surely_engaged and any(able)


def _may_stand(unit: Unit) -> bool:
    able = (not why_cannot_fire(unit, m, weapon, charged=True) for m in unit.alive for weapon in m.weapons)
    return bool(charges.chargers(unit)) and any(able)


@declare.action(SHOOTS, citations.SHOOTING, vocabulary.SHOOTING, form=_VERB, offered=may_shoot)
@declare.action(
    STANDS, citations.CHARGED, vocabulary.MOVEMENT, form=_AT_CHARGERS, offered=_may_stand, reaction=True
)
def _shoots(unit: Unit, declared: Declared) -> None:
    ctx, target = unit.ctx, Unit(unit.ctx, declared.target)
    if declared.verb == STANDS:
        charges.check_reaction(unit, target, declared)
        if unit.has_done(charges.RUNS):
            ctx.fault(citations.CHARGED, f"{unit.logged_name} cannot both run away and stand and fire.")
    elif unit.surely_engaged and not declared.fact(vocabulary.UNENGAGED):
        ctx.fault(citations.INTO_COMBAT, f"{unit.logged_name} is in hand-to-hand combat, and cannot shoot.")
    firers = _firers(unit, declared)
    area = bool(firers[0][1].figure("area"))
    check_target(unit, target, declared, area=area)
    firers = firers[:1] if area else [pair for pair in firers if not pair[1].figure("area")]
    shots = _shots(unit, target, declared, firers)
    unit.lose(vocabulary.HIDING, citations.HIDING)

    def fire(shot: Shot) -> None:
        ctx.current_weapon = shot.weapon.use
        unit.spend(shot.firer, shot_key(shot.firer, shot.weapon), shot.weapon)
        if shot.firer.machine:
            notes.ATTACKS_USED.add(ctx, notes.SHOT, shot.firer.name)

    (volleys.burst if area else volleys.volley)(target, declared, shots, fire)
    morale.test_if_logged(target)


def _shots(unit: Unit, target: Unit, declared: Declared, firers: list[tuple[Model, Weapon]]) -> list[Shot]:
    ctx, stated = unit.ctx, declared.number(vocabulary.MODELS)
    if stated is not None and not unit.first.machine:
        if stated > len(firers):
            message = f"Only {len(firers)} of {unit.logged_name} could fire, not {stated:g}."
            ctx.fault(citations.SHOOTING, message)
        firers = firers[: max(int(stated), 1)]
    against = tuple(_target_modifiers(target, declared))
    ranges: dict[str, bool] = {}
    shots = []
    for model, weapon in firers:
        if weapon.name not in ranges:
            ranges[weapon.name] = _is_long(ctx, weapon, declared)
        long, skill = ranges[weapon.name], stat(ctx, model, "BS")
        terms = (*_firer_modifiers(ctx, model, weapon, declared, long=long), *against)
        modifiers = tuple((name, int(by)) for name, by in terms if by)
        to_hit = TargetNumber(charts.to_shoot(skill), f"BS {skill}", modifiers)
        shots.append(Shot(model, weapon, to_hit, long))
    return shots
