"""Charges, and the blows of a Fight in Initiative order (pp. 13 and 18-19)."""

from dataclasses import replace as changed
from functools import partial
from itertools import permutations
from math import ceil

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Modifier, Reroll, TargetNumber, TestResult
from battlelog_projections.odds.duel import LONE_ATTACK
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared, WeaponUse
from . import casualties, citations, fighters, hits, movement, shooting, turns, vocabulary as words, weapons
from .abilities import Skill, Special, Trait
from .fighters import can, stat
from .state import Actions, Combat, Context
from .weapons import Wielded

declare = Actions()

_ORDER = citations.INITIATIVE


def usable(ctx: Context, name: str) -> list[Wielded]:
    """The weapons that a fighter may choose for a combat."""
    found = [each for each in weapons.carried(ctx, name) if _suits_close_combat(each)]
    chosen = [each for each in found if not each.is_ranged or not weapons.is_empty(ctx, each)]
    if all(each.has(Trait.ADDITIONAL_ATTACKS) for each in chosen):
        return [weapons.built_in(ctx, name, weapons.HAND_WEAPON), *chosen]
    return chosen


def _suits_close_combat(weapon: Wielded) -> bool:
    return not weapon.is_ranged or bool(weapon.has(Trait.LIGHT))


def _may_wield(ctx: Context, combat: Combat | None, name: str) -> list[list[Wielded]]:
    """The sets of weapons that a combatant may be using, as far as the log has said."""
    uses = combat.weapons.get(name, ()) if combat else ()
    known = [each for use in uses for each in weapons.meant_by(ctx, name, use) if _suits_close_combat(each)]
    return [known] if known else [[each] for each in usable(ctx, name)]


def _speed(ctx: Context, combat: Combat | None, name: str, wielded: list[Wielded]) -> int:
    """The Initiative at which a combatant strikes with these weapons."""
    own = combat.initiative[name] if combat and name in combat.initiative else stat(ctx, name, "I")
    charged = combat is not None and combat.attacker == name and fighters.has_charged(ctx, name)
    return (1 if any(each.has(Trait.UNWIELDY) for each in wielded) else own) + 2 * charged


def least_speed(ctx: Context, combat: Combat | None, name: str) -> int:
    """The lowest Initiative at which a combatant may strike."""
    return min(_speed(ctx, combat, name, wielded) for wielded in _may_wield(ctx, combat, name))


def yet_to_strike(ctx: Context, combat: Combat) -> list[str]:
    """Those who may still strike, fastest first."""
    speeds = {name: least_speed(ctx, combat, name) for name in combat.initiative if name not in combat.struck}
    able = [name for name in speeds if speeds[name] >= combat.stopped.get(name, 0)]
    cut_off = combat.stopped.get(combat.attacker, 0)
    able = [name for name in able if speeds[name] >= cut_off]
    standing = [n for n in able if n in combat.stopped or ctx.state.models[n].status in words.STANDING]
    return sorted(standing, key=lambda name: -speeds[name])


def _open_combat(ctx: Context, action: Declared, *, certain: bool = True) -> Combat:
    name = action.actor or ""
    combatants = dict.fromkeys((name, *ctx.state.models[name].contacts, action.target or name))
    initiative = {each: stat(ctx, each, "I") for each in combatants}
    ctx.rules_state.combat = Combat(
        name, initiative, action, ctx.seq, {name: action.weapons}, certain=certain
    )
    turns.update(ctx, fights=fighters.own_activation(ctx, name).fights + 1)
    return ctx.rules_state.combat


def _require_enemy(ctx: Context, action: Declared) -> None:
    if not fighters.are_enemies(ctx, action.actor or "", action.target or ""):
        ctx.fault(ctx.default_rule, f"{action.target} is not an enemy.")
        raise CannotFollow


@declare.action(words.CHARGES, citations.CHARGE, 2)
@declare.action(words.ENGAGES, citations.ENGAGE, 1)
def charge(ctx: Context, action: Declared) -> None:
    name, target, rule = action.actor or "", action.target or "", ctx.default_rule
    movement.require_free(ctx, name)
    _require_enemy(ctx, action)
    if not fighters.require(ctx, target, words.IN_PLAY, rule, "and cannot be attacked"):
        raise CannotFollow
    terrified = can(ctx, target, Special.TERRIFYING) and not can(ctx, name, Special.TERRIFYING)
    if terrified and not fighters.check(ctx, name, "Wil", words.WILLPOWER, Special.TERRIFYING.rule):
        turns.update(ctx, left=0, over=True)
        return
    if not _reaches(ctx, action):
        ctx.evaded = True
        return
    down = ctx.status(target) == words.SERIOUSLY_INJURED
    if not down:
        fighters.engage(ctx, name, target, rule)
    combat = _open_combat(ctx, action, certain=action.distance is not None)
    if down and (ctx.dice_left(words.COUP) or (not action.weapons and ctx.dice_left(words.COUP) is None)):
        casualties.coup_de_grace(ctx, action)
        return
    first = ctx.merges_runs or down or yet_to_strike(ctx, combat)[0] == name
    if (
        ctx.dice_left(words.HIT)
        or ctx.dice_left(words.WOUND)
        or ctx.optional_roll(words.HIT, target, advisable=first)
    ):
        _strike(ctx, action)


def _reaches(ctx: Context, action: Declared) -> bool:
    name, rule, gap = action.actor or "", ctx.default_rule, action.distance
    move = stat(ctx, name, "M") if action.verb == words.CHARGES else 0
    ctx.move(name, move + 6, rule)
    certain = gap is not None and gap <= move + 1
    if (certain or gap is None) and not ctx.optional_roll(words.CHARGE, name, advisable=not ctx.merges_runs):
        return certain or _may_reach(ctx)
    if gap is None:
        ctx.number(words.CHARGE, rule, name)
        return _may_reach(ctx)
    label = f'{gap:g}" less Movement {move}' if move else f'{gap:g}"'
    needed = TargetNumber(max(ceil(gap - move), 1), label, words=("reaching", "short"), coarse=True)
    return ctx.test(words.CHARGE, rule, needed, name).passed


def _may_reach(ctx: Context) -> bool:
    options = ("reaches", "falls short")
    return ctx.unknown(ctx.default_rule, "the log does not give the distance", options) == options[0]


def _owes_blows(combat: Combat | None, name: str | None) -> bool:
    """Whether this fighter began the combat, and has attacks still to make in it."""
    return bool(combat and combat.attacker == name and (name not in combat.struck or combat.dice_used))


def _may_fight_again(ctx: Context, name: str) -> bool:
    return fighters.own_activation(ctx, name).fights == 1 and bool(can(ctx, name, Skill.RAIN_OF_BLOWS))


def _fight_cost(ctx: Context, action: Declared) -> int | None:
    if _owes_blows(ctx.rules_state.combat, action.actor):
        return None
    return 0 if _may_fight_again(ctx, action.actor or "") else 2


@declare.action(words.FIGHTS, citations.FIGHT, _fight_cost, (words.ENGAGED,))
def fight(ctx: Context, action: Declared) -> None:
    _require_enemy(ctx, action)
    if not _owes_blows(ctx.rules_state.combat, action.actor):
        _begin_fight(ctx, action)
    _strike(ctx, action)


def _begin_fight(ctx: Context, action: Declared) -> None:
    """Begins a Fight action. Two who are both Engaged may have come into contact in another's charge."""
    name, target = action.actor or "", action.target or ""
    fighters.require(ctx, target, (words.ENGAGED,), citations.FIGHT, f"not Engaged with {name}")
    if ctx.status(target) in words.STANDING and ctx.status(name) in words.STANDING:
        fighters.engage(ctx, name, target, citations.FIGHT)
    _open_combat(ctx, action)


@declare.action(words.STRIKES_BACK, citations.FIGHT, None)
def strike_back(ctx: Context, action: Declared) -> None:
    name, attacker, combat = action.actor or "", action.target or "", ctx.rules_state.combat
    _require_enemy(ctx, action)
    ongoing = combat is not None and combat.attacker == attacker
    again = combat is not None and ongoing and name in combat.struck
    may_go_again = not ctx.rules_state.ordered or ctx.rules_state.ready.get(attacker)
    if again and not may_go_again and not _may_fight_again(ctx, attacker):
        ctx.fault(citations.FIGHT, f"{name} had already struck in this Fight.")
    elif again or not ongoing:
        # Striking first, the defender's line begins the attacker's Fight action.
        opening = Declared(words.FIGHTS, attacker, name)
        ctx.rules_state.combat = None
        turns.pay(ctx, opening)
        _begin_fight(ctx, opening)
    _strike(ctx, action)


def track(ctx: Context, action: Declared) -> None:
    """Keeps a combat open after a line with no dice, so that the blows which follow are not refused."""
    combat, name = ctx.rules_state.combat, action.actor or ""
    if action.verb != words.STRIKES_BACK and not _owes_blows(combat, name):
        combat = _open_combat(ctx, action, certain=False)
    if combat:
        strikes = action.verb in (words.FIGHTS, words.STRIKES_BACK)
        struck = {name: least_speed(ctx, combat, name)} if strikes else {}
        ctx.rules_state.combat = replace(combat, struck=combat.struck | struck, certain=False)


def _chosen_weapons(ctx: Context, combat: Combat, name: str, uses: tuple[WeaponUse, ...]) -> list[Wielded]:
    """The Primary weapon, any Secondary, and any others named for their Additional Attacks."""
    rule, unsaid = citations.FIGHT, "the log does not say what the fighter fought with"
    if not uses:
        able = usable(ctx, name)
        pairs = [
            list(pair) for pair in permutations(able, 2) if name == combat.attacker and _can_pair(ctx, *pair)
        ]
        return ctx.unknown(rule, unsaid, [*([each] for each in able), *pairs], presume=True)
    wielded = []
    for use in weapons.distinct(ctx, name, uses):
        if not (
            able := [
                each for each in weapons.require_carried(ctx, name, use, rule) if _suits_close_combat(each)
            ]
        ):
            ctx.fault(rule, f"The {use.weapon} has neither the Melee nor the Light trait.")
            raise CannotFollow
        wielded.append(ctx.unknown(rule, unsaid, able, presume=True))
    if len(wielded) > 1 and name != combat.attacker:
        ctx.fault(rule, "Only the activating fighter uses more than one weapon.")
    elif (
        len(wielded) > 1 and not wielded[1].has(Trait.ADDITIONAL_ATTACKS) and not _can_pair(ctx, *wielded[:2])
    ):
        ctx.fault(rule, f"The {wielded[1]} cannot be a Secondary weapon for {name} beside the {wielded[0]}.")
    elif not all(each.has(Trait.ADDITIONAL_ATTACKS) for each in wielded[2:]):
        ctx.fault(rule, "A fighter uses at most a Primary and a Secondary weapon.")
    return wielded


def _can_pair(ctx: Context, primary: Wielded, secondary: Wielded) -> bool:
    """Whether two weapons may be used together."""
    name = primary.owner
    heavy = secondary.has(Trait.HEAVY) or (
        primary.has(Trait.HEAVY) and not can(ctx, name, Skill.BULGING_BICEPS)
    )
    paired = primary.has(Trait.PAIRED) or secondary.has(Trait.PAIRED)
    return not (heavy or paired or primary.use == secondary.use or can(ctx, name, Special.MOUNTED))


def _attacks(ctx: Context, combat: Combat, wielded: list[Wielded]) -> list[tuple[Wielded, bool]]:
    """Each attack's weapon, and whether the attack may be left out."""
    primary, *others = wielded
    name, light = primary.owner, primary.has(Trait.LIGHT)
    if name != combat.attacker:
        return [(primary, False)] + [(primary, True)] * (not light and can(ctx, name, Skill.COUNTER_ATTACK))
    count = 1 if light else stat(ctx, name, "A") + fighters.has_charged(ctx, name) + primary.has(Trait.PAIRED)
    attacks, held = [(primary, False)] * count, [primary.use]
    for secondary in others[:1]:
        if _can_pair(ctx, primary, secondary) or not secondary.has(Trait.ADDITIONAL_ATTACKS):
            twice = not secondary.has(Trait.LIGHT) and can(ctx, name, Skill.TWO_WEAPON_FIGHTER)
            attacks += [(secondary, False)] * (1 + twice)
            held.append(secondary.use)
    spare = (
        each
        for each in weapons.carried(ctx, name)
        if each.use not in held and each.has(Trait.ADDITIONAL_ATTACKS)
    )
    return attacks + [(each, True) for each in spare for _ in range(each.has(Trait.ADDITIONAL_ATTACKS))]


def _strike(ctx: Context, action: Declared) -> None:
    """Makes one fighter's attacks on one target."""
    name, target, combat = action.actor or "", action.target or "", ctx.rules_state.combat
    assert combat is not None
    wielded = _chosen_weapons(ctx, combat, name, action.weapons or combat.weapons.get(name, ()))
    speed = _speed(ctx, combat, name, wielded)
    _check_may_strike(ctx, combat, name, target, speed)
    attacks = _attacks(ctx, combat, wielded)
    used = (combat.dice_used or 0) if name == combat.attacker else 0
    until = used + int(action.number(words.ATTACKS) or len(attacks))
    if action.fact(words.ATTACKS) and until > len(attacks):
        ctx.fault(citations.FIGHT, f"{name} had {len(attacks) - used} attacks left, not {until - used}.")
    count = sum(not optional for _, optional in attacks[used:until])
    ctx.explain_roll_count(words.HIT, citations.FIGHT, lambda: f"{name} had {count} to make here.")
    dice_used = combat.dice_used
    if name == combat.attacker:
        dice_used = until if until < len(attacks) else None
    combat = ctx.rules_state.combat = replace(
        combat,
        weapons=combat.weapons | {name: tuple(each.use for each in wielded[:2])},
        struck=combat.struck | {name: speed},
        dice_used=dice_used,
    )
    stood = ctx.status(target) == words.ENGAGED
    _make_attacks(ctx, combat, action, attacks[used:until])
    if stood and ctx.state.models[target].status != words.ENGAGED and target not in combat.stopped:
        _check_order(ctx, combat, name, target, speed)
        ctx.rules_state.combat = replace(combat, stopped=combat.stopped | {target: speed})


def _check_may_strike(ctx: Context, combat: Combat, name: str, target: str, speed: int) -> None:
    rule = citations.FIGHT
    if (stopped := combat.stopped.get(name, 0)) > speed:
        message = f"{name} was put out of the fight at Initiative {stopped}, before striking at {speed}."
        ctx.fault(_ORDER, message)
    elif name not in combat.initiative or target not in combat.initiative:
        # One move may reach several enemies, of whom the charge's line names only one.
        other = target if name == combat.attacker else name
        if fighters.require(ctx, other, words.STANDING, rule, "and has no part in this Fight"):
            ctx.unchecked(rule, "the log does not show that they were in base contact")
            fighters.engage(ctx, name, target, rule)
    elif not stopped:
        fighters.require(ctx, name, words.STANDING, rule, "and cannot strike")
    if combat.stopped.get(target, 0) > speed and target == combat.attacker:
        ctx.unchecked(_ORDER, "the target had already been put out of the fight")


def _check_order(ctx: Context, combat: Combat, name: str, target: str, speed: int) -> None:
    """Reports blows out of order, now that they have put someone out of the fight."""
    theirs = combat.struck.get(target)
    alone = ctx.merges_runs or ctx.state.opened.id == LONE_ATTACK
    if theirs is not None and theirs < speed:
        ctx.fault(_ORDER, f"{name} (Initiative {speed}) should have struck before {target} ({theirs}) did.")
    elif theirs is None and (theirs := least_speed(ctx, combat, target)) > speed and not alone:
        ctx.fault(_ORDER, f"{target} (Initiative {theirs}) should have struck before {name} ({speed}).")


def _to_hit(ctx: Context, combat: Combat, action: Declared) -> TargetNumber:
    name, target = action.actor or "", action.target or ""
    skill = stat(ctx, name, "WS")
    label = f"WS {skill}+"
    if _is_frightened(ctx, name, target):
        skill, label = 6, "WS 6+ against the Fearsome"
    if ctx.has(name, words.BLIND):
        return shooting.to_hit(7, "Blind, so only a natural 6")
    lines = (action, combat.opening) if name == combat.attacker else (action,)
    said = {fact.name for line in lines for fact in line.facts}
    modifiers: tuple[Modifier, ...] = (
        ("assist", int(words.ASSIST in said)),
        ("interference", -(words.INTERFERENCE in said and not can(ctx, name, Skill.COMBAT_MASTER))),
        ("unseen", -(words.UNSEEN in said)),
        ("Webbed", -ctx.has(name, words.WEBBED)),
    )
    return shooting.to_hit(skill, label, *modifiers)


def _is_frightened(ctx: Context, name: str, target: str) -> bool:
    def dread(who: str) -> int:
        return 2 if can(ctx, who, Special.TERRIFYING) else bool(can(ctx, who, Skill.FEARSOME))

    if dread(target) <= dread(name):
        return False
    if fighters.has_recorded(ctx, name, "Cult of Personality") and not ctx.optional_roll(
        words.WILLPOWER, name
    ):
        return False
    return not fighters.check(ctx, name, "Wil", words.WILLPOWER, Skill.FEARSOME.rule)


def _blow(ctx: Context, action: Declared, weapon: Wielded, parried: bool) -> hits.Hit:
    """The hit that an attack with this weapon would be, with its bonuses to Strength."""
    name, target = weapon.owner, action.target or ""
    hit, bonus = hits.hit_by(ctx, weapon, target), 0
    if not weapon.is_ranged:
        if fighters.has_charged(ctx, name):
            bonus += can(ctx, name, Skill.BULL_CHARGE)
            bonus += weapon.has(Trait.LANCE) and can(ctx, name, Special.MOUNTED)
        if action.fact(words.ASSIST) or len(ctx.state.models[target].contacts) > 1:
            bonus += weapon.has(Trait.BACKSTAB) + can(ctx, name, Skill.BACKSTAB)
        bonus += weapon.has(Trait.HEAVY) and can(ctx, name, Skill.HEAVY_BLOWS)
    return changed(hit, strength=hit.strength + bonus, melee=True, parried=parried)


def _knockback(ctx: Context, weapon: Wielded) -> int:
    """The Hit roll that knocks the target back, or 7."""
    name, needs = weapon.owner, [weapon.has(Trait.KNOCKBACK)]
    if fighters.has_charged(ctx, name) and not weapon.is_ranged:
        needs += [6 * can(ctx, name, Skill.BULL_CHARGE), 4 * can(ctx, name, Skill.UNSTOPPABLE_FORCE)]
    return min(filter(None, needs), default=7)


def _make_attacks(
    ctx: Context, combat: Combat, action: Declared, attacks: list[tuple[Wielded, bool]]
) -> None:
    name, target = action.actor or "", action.target or ""
    needed = _to_hit(ctx, combat, action)
    guards = {any(each.has(Trait.PARRY) for each in held) for held in _may_wield(ctx, combat, target)}
    down = ctx.status(target) == words.SERIOUSLY_INJURED
    parried = not down and ctx.choose(f"{target} uses a Parry weapon", sorted(guards, reverse=True))
    hates = combat.opening.verb != words.FIGHTS and fighters.hates(ctx, name, target)
    blows = {weapon: _blow(ctx, action, weapon, parried) for weapon, _ in attacks}
    ctx.missed, knocked = True, False
    for weapon, blow in blows.items():
        weapons.take_up(ctx, weapon)
        if weapon.has(Trait.RAM) and not fighters.has_charged(ctx, name):
            ctx.fault(Trait.RAM.rule, f"The {weapon} can be used only in a charge.")
        landed: list[hits.Hit] = []
        for number, optional in enumerate(optional for each, optional in attacks if each is weapon):
            ctx.checkpoint(partial(tuple, [weapon.use, number, needed, knocked, *(h.key for h in landed)]))
            spare = optional or ctx.state.models[target].status in words.GONE
            if not spare or ctx.optional_roll(words.WOUND if weapon.is_template else words.HIT, target):
                knocked |= _attack(ctx, blow, needed, "failed" if hates else None, landed)
        hits.resolve(ctx, landed, (weapon.use, needed, knocked))
    if knocked and ctx.state.models[target].status == words.ENGAGED:
        stays = ctx.written_value(state_paths.status(target)) == words.ENGAGED
        if not (stays or action.fact(words.BLOCKED) or ctx.has(target, words.WEBBED)):
            ctx.move(target, 1, Trait.KNOCKBACK.rule, may=True)
            fighters.set_status(ctx, target, words.ACTIVE, Trait.KNOCKBACK.rule)


def _attack(
    ctx: Context, blow: hits.Hit, needed: TargetNumber, reroll: Reroll, landed: list[hits.Hit]
) -> bool:
    """Rolls one attack and adds any hit to those `landed`. Returns whether it knocks the target back."""
    weapon, knockback, roll = blow.weapon, _knockback(ctx, blow.weapon), TestResult(passed=True, natural=0)
    if not weapon.is_template:
        needed = replace(
            needed, coarse=not weapon.is_ranged and knockback > 5 and not weapon.has(Trait.SHOCK)
        )
        roll = ctx.test(words.HIT, citations.MELEE_HIT, needed, weapon.owner, blow.target, reroll)
    if weapon.is_ranged:
        shooting.require_loaded(ctx, weapon)
        shooting.spend_ammunition(ctx, weapon, melee=True)
        if shooting.has_backfired(ctx, weapon, roll.natural):
            landed.append(changed(hits.hit_by(ctx, weapon, weapon.owner), melee=True))
            return False
    if roll.passed:
        ctx.missed = False
        landed.append(changed(blow, shocks=weapon.triggers(Trait.SHOCK, roll.natural)))
    return roll.passed and roll.natural >= knockback


def _consolidation_cost(ctx: Context, action: Declared) -> int | None:
    return 0 if fighters.own_activation(ctx, action.actor) is ctx.rules_state.activation else None


@declare.action(words.CONSOLIDATES, citations.CONSOLIDATE, _consolidation_cost, words.STANDING)
def consolidate(ctx: Context, action: Declared) -> None:
    name, rule, combat = action.actor or "", citations.CONSOLIDATE, ctx.rules_state.combat
    if not combat or combat.attacker != name:
        ctx.fault(rule, f"{name} had not just made a Fight action.")
    elif not can(ctx, name, Skill.HIT_AND_RUN):
        fighters.require(ctx, name, words.UNENGAGED, rule, "and so cannot consolidate")
    ctx.rules_state.combat = None
    movement.move(ctx, action)
