"""Who may fire, at whom, and what each shot needs."""

from collections.abc import Iterator

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.target_numbers import Modifier, TargetNumber
from battlelog_projections.rules.rogue_trader import (
    charges,
    charts,
    citations,
    morale,
    notes,
    vocabulary,
    volleys,
)
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band, in_some_order
from battlelog_projections.rules.rogue_trader.fighters import Arm, Can, Fighter
from battlelog_projections.rules.rogue_trader.state import Context, give_up, stat, wounds_lost
from battlelog_projections.rules.rogue_trader.volleys import INTO_COMBAT, Shot
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


SHOOTS, STANDS = "shoots", "stands and fires at"
SOFT, HARD, SPOTTED = declare.fact("soft cover"), declare.fact("hard cover"), declare.fact("spotted")
PLATFORM, DRIVING = declare.fact("moving platform"), declare.fact("driving")
SPEED, LARGE, SMALL = (declare.fact("target moved", "number"), declare.fact("large"), declare.fact("small"))
_FACTS = (
    SOFT,
    HARD,
    vocabulary.MODELS,
    PLATFORM,
    SPEED,
    SPOTTED,
    INTO_COMBAT,
    vocabulary.UNENGAGED,
    *volleys.AREA_FACTS,
)
_VERB = Verb(target="required", weapon="with", distance="at", facts=_FACTS, role="attack")


def trigger(fighter: Fighter, arm: Arm) -> str:
    """What a shot uses up: a creature's one shot, a machine's weapon, or all those on a robot's limb."""
    return f"{notes.SHOT} {arm.stats.get('limb') or arm.name}" if fighter.machine else notes.SHOT


def barred(band: Band, fighter: Fighter, arm: Arm, *, charged: bool = False) -> tuple[Rule, str] | None:
    ctx = band.ctx
    if not arm.ranged:
        return citations.RANGE, f"cannot shoot with the {arm.name}, which has no range"
    if fighter.printed("BS") == 0:
        return citations.PROFILES, "has BS 0, and cannot shoot"
    if notes.FINISHED.get(ctx, fighter.name):
        return citations.CHARGE, "may do nothing more this turn"
    if not band.unspent(fighter, trigger(fighter, arm), 1):
        return citations.SHOOTING, "has already fired this turn"
    if arm.can(Can.SLOW):
        if charged or band.has(vocabulary.RALLIED):
            return (
                citations.SLOW,
                f"cannot fire the slow {arm.name} when {'charged' if charged else 'regrouping'}",
            )
        if notes.MOVED.get(ctx, fighter.name) and not fighter.can(Can.VEHICLE):
            return citations.SLOW, f"moved this turn, and the {arm.name} is slow"
    return None


def _carried(fighter: Fighter, declared: Declared) -> list[Arm]:
    if declared.weapons:
        return [arm for use in declared.weapons if (arm := fighter.arm(use))]
    return [arm for arm in fighter.arms if arm.ranged][:1]


def _firers(band: Band, declared: Declared) -> list[tuple[Fighter, Arm]]:
    """Weapon by weapon, and model by model as listed."""
    ctx, charged = band.ctx, declared.verb == STANDS
    armed = [(f, arm) for f in (*band.acting, *band.perhaps_alive()) for arm in _carried(f, declared)]
    named = [use.weapon for use in declared.weapons]
    armed.sort(key=lambda pair: named.index(pair[1].name) if named else 0)
    if not armed:
        ctx.fault(citations.SHOOTING, f"{band.called} has no {' or '.join(named) or 'weapon to shoot with'}.")
        raise CannotFollow
    for name in (name for _, arm in armed for name in arm.unknown):
        ctx.unsupported(name)
    if declared.fact(volleys.FOLLOWING):
        return _following(band, armed)
    bars = [barred(band, fighter, arm, charged=charged) for fighter, arm in armed]
    able: dict[tuple[str, str], tuple[Fighter, Arm]] = {}
    for (fighter, arm), bar in zip(armed, bars, strict=True):
        if not bar:
            able.setdefault((fighter.name, trigger(fighter, arm)), (fighter, arm))
    if not able and bars[0]:
        ctx.fault(bars[0][0], f"{armed[0][0].name} {bars[0][1]}.")
    firers = list(able.values()) or armed
    if not band.first.machine:
        fired = sum(notes.has_shot(ctx, fighter.name) for fighter in band.members) if able else 0
        firers = firers[: max(len(band.alive) - fired, 1)]
    return in_some_order(ctx, "first firer", firers, lambda pair: (pair[0].printed("BS"), pair[1].name))


def _following(band: Band, armed: list[tuple[Fighter, Arm]]) -> list[tuple[Fighter, Arm]]:
    """A burst carried on to another target. Any of a unit's firers who wounded last may have earned it."""
    ctx, gun = band.ctx, armed[0][1].name
    earned = notes.FOLLOWING_FIRE.get(ctx, band.name, gun)
    if not earned and not notes.DICE_MISSING.get(ctx) and len(armed) == 1 and len(band.members) == 1:
        ctx.fault(citations.SHOOTING, f"{band.called}'s last shot earned no following fire.")
    elif not armed[0][1].can(Can.FOLLOW) or not (
        notes.has_shot(ctx, armed[0][0].name) or notes.DICE_MISSING.get(ctx)
    ):
        ctx.fault(citations.SHOOTING, f"{band.called} has no burst of following fire to carry on.")
    notes.FOLLOWING_FIRE.clear(ctx, band.name, gun)
    return armed


def _is_long(ctx: Context, arm: Arm, declared: Declared) -> bool:
    short, longest, gap = arm.figure("short"), arm.figure("long"), declared.distance
    if short is None or longest is None:
        give_up(ctx, f"The {arm.name}'s range")
    if gap is None:
        return ctx.unknown(citations.RANGE, "no range was given", (False, True) if short else (False,))
    # A unit that is charged fires at the weapon's full range at most.
    if gap > longest and declared.verb != STANDS:
        ctx.fault(citations.RANGE, f'The {arm.name} reaches {longest:g}", and the target was at {gap:g}".')
    return bool(short) and (gap > short or (gap == short and ctx.setting(vocabulary.BOUNDARY) == "long"))


def _tens_moved(target: Band, declared: Declared) -> int:
    ctx = target.ctx
    if (stated := declared.number(SPEED)) is not None:
        return int(stated // 10)
    logged = int(min(ctx.rules_state.moved.get(f.name, 0) for f in target.acting or target.members) // 10)
    if target.name not in ctx.rules_state.unmeasured:
        return logged
    fastest = 2 * max(target.first.printed(name) or 0 for name in ("M", "Speed", "Air"))
    options = range(logged, max(min(int(fastest // 10), 9), logged) + 1)
    return ctx.unknown(citations.TO_HIT, "how far the target moved was not logged", options)


def _target_modifiers(target: Band, declared: Declared) -> Iterator[Modifier]:
    ctx = target.ctx
    carrier = ctx.rules_state.fighters.get(ctx.rules_state.aboard.get(target.first.name, ""))
    yield "large target", bool(declared.fact(LARGE) or target.can(Can.LARGE))
    yield "small target", -bool(declared.fact(SMALL) or target.can(Can.SMALL))
    yield "fast target", -_tens_moved(Band(ctx, carrier.name) if carrier else target, declared)
    if declared.fact(HARD) or (carrier and carrier.can(Can.BUILDING)):
        yield HARD, -2
    elif declared.fact(SOFT):
        yield SOFT, -1
    elif target.has(vocabulary.PRONE):
        told = declared.distance is not None and not notes.BLOWN_DOWN.get(ctx, target.name)
        beyond = [(declared.distance or 0) > 4] if told else [True, False]
        yield (
            "prone target",
            -ctx.unknown(citations.RANGE, "the log does not show if lying down helped", beyond),
        )


def impairments(ctx: Context, fighter: Fighter) -> Iterator[Modifier]:
    """They apply to shots and to blows."""
    yield vocabulary.CONFUSED, -ctx.has(fighter.unit, vocabulary.CONFUSED)
    if fighter.machine and not fighter.can(Can.VEHICLE):
        yield vocabulary.CLUMSY, -ctx.has(fighter.name, vocabulary.CLUMSY)
        yield vocabulary.POWER_LOSS, -ctx.count(fighter.name, vocabulary.POWER_LOSS)


def _firer_modifiers(
    ctx: Context, fighter: Fighter, arm: Arm, declared: Declared, *, long: bool
) -> Iterator[Modifier]:
    own = arm.figure("long hit" if long else "short hit")
    yield arm.name, int(own) if own is not None else give_up(ctx, f"The {arm.name}'s modifier to hit")
    mounted = bool(fighter.can(Can.VEHICLE))
    carrier = fighter.name if mounted else ctx.rules_state.aboard.get(fighter.name, "")
    if declared.fact(PLATFORM) or ctx.rules_state.moved.get(carrier):
        if long and not mounted:
            ctx.fault(
                citations.PLATFORM, f"From a moving platform {fighter.name} may fire at short range only."
            )
        yield PLATFORM, -(not mounted or ctx.setting(vocabulary.MOUNTED) == "-1")
    if not fighter.lifeless or ctx.setting(vocabulary.DENTED) == "-1":
        yield "wounded", -(wounds_lost(ctx, fighter) > 0 and fighter.name not in ctx.rules_state.presumed)
    yield vocabulary.IMPROVISED, -bool(declared.fact(vocabulary.IMPROVISED) or arm.can(Can.IMPROVISED))
    yield DRIVING, -bool(declared.fact(DRIVING))
    yield "being charged", -(declared.verb == STANDS)
    yield "one eye", -(long and fighter.can(Can.SQUINT))
    yield from impairments(ctx, fighter)


def check_target(band: Band, target: Band, declared: Declared, *, area: bool = False) -> None:
    ctx = band.ctx
    if not area and not declared.fact(SPOTTED) and target.has(vocabulary.HIDING):
        sight = max(stat(ctx, fighter, "I") for fighter in band.acting or band.members)
        sight = max(sight, 12) if notes.SENSE_PRESENCE.get(ctx, band.first.name) else sight
        if declared.distance is None:
            ctx.unchecked(citations.HIDING, "no range was given")
        elif declared.distance > sight:
            ctx.fault(citations.HIDING, f'{target.called} is hiding, and is spotted only within {sight}".')
    clear = declared.fact(vocabulary.UNENGAGED) or declared.verb == STANDS
    if target.surely_engaged and not clear and not declared.fact(INTO_COMBAT):
        ctx.fault(citations.INTO_COMBAT, f"{target.called} is in hand-to-hand combat, and is not a target.")
    carrier = ctx.rules_state.fighters.get(ctx.rules_state.aboard.get(target.first.name, ""))
    if carrier and carrier.can(Can.VEHICLE) and not carrier.can(Can.OPEN) and not area:
        ctx.fault(citations.RIDERS, f"{target.called} is inside {carrier.name}, which is enclosed.")


def may_shoot(band: Band) -> bool:
    return not band.surely_engaged and any(not barred(band, f, arm) for f in band.alive for arm in f.arms)


def _may_stand(band: Band) -> bool:
    able = (not barred(band, f, arm, charged=True) for f in band.alive for arm in f.arms)
    return bool(charges.chargers(band)) and any(able)


@declare.action(SHOOTS, _VERB, citations.SHOOTING, vocabulary.SHOOTING, offered=may_shoot)
@declare.action(STANDS, _VERB, citations.CHARGED, vocabulary.MOVEMENT, offered=_may_stand, reaction=True)
def _shoots(band: Band, declared: Declared) -> None:
    ctx, target = band.ctx, Band(band.ctx, declared.target)
    if declared.verb == STANDS:
        charges.check_reaction(band, target, declared)
        if notes.ACTED.get(ctx, charges.RUNS, band.name):
            ctx.fault(citations.CHARGED, f"{band.called} cannot both run away and stand and fire.")
    elif band.surely_engaged and not declared.fact(vocabulary.UNENGAGED):
        ctx.fault(citations.INTO_COMBAT, f"{band.called} is in hand-to-hand combat, and cannot shoot.")
    firers = _firers(band, declared)
    area = bool(firers[0][1].figure("area"))
    check_target(band, target, declared, area=area)
    shots = _shots(
        band, target, declared, firers[:1] if area else [p for p in firers if not p[1].figure("area")]
    )
    band.lose(vocabulary.HIDING, citations.HIDING)

    def fire(shot: Shot) -> None:
        ctx.wielding = shot.arm.use
        band.spend(shot.firer, trigger(shot.firer, shot.arm))
        if shot.firer.machine:
            notes.ATTACKS_USED.add(ctx, notes.SHOT, shot.firer.name)

    (volleys.burst if area else volleys.volley)(target, declared, shots, fire)
    morale.test_if_logged(target)


def _shots(band: Band, target: Band, declared: Declared, firers: list[tuple[Fighter, Arm]]) -> list[Shot]:
    ctx, stated = band.ctx, declared.number(vocabulary.MODELS)
    if stated is not None and not band.first.machine:
        if stated > len(firers):
            ctx.fault(citations.SHOOTING, f"Only {len(firers)} of {band.called} could fire, not {stated:g}.")
        firers = firers[: max(int(stated), 1)]
    against = tuple(_target_modifiers(target, declared))
    ranges: dict[str, bool] = {}
    shots = []
    for fighter, arm in firers:
        if arm.name not in ranges:
            ranges[arm.name] = _is_long(ctx, arm, declared)
        long, skill = ranges[arm.name], stat(ctx, fighter, "BS")
        terms = (*_firer_modifiers(ctx, fighter, arm, declared, long=long), *against)
        need = TargetNumber(
            charts.to_shoot(skill), f"BS {skill}", tuple((n, int(by)) for n, by in terms if by)
        )
        shots.append(Shot(fighter, arm, need, long))
    return shots
