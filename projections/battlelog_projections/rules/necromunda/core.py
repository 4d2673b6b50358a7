"""Basics that every rule uses: finding fighters, running ability hooks, and characteristic checks."""

from enum import Enum

from battlelog_projections.kernel import C, Modifier, Rule, TargetNumber, TestResult, Timing
from battlelog_schemas.events import Declared
from . import timings as when, vocabulary
from .capabilities import Can
from .fighters import CONFERRED, Fighter
from .scenarios import special_rules
from .state import Context

_PURPOSES = {
    "I": vocabulary.INITIATIVE,
    "Ld": vocabulary.LEADERSHIP,
    "Cl": vocabulary.COOL,
    "Wil": vocabulary.WILLPOWER,
    "Int": vocabulary.INTELLIGENCE,
    "S": vocabulary.STRENGTH,
    "T": vocabulary.TOUGHNESS,
}


def fighter(ctx: Context, name: str | None) -> Fighter:
    return ctx.rules_state.fighters[name or ""]


def in_play(ctx: Context, name: str) -> bool:
    return ctx.state.models[name].status not in vocabulary.GONE


def friends(ctx: Context, of: Fighter) -> list[str]:
    models, crew = ctx.state.models, ctx.rules_state.crews[of.side]
    return [name for name in crew if name != of.name and models[name].status not in vocabulary.GONE]


def enemies(ctx: Context, of: Fighter) -> list[str]:
    models, crews = ctx.state.models, ctx.rules_state.crews
    return [
        name
        for side in crews
        if side != of.side
        for name in crews[side]
        if models[name].status not in vocabulary.GONE
    ]


def not_seriously_injured(ctx: Context, names: list[str]) -> list[str]:
    return [name for name in names if ctx.state.models[name].status != vocabulary.SERIOUSLY_INJURED]


def declared_count(ctx: Context, name: str) -> int | None:
    fact = ctx.fact(name)
    return min(max(int(fact.numbers[0]), 0), 20) if fact else None


def can(ctx: Context, who: Fighter, capability: Enum) -> int:
    own, conditions = who.abilities.can(capability), ctx.state.models[who.name].conditions
    return own + ctx.ruleset.abilities.named(CONFERRED, conditions).can(capability) if conditions else own


def surroundings(ctx: Context, who: Fighter) -> tuple[str, ...]:
    """Lists the names that may be terrain or weather: facts, and declared effects without modifiers."""
    names = [fact.name for fact in ctx.facts]
    for effect in ctx.state.effects:
        concerned = not effect.subjects or who.name in effect.subjects or who.side in effect.subjects
        if concerned and not any(effect.modifiers.values()):
            names.append(effect.name.lower())
    return tuple(dict.fromkeys(names))


def fire(ctx: Context, who: Fighter, timing: Timing[C], context: C) -> C:
    """Runs the hooks of a fighter's abilities, conditions and terrain, then those of witnesses."""
    if timing in who.abilities.hooks:
        who.abilities.fire(timing, context)
    if conditions := ctx.state.models[who.name].conditions:
        ctx.ruleset.abilities.named(CONFERRED, conditions).fire(timing, context)
    if (ctx.facts or ctx.state.effects) and timing in ctx.ruleset.abilities.timings_of("terrain"):
        ctx.ruleset.abilities.named(("terrain",), surroundings(ctx, who)).fire(timing, context)
    for bearer in ctx.rules_state.witnesses.get(timing, ()):
        if bearer is not who and (in_play(ctx, bearer.name) or bearer.abilities.can(Can.ACT_FROM_AFAR)):
            bearer.abilities.fire(when.witnessed(timing), when.Observed(bearer, context))
    return context


def fire_attacker(attack: when.Attack, timing: Timing[C], context: C) -> C:
    """Runs the weapon's hooks, then the attacker's. A hazard such as a fall has no attacker."""
    attack.weapon.abilities.fire(timing, context)
    return context if attack.hazard else fire(attack.ctx, attack.fighter, timing, context)


def fire_friends(ctx: Context, names: list[str], timing: Timing[when.Observed[C]], context: C) -> None:
    for name in names:
        bearer = ctx.rules_state.fighters[name]
        if timing in bearer.abilities.hooks:
            if isinstance(context, when.HookContext) and can(ctx, context.fighter, Can.SHUN_FRIENDS):
                return
            bearer.abilities.fire(timing, when.Observed(bearer, context))


def flag_unknown(ctx: Context, who: Fighter) -> None:
    """Makes any later fault in the step a query, if the fighter has an unknown ability."""
    if who.abilities.unknown:
        ctx.unknown_abilities(who.abilities.unknown)


def look_up(ctx: Context, who: Fighter, key: str) -> when.StatLookup:
    printed = when.StatLookup(ctx, who, key, who.base(key), ctx.effect_modifiers(key, who.name))
    return fire(ctx, who, when.STAT_LOOKUP, printed)


def value(ctx: Context, who: Fighter, key: str) -> int:
    """Movement, Strength, Attacks, or Toughness before Flesh Wounds."""
    found = look_up(ctx, who, key)
    return max(found.base + sum([by for _, by in found.modifiers]), 0)


def weapon_stat(attack: when.Attack, stat: str) -> int | None:
    """A cell of the attack's weapon. The wielder's Strength is looked up only if the cell depends on it."""
    if isinstance(attack.weapon.stats.get(stat), str):
        return attack.weapon.scaled(stat, value(attack.ctx, attack.fighter, "S"))
    return attack.weapon.number(stat)


def toughness(ctx: Context, who: Fighter) -> int:
    lost = 0 if can(ctx, who, Can.KEEP_TOUGHNESS) else ctx.count(who.name, vocabulary.FLESH_WOUND)
    return max(value(ctx, who, "T") - lost, 1)


def target_number(ctx: Context, who: Fighter, key: str, modifiers: list[Modifier]) -> TargetNumber:
    """The target number for a roll against a characteristic (p. 13)."""
    if key in ("S", "T"):
        base = toughness(ctx, who) if key == "T" else value(ctx, who, key)
        return TargetNumber(base, f"{key} {base}", tuple(modifiers), under=True)
    found = look_up(ctx, who, key)
    dice = 1 if key in ("WS", "BS", "I") else 2
    base = found.base or 6 * dice + 1
    label = f"{key} {base}+" if found.base else f"no {key}"
    return TargetNumber(base, label, (*found.modifiers, *modifiers), dice=dice)


def check(
    ctx: Context, who: Fighter, key: str, rule: Rule, *modifiers: Modifier, purpose: str | None = None
) -> TestResult:
    """A characteristic check, logged under the characteristic's own name unless `purpose` says otherwise."""
    flag_unknown(ctx, who)
    checking = when.Check(ctx, who, key, purpose or _PURPOSES[key], rule, list(modifiers))
    if ctx.scenario:
        rallying = isinstance(ctx.marker, Declared) and ctx.marker.verb == "rallies"
        checking.modifiers += special_rules.check_modifiers(ctx, who.side, key, rallying=rallying)
    others = friends(ctx, who)
    fire(ctx, who, when.CHECKING, checking)
    fire_friends(ctx, others, when.FRIEND_CHECKING, checking)
    if checking.result is None:
        tested = fighter(ctx, checking.stand_in or who.name)
        needed = target_number(ctx, tested, checking.key, checking.modifiers)
        checking.result = ctx.test(checking.purpose, rule, needed, who.name, reroll=checking.reroll)
    fire(ctx, who, when.CHECKED, checking)
    fire_friends(ctx, others, when.FRIEND_CHECKED, checking)
    return checking.result
