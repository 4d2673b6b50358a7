"""A fighter's abilities, characteristics, checks and status as they stand."""

from battlelog_projections.kernel import Abilities, AbilityIndex, Modifier, Reroll, Rule, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.catalogue.necromunda_2026 import GANGS, gang_name
from battlelog_schemas.forces import Model
from . import citations, vocabulary as words
from .abilities import AURAS, OF_A_FIGHTER, Named, Skill, Special
from .state import Activation, Context


def abilities_of(index: AbilityIndex, model: Model) -> Abilities:
    gear = [item.name for item in model.gear if index.find(OF_A_FIGHTER, item.name)]
    given = [rule for item in model.gear if not item.weapon for rule in item.traits]
    return index.named(OF_A_FIGHTER, tuple(dict.fromkeys((*model.skills, *model.rules, *gear, *given))))


def can(ctx: Context, name: str, ability: Named) -> int:
    """Whether a fighter has an ability, or its X. An Injured fighter has no skills (p. 8)."""
    amount = ctx.rules_state.abilities[name].can(ability)
    return 0 if amount and isinstance(ability, Skill) and not ctx.wounds(name) else amount


def has_recorded(ctx: Context, name: str, ability: str) -> bool:
    """Whether a fighter has an ability that has no `Named` value, because it is not enforced in full."""
    return ctx.rules_state.abilities[name].has(ability)


def flag_unknown(ctx: Context, name: str) -> None:
    """Makes later faults into queries if the fighter has something that the rules do not follow."""
    abilities = ctx.rules_state.abilities
    auras = [each.name for n in crew(ctx, name) for each in abilities[n].instances if each.name in AURAS]
    insanity = [citations.INSANITY.name] * (words.INSANE in ctx.state.models[name].conditions)
    ctx.unknown_abilities([*ctx.state.profiles[name].unknown, *abilities[name].unknown, *auras, *insanity])


def crew(ctx: Context, member: str) -> list[str]:
    """Those on the battlefield of a side, or of a fighter's side."""
    side = ctx.state.side_of.get(member, member)
    present = (name for name, piece in ctx.state.models.items() if piece.status not in words.GONE)
    return [name for name in present if ctx.state.side_of[name] == side]


def are_enemies(ctx: Context, one: str, other: str) -> bool:
    return ctx.state.side_of[one] != ctx.state.side_of[other]


def hates(ctx: Context, name: str, enemy: str) -> bool:
    """Whether Hatred (X) may apply: it does not if X names some other fighter, side or type of gang."""
    if not can(ctx, name, Special.HATRED):
        return False
    state, side = ctx.state, ctx.state.side_of[enemy]
    gang = next(gang_name(each.gang or "") for each in state.opened.sides if each.name == side)

    def fits(hated: str) -> bool:
        if gang and (kind := gang_name(hated)):
            return kind in (gang, GANGS[gang].house)
        return hated in (enemy, side) or not (hated in state.models or hated in state.sides)

    return any(fits(each.argument) for each in ctx.rules_state.abilities[name].granting(Special.HATRED))


def own_activation(ctx: Context, name: str | None) -> Activation:
    """The fighter's activation if it is under way, and otherwise an empty one."""
    current = ctx.rules_state.activation
    return current if current and current.fighter == name else Activation(name or "")


def has_charged(ctx: Context, name: str) -> bool:
    return words.CHARGES in own_activation(ctx, name).done


def gear_figures(ctx: Context, name: str, label: str) -> list[int]:
    figures = (item.stats.get(label) for item in ctx.state.profiles[name].gear)
    return [figure for figure in figures if isinstance(figure, int)]


def stat(ctx: Context, name: str, label: str) -> int:
    """A characteristic, with what wargear, conditions and declared effects do to it."""
    printed = ctx.state.profiles[name].profile.get(label)
    better = sum(gear_figures(ctx, name, label)) + sum(by for _, by in ctx.effect_modifiers(label, name))
    if label in words.VOCABULARY.rolled_against:
        return (printed if isinstance(printed, int) else 7) - better
    if label == "M" and (mounted := gear_figures(ctx, name, "move")):
        printed = max(mounted)
    elif label == "T":
        better -= ctx.has(name, words.RAD_POISONED)
    elif label == "I":
        better -= ctx.has(name, words.CONCUSSED)
    elif label == "S":
        better += has_charged(ctx, name) and can(ctx, name, Special.FURIOUS_CHARGE)
    elif label == "A":
        better += bool(can(ctx, name, Special.FRENZY) or can(ctx, name, Skill.BERSERKER))
        better += can(ctx, name, Special.FERAL_WARRIORS) and not ctx.wounds(name)
    elif label in ("Ld", "Wil") and ctx.fact(words.CHOIR):
        better += can(ctx, name, Special.PSYCHOTERIC_CHOIR)
    return max((printed if isinstance(printed, int) else 0) + better, 1)


def needed(ctx: Context, name: str, label: str, *modifiers: Modifier) -> TargetNumber:
    """A check: equal to or under the characteristic, on 2D6 for Psychology and otherwise a D6 (p. 9)."""
    value, dice = stat(ctx, name, label), 2 if label in ("Ld", "Cl", "Wil", "Int") else 1
    return TargetNumber(value, f"{label} {value}", modifiers, under=True, dice=dice, coarse=True)


def check(
    ctx: Context, name: str, label: str, purpose: str, rule: Rule, *modifiers: Modifier, reroll: Reroll = None
) -> bool:
    return ctx.test(purpose, rule, needed(ctx, name, label, *modifiers), name, reroll=reroll).passed


def agility_test(ctx: Context, name: str, rule: Rule, *modifiers: Modifier) -> bool:
    nimble = has_recorded(ctx, name, "Nimble")
    bonus = ctx.unknown(rule, "the sources differ on Nimble", (0, 1), presume=True) if nimble else 0
    modifiers += (("wargear", sum(gear_figures(ctx, name, "agility"))), ("Nimble", bonus))
    target = TargetNumber(4, "Agility 4+", modifiers, always_fails=(1,), always_passes=(6,))
    return ctx.test(words.AGILITY, rule, target, name, reroll="ones" if nimble else None).passed


def require(ctx: Context, name: str, statuses: tuple[str, ...], rule: Rule, otherwise: str) -> bool:
    """Reports a fighter who has none of these statuses. `otherwise` ends the sentence that says so."""
    if (status := ctx.status(name)) not in statuses:
        state = f"has {status}" if status in (words.FLED, words.LEFT) else f"is {status}"
        ctx.fault(rule, f"{name} {state}, {otherwise}.", doubt=state_paths.status(name))
    return status in statuses


def set_status(ctx: Context, name: str, status: str, rule: Rule) -> None:
    """Changes a status. Any but Engaged takes the fighter out of its combats."""
    ctx.set(state_paths.status(name), status, rule)
    for other in ctx.state.models[name].contacts if status != words.ENGAGED else ():
        ctx.set(state_paths.contact(name, other), False, rule)
        if ctx.state.models[other].status == words.ENGAGED and not ctx.state.models[other].contacts:
            ctx.set(state_paths.status(other), words.ACTIVE, rule)


def engage(ctx: Context, one: str, other: str, rule: Rule) -> None:
    ctx.set(state_paths.contact(one, other), True, rule)
    for name in (one, other):
        set_status(ctx, name, words.ENGAGED, rule)


def suppress(ctx: Context, name: str, rule: Rule) -> None:
    if ctx.status(name) == words.ACTIVE:
        set_status(ctx, name, words.SUPPRESSED, rule)


def regain_wound(ctx: Context, name: str, rule: Rule) -> None:
    if ctx.wounds(name) < stat(ctx, name, "W"):
        ctx.set(state_paths.wounds(name), ctx.wounds(name) + 1, rule)
        ctx.set_condition(name, words.INJURED, rule, on=False)
        if ctx.status(name) == words.SERIOUSLY_INJURED:
            set_status(ctx, name, words.OUT_OF_ACTION if ctx.fact(words.ENEMY_NEAR) else words.ACTIVE, rule)


def named(ctx: Context, fact: str) -> list[str]:
    """The fighters that one of the step's facts names."""
    found = ctx.fact(fact)
    return [name for name in found.names if name in ctx.state.models] if found else []
