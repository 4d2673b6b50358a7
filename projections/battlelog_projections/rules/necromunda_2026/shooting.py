"""Shooting, ammunition and reloading (pp. 13 and 17)."""

from dataclasses import replace

from battlelog_projections.kernel import CannotFollow, Flag, Modifier, TargetNumber, TestResult
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared, Face, WeaponUse
from . import citations, fighters, hits, turns, vocabulary as words, weapons
from .abilities import Gear, Skill, Special, Trait
from .fighters import can
from .state import Actions, Context
from .weapons import Wielded

declare = Actions()

_RELIED_ON, _RESUPPLIED = Flag("round"), Flag("round")
_NOTES_AMMO_ROLLS = Flag("game")
"""Set once the log has shown an Ammo roll. From then on, a shot without one has skipped it."""
_HIT_OR_MISS = ("a hit", "a miss")
_NO_RANGE = "the log does not give the range"


def _candidates(ctx: Context, action: Declared) -> list[Wielded]:
    """The profiles that a shot's first weapon may be."""
    name, uses = action.actor or "", action.weapons
    found = weapons.meant_by(ctx, name, uses[0]) if uses else weapons.carried(ctx, name)
    return [each for each in found if each.is_ranged]


def _is_second_pistol(ctx: Context, action: Declared) -> bool:
    name = action.actor or ""
    current, keys = fighters.own_activation(ctx, name), ctx.state.profiles[name].weapons_by_key()
    if not current.pistol or current.done[-1] != words.SHOOTS or len(action.weapons) > 1:
        return False
    light = [gun.use.weapon for gun in _candidates(ctx, action) if gun.has(Trait.LIGHT)]
    return any(key != current.pistol or f"{key} 2" in keys for key in light)


def _shot_cost(ctx: Context, action: Declared) -> int | None:
    name, guns = action.actor or "", _candidates(ctx, action)
    current = fighters.own_activation(ctx, name)
    if action.fact(words.OVERWATCH):
        return None
    if guns and all(gun.has(Trait.HEAVY) for gun in guns):
        stepped = current.paid == (words.MOVES,) and current.moved <= fighters.stat(ctx, name, "I")
        quick = can(ctx, name, Special.EXTRA_ARM) or (stepped and can(ctx, name, Skill.BULGING_BICEPS))
        return 1 if quick else 2
    if action.fact(words.AIMED) and words.AIMS not in current.done:
        return 2
    dashed = words.DASHES in current.done and words.SHOOTS not in current.done
    if dashed and (any(gun.has(Trait.ASSAULT) for gun in guns) or can(ctx, name, Skill.HIP_SHOOTING)):
        return 0
    return 0 if _is_second_pistol(ctx, action) else 1


@declare.action(words.AIMS, citations.AIMED_SHOT, 1)
def aim(ctx: Context, action: Declared) -> None:
    """The first half of an Aimed Shot, for those who write it on a line of its own."""


def _is_aimed(ctx: Context, action: Declared) -> bool:
    return bool(action.fact(words.AIMED)) or words.AIMS in fighters.own_activation(ctx, action.actor).done


def _gun(ctx: Context, name: str, use: WeaponUse | None) -> Wielded:
    found = weapons.require_carried(ctx, name, use, citations.SHOOTING) if use else weapons.carried(ctx, name)
    if not (guns := [each for each in found if each.is_ranged]):
        problem = f"The {use.weapon} is not a ranged weapon." if use else f"{name} has no ranged weapon."
        ctx.fault(citations.SHOOTING, problem)
        raise CannotFollow
    return ctx.unknown(citations.SHOOTING, "the log does not say what was fired", guns, presume=True)


@declare.action(words.SHOOTS, citations.SHOOTING, _shot_cost)
def shoot(ctx: Context, action: Declared) -> None:
    name, target = action.actor or "", action.target
    current = fighters.own_activation(ctx, name)
    guns = [_gun(ctx, name, use) for use in weapons.distinct(ctx, name, action.weapons)]
    guns = guns or [_gun(ctx, name, None)]
    aimed, heavy = _is_aimed(ctx, action), any(gun.has(Trait.HEAVY) for gun in guns)
    pistols = not aimed and all(gun.has(Trait.LIGHT) for gun in guns) and can(ctx, name, Skill.GUNFIGHTER)
    combi = len(guns) > 1 and all(g.has(Trait.COMBI) and g.use.weapon == guns[0].use.weapon for g in guns)
    if len(guns) > 2 or (len(guns) == 2 and (guns[0].use == guns[1].use or not (pistols or combi))):
        ctx.fault(
            citations.SHOOTING, "Only a Gunfighter's two Light weapons, or a Combi's halves, fire together."
        )
    if heavy and (aimed or action.fact(words.OVERWATCH)):
        ctx.fault(Trait.HEAVY.rule, "A Heavy weapon can be fired only with a Braced Shot.")
    if action.fact(words.OVERWATCH):
        _overwatch(ctx, name, target)
    else:
        alone = pistols and len(guns) == 1 and not current.pistol
        turns.update(ctx, pistol=guns[0].use.weapon if alone else None, braced=heavy and not current.moved)
    if target:
        fighters.require(ctx, target, words.IN_PLAY, citations.SHOOTING, "and cannot be shot at")
        if not fighters.are_enemies(ctx, name, target):
            ctx.fault(citations.SHOOTING, f"{target} is not an enemy.")
    elif not guns[0].has(Trait.SMOKE):
        ctx.unsupported(f"a shot at the {action.object}")
    ctx.missed = True
    for gun in guns:
        _fire(ctx, action, gun, ("both profiles", -combi))
    if action.fact(words.OVERWATCH) and target and ctx.status(target) not in (words.ACTIVE, words.ENGAGED):
        turns.update(ctx, left=0, over=True)


def _overwatch(ctx: Context, name: str, target: str | None) -> None:
    rules_state, rule = ctx.rules_state, Skill.OVERWATCH.rule
    if not can(ctx, name, Skill.OVERWATCH):
        ctx.fault(rule, f"{name} has no Overwatch{'' if ctx.wounds(name) else ' while Injured'}.")
    fighters.require(ctx, name, (words.ACTIVE,), rule, "not Active")
    if rules_state.judges_order and not rules_state.ready.get(name):
        ctx.fault(rule, f"{name} was not Ready.")
    if target and fighters.own_activation(ctx, target) is not rules_state.activation:
        turns.activate(ctx, target)
    turns.use_ready_marker(ctx, name)


def _band(ctx: Context, action: Declared, gun: Wielded) -> str:
    """Short or long range, or "out". Where the log omits the range, it is asked only if it matters."""
    name, target, inches = action.actor or "", action.target, action.distance
    if gun.is_template:
        return words.SHORT_RANGE
    if inches is not None and gun.figure("range_long"):
        if inches > gun.figure("range_long"):
            return "out"
        short = gun.figure("range_short")
        return words.SHORT_RANGE if short and inches <= short else words.LONG_RANGE
    bands = [words.SHORT_RANGE] * bool(gun.figure("range_short")) + [words.LONG_RANGE]
    if stated := [band for band in bands if action.fact(band)]:
        return stated[0]
    ctx.unchecked(citations.RANGE, _NO_RANGE)
    matters = (
        action.fact(words.COVER)
        or can(ctx, name, Skill.MARKSMAN)
        or (target and can(ctx, target, Skill.LIE_LOW))
    )
    return ctx.unknown(citations.RANGE, _NO_RANGE, bands) if matters else bands[0]


def _fire(ctx: Context, action: Declared, gun: Wielded, combi: Modifier) -> None:
    name, target = gun.owner, action.target
    weapons.take_up(ctx, gun)
    require_loaded(ctx, gun)
    band = _band(ctx, action, gun)
    hidden = target and band != words.SHORT_RANGE and can(ctx, target, Skill.LIE_LOW)
    if target and hidden and ctx.status(target) == words.SUPPRESSED:
        ctx.fault(Skill.LIE_LOW.rule, f"{target} is Suppressed, and can be targeted only within Short Range.")
    roll = _roll_to_hit(ctx, action, gun, band, combi)
    backfires = has_backfired(ctx, gun, roll.natural)
    bullets = spend_ammunition(ctx, gun)
    if gun.has(Trait.CURSED) and roll.natural == 1:
        hits.curse(ctx, name)
    victims = [name] if backfires else _victims(ctx, action, gun, roll.passed, bullets)
    ctx.missed &= not roll.passed or backfires
    landed = []
    for victim in dict.fromkeys(victims):
        fighters.flag_unknown(ctx, victim)
        hit = hits.hit_by(ctx, gun, victim)
        hit = replace(hit, cover=0 if backfires else _cover(ctx, action, gun, victim, band))
        hit = replace(hit, suppresses=not gun.has(Trait.SMOKE) and _suppress(ctx, victim))
        if roll.passed and not backfires:
            plain = not gun.has(Trait.BLAST) and not gun.has(Trait.RAPID_FIRE)
            precise = bool(plain and roll.natural == 6 and can(ctx, name, Skill.PRECISION_SHOT))
            hit = replace(hit, shocks=gun.triggers(Trait.SHOCK, roll.natural), precise=precise)
        landed += [hit] * victims.count(victim)
    knocked = roll.passed and gun.triggers(Trait.KNOCKBACK, roll.natural)
    hits.resolve(ctx, landed, (gun.use, knocked, *dict.fromkeys(victims)))
    for victim in dict.fromkeys(victims):
        _displace(ctx, gun, victim, knocked)


def _roll_to_hit(ctx: Context, action: Declared, gun: Wielded, band: str, combi: Modifier) -> TestResult:
    name, target, rule = gun.owner, action.target, citations.SHOOTING
    if gun.is_template:
        return TestResult(passed=True, natural=0)
    if band == "out":
        beyond = f'{action.distance:g}" is beyond the Long Range of {gun.figure("range_long")}"'
        needed = TargetNumber(7, beyond, always_fails=(1, 2, 3, 4, 5, 6), words=_HIT_OR_MISS)
        rolled = ctx.optional_roll(words.HIT, target or name)
        return ctx.test(words.HIT, citations.RANGE, needed, name, target) if rolled else TestResult(False, 0)
    aimed, skill = _is_aimed(ctx, action), fighters.stat(ctx, name, "BS")
    steady = aimed and bool(can(ctx, name, Skill.SHARPSHOOTER) or weapons.fitted(ctx, gun, Gear.MONO_SIGHT))
    modifiers = (
        ("aimed", aimed + steady),
        ("Marksman", int(band == words.LONG_RANGE and can(ctx, name, Skill.MARKSMAN))),
        ("Webbed", -ctx.has(name, words.WEBBED)),
        ("Small Target", -can(ctx, target, Special.SMALL_TARGET) if target else 0),
        combi,
    )
    needed = to_hit(skill, f"BS {skill}+", *modifiers)
    sniping = aimed and can(ctx, name, Special.RATLING)
    roll = ctx.test(words.HIT, rule, needed, name, target, "ones" if sniping else None)
    # A -1 would turn this hit into a miss, unless it is a natural 6.
    barely = roll.passed and roll.natural == ctx.with_effects(words.HIT, needed, name).target != 6
    if barely and target and ctx.status(target) == words.SERIOUSLY_INJURED:
        why = "the sources disagree on a -1 to shoot the Seriously Injured"
        return TestResult(ctx.unknown(rule, why, (True, False), presume=True), roll.natural)
    return roll


def to_hit(skill: int, label: str, *modifiers: Modifier) -> TargetNumber:
    return TargetNumber(skill, label, modifiers, always_fails=(1,), always_passes=(6,), words=_HIT_OR_MISS)


def has_backfired(ctx: Context, gun: Wielded, hit_roll: int) -> bool:
    if not gun.has(Trait.UNSTABLE) and not weapons.fitted(ctx, gun, Gear.FOCUSING_CRYSTAL):
        return False
    return (ctx.number(words.UNSTABLE, Trait.UNSTABLE.rule, gun.owner) if gun.is_template else hit_roll) == 1


def require_loaded(ctx: Context, gun: Wielded) -> None:
    if weapons.is_empty(ctx, gun):
        path = gun.path(words.OUT_OF_AMMO)
        ctx.fault(citations.AMMUNITION, f"{gun.owner}'s {gun} was Out of Ammo.", doubt=path)


def spend_ammunition(ctx: Context, gun: Wielded, *, melee: bool = False) -> int:
    """Rolls the Firepower and Ammo dice of one shot, and returns the number of hits that it can score."""
    name, rule = gun.owner, Trait.RAPID_FIRE.rule
    most_dice = 0 if melee else gun.has(Trait.RAPID_FIRE)
    ctx.explain_roll_count(words.FIREPOWER, rule, lambda: f"The {gun} rolls at most {most_dice} here.")
    again = ("ammo", 1, 2, 3) if ctx.dice_left(words.FIREPOWER) else ("ammo",)
    faces: list[Face] = []
    while len(faces) < most_dice and ctx.optional_roll(words.FIREPOWER, name):
        faces.append(
            ctx.face(words.FIREPOWER, rule, name, reroll=again if gun.has(Trait.TWIN_LINKED) else ())
        )
    symbols = faces.count("ammo")
    symbols -= bool(symbols and gun.has(Trait.RELIABLE) and _RELIED_ON.use(ctx, name, gun.use.weapon))
    if gun.has(Trait.AMMO):
        # The source does not say whether a pistol rolls in close combat.
        symbols += _fails_ammo_roll(ctx, gun, required=not melee and _NOTES_AMMO_ROLLS.get(ctx))
    if symbols or gun.has(Trait.SINGLE_SHOT):
        ctx.set(gun.path(words.OUT_OF_AMMO), True, citations.AMMUNITION)
    if symbols > 1:
        ctx.set(gun.path(words.JAMMED), True, citations.AMMUNITION)
    return sum(face if isinstance(face, int) else 1 for face in faces) or 1


def _fails_ammo_roll(ctx: Context, gun: Wielded, *, required: bool) -> bool:
    rule, least = Trait.AMMO.rule, gun.has(Trait.AMMO)
    if required or ctx.optional_roll(words.AMMO, gun.owner):
        _NOTES_AMMO_ROLLS.mark(ctx)
        needed = TargetNumber(least, f"Ammo ({least}+)", coarse=True)
        return not ctx.test(words.AMMO, rule, needed, gun.owner).passed
    if ctx.dice_left(words.AMMO):
        return False
    return ctx.unknown(rule, "the ammo roll is not in the log", (False, True), presume=True)


def _victims(ctx: Context, action: Declared, gun: Wielded, passed: bool, bullets: int) -> list[str]:
    """Who is hit, once for each hit."""
    name, blast = gun.owner, gun.has(Trait.BLAST)
    direct = [action.target] if action.target and passed else []
    if not blast and not gun.is_template:
        if direct and ctx.status(direct[0]) == words.ENGAGED:
            if ctx.merges_runs:
                ctx.unsupported("sharing hits among the Engaged")
            combat = [*direct, *ctx.state.models[direct[0]].contacts]
            return [ctx.choose("who a hit falls on", combat) for _ in range(bullets)]
        return direct * bullets
    if blast and bullets > 1:
        ctx.unsupported("further Blast markers from Rapid Fire")
    if blast and not passed and _misfires(ctx, name):
        direct.append(name)
    present = [each for each, piece in ctx.state.models.items() if piece.status not in words.GONE]
    if action.fact(words.CATCHING):
        caught = [each for each in fighters.named(ctx, words.CATCHING) if each in present]
    else:
        caught = ctx.who_rolls(words.WOUND, [each for each in present if each not in direct])
    under = [*direct, *caught]
    their_opponents = [other for each in under for other in ctx.state.models[each].contacts]
    everyone = dict.fromkeys([*under, *their_opponents])
    # The further hits of Rapid Fire fall on whoever is closest.
    closest = under[:1]
    if bullets > 1 and not blast:
        closest = [ctx.choose("who is closest", list(dict.fromkeys(under)))]
    return [*closest * (bullets - 1), *everyone]


def _misfires(ctx: Context, name: str) -> bool:
    """Whether the scatter dice of a Blast that missed, if the log has them, put it on the firer."""
    if not ctx.optional_roll(words.SCATTER, name, advisable=not ctx.merges_runs):
        return False
    face = ctx.face(words.SCATTER, Trait.BLAST.rule, name)
    if not ctx.optional_roll(words.DISTANCE, name):
        return False
    return ctx.number(words.DISTANCE, Trait.BLAST.rule, name) == 1 and face == "hit"


def _cover(ctx: Context, action: Declared, gun: Wielded, victim: str, band: str) -> int:
    rule = citations.COVER
    if victim != action.target:
        why = "the log does not say whether others who were hit had cover"
        return ctx.unknown(rule, why, (0, 1, 2), presume=True)
    if not action.fact(words.COVER):
        return 0
    if gun.is_template:
        return ctx.unknown(rule, "the source gives a Template no range for cover", (1, 0), presume=True)
    short = band == words.SHORT_RANGE
    sighted = weapons.fitted(ctx, gun, Gear.LAS_PROJECTOR if short else Gear.TELESCOPIC_SIGHT)
    return (1 if short and not can(ctx, victim, Special.RATLING) else 2) - sighted


def _suppress(ctx: Context, name: str) -> bool:
    """Suppresses a fighter who is hit. Returns True if that must wait for damage."""
    steels = can(ctx, name, Skill.NERVES_OF_STEEL) and ctx.optional_roll(words.COOL, name)
    if steels and fighters.check(ctx, name, "Cl", words.COOL, Skill.NERVES_OF_STEEL.rule):
        return False
    if not can(ctx, name, Skill.JUGGERNAUT):
        fighters.suppress(ctx, name, citations.SUPPRESSION)
        return False
    return True


def _displace(ctx: Context, gun: Wielded, victim: str, knocked: bool) -> None:
    """Follows Knockback and Drag, whose dice may be left out."""
    rule = Trait.KNOCKBACK.rule
    if gun.has(Trait.BLAST) and gun.has(Trait.KNOCKBACK):
        rolled = ctx.optional_roll(words.KNOCKBACK, victim, advisable=False)
        knocked = rolled and gun.triggers(Trait.KNOCKBACK, ctx.number(words.KNOCKBACK, rule, victim))
    if ctx.status(victim) in words.GONE:
        return
    if knocked and not ctx.fact(words.BLOCKED):
        ctx.move(victim, 1, rule, may=True)
        engaged = ctx.status(victim) == words.ENGAGED
        if engaged and ctx.unknown(rule, "it may part the Engaged", (False, True)):
            fighters.set_status(ctx, victim, words.ACTIVE, rule)
    if gun.has(Trait.DRAG) and ctx.optional_roll(words.DRAG, victim, advisable=False):
        rule, strength = Trait.DRAG.rule, fighters.stat(ctx, victim, "S")
        needed = TargetNumber(strength, f"Strength {strength}")
        dragged = ctx.test(words.DRAG, rule, needed, gun.owner, victim).passed
        if dragged and ctx.optional_roll(words.DRAGGED, victim):
            ctx.move(victim, ctx.number(words.DRAGGED, rule, gun.owner, victim), rule, may=True)
        if dragged and ctx.written_value(state_paths.status(victim)) == words.ENGAGED:
            fighters.engage(ctx, gun.owner, victim, rule)


def _reload_cost(ctx: Context, action: Declared) -> int | None:
    name = action.actor or ""
    if _RESUPPLIED.get(ctx, name):
        _RESUPPLIED.clear(ctx, name)
        return None
    return 1


@declare.action(words.RELOADS, citations.AMMUNITION, _reload_cost)
def reload(ctx: Context, action: Declared) -> None:
    name, rule = action.actor or "", citations.AMMUNITION
    named = [weapons.require_carried(ctx, name, use, rule) for use in action.weapons]
    meant = named or [weapons.carried(ctx, name)]
    empty = [[gun for gun in guns if weapons.is_empty(ctx, gun)] for guns in meant]
    if not all(empty):
        problem = f"{name} reloaded a weapon that was not Out of Ammo."
        if any(gun.has(Trait.AMMO) for guns in meant for gun in guns):
            ctx.query(rule, problem, "an ammo roll left out")
        else:
            ctx.fault(rule, problem)
    if can(ctx, name, Skill.FAST_RELOAD):
        stated = {gun.use for guns in named for gun in guns}
        dry = (gun for gun in weapons.carried(ctx, name) if weapons.is_empty(ctx, gun))
        chosen = [gun for gun in dry if gun.use in stated or _reloads_unnamed(ctx, gun)]
    else:
        chosen = [ctx.choose("what is reloaded", guns) for guns in empty if guns]
        if len(named) > 1:
            ctx.fault(rule, "A Reload action reloads one weapon.")
    for gun in chosen:
        if not _can_reload(ctx, gun):
            ctx.fault(rule, f"The {gun} is jammed, Limited or Single Shot, and cannot be reloaded.")
        scarce = gun.has(Trait.SCARCE)
        needed = TargetNumber(scarce, f"Scarce ({scarce}+)")
        if not scarce or ctx.test(words.SCARCE, Trait.SCARCE.rule, needed, name).passed:
            ctx.set(gun.path(words.OUT_OF_AMMO), False, rule)
            ctx.set(state_paths.weapon(name, gun.use.weapon, words.OUT_OF_AMMO), False, rule)


def _reloads_unnamed(ctx: Context, gun: Wielded) -> bool:
    """Whether Fast Reload takes in a weapon that the line does not name."""
    return _can_reload(ctx, gun) and (not gun.has(Trait.SCARCE) or ctx.optional_roll(words.SCARCE, gun.owner))


def _can_reload(ctx: Context, gun: Wielded) -> bool:
    return not (gun.has(Trait.LIMITED) or gun.has(Trait.SINGLE_SHOT) or ctx.read(gun.path(words.JAMMED)))


@declare.action(words.DISTRIBUTES, Skill.MUNITIONEER.rule, 1, needs=Skill.MUNITIONEER)
def distribute_ammo(ctx: Context, action: Declared) -> None:
    for friend in ctx.who_rolls(words.INTELLIGENCE, fighters.crew(ctx, action.actor or "")):
        if fighters.check(ctx, friend, "Int", words.INTELLIGENCE, ctx.default_rule):
            _RESUPPLIED.mark(ctx, friend)
