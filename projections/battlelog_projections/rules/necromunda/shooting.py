"""Ranged attacks (pp. 36-39)."""

from collections import Counter

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Procedure, TargetNumber, TestResult
from battlelog_schemas.vocabulary import Verb
from . import blasts, board, citations, core, hits, targeting, timings as when, vocabulary, weapons
from .capabilities import Can, WeaponCan
from .declarations import Declarations
from .timings import ActionContext, Attack, Hit

declare = Declarations()

BLIND_FIRE = declare.fact("blind fire")
AIMED = declare.fact("aimed")
ALSO_HITTING = declare.fact("also hitting", "models")
IMPROBABLE, STRAY = declare.roll("improbable"), declare.roll("stray")
QUICK_BLIND_FIRE = declare.setting("quick blind fire", "House rule, p. 32: Blind Fire is a Basic action.")

_HIT_OR_MISS = ("a hit", "a miss")
_FACTS = (*vocabulary.COVER.values(), BLIND_FIRE, vocabulary.FROM_BEHIND, blasts.CATCHING, ALSO_HITTING)
_OTHERS = (("Blast", blasts.CATCHING), ("Rapid Fire", ALSO_HITTING), ("", blasts.CATCHING))
SHOT = Verb(
    target="optional",
    weapon="with",
    distance="at",
    facts=_FACTS,
    role="attack",
    object="optional",
    others=_OTHERS,
)


def pick_guns(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    guns = weapons.named(ctx, who, act.action.weapons, lambda weapon: weapon.shoots, citations.SHOOTING)
    if not guns:
        if not (carried := [weapon for weapon in who.all_weapons() if weapon.shoots]):
            core.flag_unknown(ctx, who)
            ctx.fault(citations.SHOOTING, f"{who.name} has no ranged weapon.")
            raise CannotFollow
        guns = [weapons.one_of(ctx, who, carried, citations.SHOOTING)]
    act.weapons = [weapons.armed(Attack(ctx, who, weapon, act.action.target)).weapon for weapon in guns]
    if act.action.fact(BLIND_FIRE):
        act.cost = "basic" if ctx.setting(QUICK_BLIND_FIRE) == "on" else "double"
        act.statuses = (vocabulary.PINNED,)


@declare.action(
    "shoots",
    SHOT,
    citations.SHOOTING,
    "basic",
    also=(
        "shoots at", "fires at", "fires", "opens fire", "returns fire", "shoots back", "fires back",
        "throws", "lobs", "tosses", "chucks", "flames", "torches", "sprays", "snipes",
    ),
    prepare=pick_guns,
)  # fmt: skip
def shoot(act: ActionContext) -> None:
    ctx, who, target = act.ctx, act.fighter, act.action.target
    if targeting.is_prevented(act, "shoots"):
        return
    in_hand = [weapon for weapon in act.weapons if not weapon.can(WeaponCan.HANDS_FREE)]
    twin = len(in_hand) > 1
    sidearms = all(weapon.can(WeaponCan.SIDEARM) for weapon in in_hand)
    if len(act.weapons) > 1 and (len(in_hand) > 2 or not sidearms):
        ctx.fault(citations.TWIN_GUNS, "Only two weapons with the Sidearm trait may be fired together.")
    for weapon in act.weapons:
        if not weapon.shoots and not weapon.can(WeaponCan.HANDS_FREE):
            ctx.fault(citations.SHOOTING, f"The {weapon.name} is not a ranged weapon.")
        weapons.require_loaded(ctx, who, weapon)
    aim, cover = _aim(act), targeting.declared_cover(ctx)
    attacks = [Attack(ctx, who, weapon, target, twin=twin, aim=aim, cover=cover) for weapon in act.weapons]
    if target is None and not all(attack.area for attack in attacks):
        if act.action.object:
            for attack in attacks if ctx.optional_roll(vocabulary.FIREPOWER, who.name) else ():
                weapons.roll_firepower(attack)
            ctx.unchecked(citations.SHOOTING, "a thing that is not a model has no Wounds kept")
            raise CannotFollow
        ctx.unsupported("A shot with no target")
        raise CannotFollow
    if any(map(targeting.aims_at_a_model, attacks)):
        targeting.check_target(act, core.fighter(ctx, target))
    inches = targeting.distance_to_target(act, citations.RANGE)
    scored: list[Hit] = []
    for attack in attacks:
        core.fire_attacker(attack, when.AIMING, attack)
        elsewhere = attack.target if attack.target != target else None
        scored += _fire(attack, board.gap(ctx.state, who.name, elsewhere) if elsewhere else inches)
    # A shot at a point, such as a smoke grenade's, can land on it and still hit nobody.
    on_the_point = target is None and any(attack.result and attack.result.passed for attack in attacks)
    hit_someone = any(hit.target.name == hit.attack.target or hit.attack.area for hit in scored)
    ctx.missed = not hit_someone and not on_the_point
    hits.resolve(ctx, scored, ends_action=True)


def _aim(act: ActionContext) -> int:
    ctx = act.ctx
    if not act.aim and any(fact.name == AIMED for fact in ctx.facts):
        ctx.unchecked(citations.AIM, "the Aim action has no line of its own, so its cost is not counted")
        return 1
    if act.aim or not ctx.rules_state.after_gap or act.cost == "double":
        return act.aim
    return ctx.unlogged_bonus(citations.AIM, "the shot needed one, and the action before it was not logged")


def _fire(attack: Attack, inches: float | None) -> list[Hit]:
    ctx, weapon = attack.ctx, attack.weapon
    ctx.current_weapon = weapon.use
    if weapon.can(WeaponCan.TEMPLATE):
        return blasts.template(attack, inches, weapons.roll_firepower(attack))
    band = targeting.band(attack, inches)
    if weapon.can(WeaponCan.BLAST):
        attack.band = band or "long"
        rolled = _roll_to_hit(attack)
        return blasts.blast(attack, rolled, weapons.roll_firepower(attack), falls_short=band is None)
    if band is None:
        why = f"the target was beyond the {weapon.name}'s range of {targeting.longest_range(attack)}\""
        rolled = TestResult(False, 0)
        # The shot just misses, but its hit die is often thrown along with the Firepower die.
        if ctx.optional_roll(vocabulary.HIT, attack.target or "", advisable=False):
            needed = TargetNumber(7, why, words=_HIT_OR_MISS)
            rolled = ctx.test(vocabulary.HIT, citations.RANGE, needed, attack.fighter.name, attack.target)
    else:
        attack.band = band
        rolled = _roll_to_hit(attack)
    count = weapons.roll_firepower(attack)
    if rolled.passed:
        return _allocate(attack, count, rolled.natural)
    return _strays(attack, count) if band else []


def _modifiers(attack: Attack) -> None:
    ctx, add = attack.ctx, attack.modifiers.append
    if attack.aim:
        add(("aimed", attack.aim))
    add((f"{attack.band} range", attack.weapon.number(f"acc_{attack.band}") or 0))
    if ctx.fact(BLIND_FIRE):
        add((BLIND_FIRE, -2))
    if attack.twin:
        add(("twin guns", -1))
    if attack.target is None or not targeting.aims_at_a_model(attack):
        return
    if attack.cover:
        add((vocabulary.COVER[attack.cover], -attack.cover))
    status = ctx.status(attack.target)
    if status == vocabulary.ENGAGED:
        add(("target engaged", -1))
    if status in vocabulary.PRONE and attack.band == "long":
        add(("prone at long range", -1))


def hit_target_number(attack: Attack, key: str) -> TargetNumber:
    """The target number of the hit roll, after every ability has modified it."""
    ctx, who = attack.ctx, attack.fighter
    core.fire_attacker(attack, when.TO_HIT, attack)
    core.fire_friends(ctx, core.friends(ctx, who), when.FRIEND_TO_HIT, attack)
    if attack.target and targeting.aims_at_a_model(attack):
        target = core.fighter(ctx, attack.target)
        core.flag_unknown(ctx, target)
        core.fire(ctx, target, when.ATTACKED, attack)
    if attack.only_on:
        return TargetNumber(attack.only_on, "unmodified", words=_HIT_OR_MISS)
    return replace(core.target_number(ctx, who, key, attack.modifiers), always_fails=(1,), words=_HIT_OR_MISS)


def _roll_to_hit(attack: Attack) -> TestResult:
    ctx, name = attack.ctx, attack.fighter.name
    _modifiers(attack)
    needed = hit_target_number(attack, "BS")
    if attack.result is not None:
        return attack.result
    full = ctx.with_effects(vocabulary.HIT, needed, name)
    if full.target > 6:
        chance = TargetNumber(6, f"the shot {full}")
        if not ctx.test(IMPROBABLE, citations.IMPROBABLE, chance, name).passed:
            return TestResult(False, 0)
        cancelled = [(f"without {effect}", -by) for effect, by in ctx.effect_modifiers(vocabulary.HIT, name)]
        label = f"{needed.label}, unmodified after an improbable shot"
        needed = replace(needed, label=label, modifiers=tuple(cancelled))
    rolled = ctx.test(vocabulary.HIT, citations.TO_HIT, needed, name, attack.target, attack.reroll)
    attack.result = rolled
    core.fire_attacker(attack, when.HIT_ROLLED, attack)
    return rolled


def _allocate(attack: Attack, count: int, natural: int) -> list[Hit]:
    """Shares out hits (p. 47): the first to the target, the rest to anyone whom the log names."""
    ctx, target = attack.ctx, attack.target or ""
    if attack.shield and (moved := ctx.choose(f"hits taken by {attack.shield}", range(count, -1, -1))):
        taken = hits.hits_on(attack, attack.shield, moved, natural)
        return taken + hits.hits_on(attack, target, count - moved, natural)
    fact = ctx.fact(ALSO_HITTING)
    others = list(fact.names) if fact else []
    if not fact and count > 1:
        for name in ctx.rolled_for(vocabulary.WOUND):
            if name not in (target, attack.fighter.name):
                # None at all, if something else in the attack explains that wound roll.
                others += [name] * ctx.choose(f"hits on {name}", (*range(1, count), 0))
    if len(others) >= count:
        ctx.fault(citations.FIREPOWER, f"{len(others) + 1} fighters were hit by a shot that scored {count}.")
    for name in () if attack.weapon.can(WeaponCan.INDISCRIMINATE) else dict.fromkeys(others):
        near = board.within(ctx.state, target, name, 3.5)
        if near is None:
            ctx.unchecked(citations.cite("Sharing out hits", 47), citations.NEEDS_POSITIONS)
        elif not near:
            ctx.fault(citations.cite("Sharing out hits", 47), f'{name} was more than 3" from {target}.')
    shares = {target: max(count - len(others), 1)} | {name: others.count(name) for name in others}
    return [hit for name, share in shares.items() for hit in hits.hits_on(attack, name, share, natural)]


@Procedure
def at_risk_of_strays(attack: Attack) -> dict[str, bool]:
    """Those near the line of fire, in order, each with whether the roll for them is known to be due."""
    ctx, name, target = attack.ctx, attack.fighter.name, attack.target or ""
    everyone = board.places(ctx.state, name)
    if everyone and name in everyone and target in everyone:
        return dict.fromkeys(board.beside_the_line(everyone, name, target), True)
    bystanders = [n for n in ctx.state.models if n not in (name, target) and core.in_play(ctx, n)]
    if bystanders:
        ctx.unchecked(citations.STRAY_SHOTS, citations.NEEDS_POSITIONS)
    return dict.fromkeys(ctx.who_rolls(STRAY, bystanders), False)


def _strays(attack: Attack, count: int) -> list[Hit]:
    """Rolls stray shots (p. 37): each shot tests those at risk until a 1-3 hits one."""
    ctx, name, at_risk = attack.ctx, attack.fighter.name, at_risk_of_strays(attack)
    needed = TargetNumber(3, "a stray shot", under=True, words=_HIT_OR_MISS)
    struck: Counter[str] = Counter()
    for _ in range(count):
        for other, certain in at_risk.items():
            if core.can(ctx, core.fighter(ctx, other), Can.AVOID_STRAYS):
                continue
            due = certain or ctx.optional_roll(STRAY, other)
            if due and ctx.test(STRAY, citations.STRAY_SHOTS, needed, name, other).passed:
                struck[other] += 1
                break
    return [hit for other, times in struck.items() for hit in hits.hits_on(attack, other, times)]
