"""Small functions that abilities' hooks share: conditions, ranges, targets and pushes."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, Modifier, Rule, geometry
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import Point
from battlelog_schemas.events import CounterChanged, Declared
from battlelog_schemas.forces import Stat, WeaponProfile
from battlelog_schemas.vocabulary import ARRIVES, FactForm
from .. import (
    blasts,
    board,
    casualties,
    citations,
    close_combat,
    core,
    general_actions,
    targeting,
    timings as when,
    vocabulary,
)
from ..actions import is_attack as is_attack
from ..capabilities import Can, WeaponCan
from ..declarations import Declarations
from ..fighters import CONFERRED, Fighter, WieldedWeapon, wielded
from ..state import Context
from ..timings import ActionContext, HookContext, Movement

USED_THIS_ACTIVATION = Flag("activation")
USED_THIS_ROUND = Flag("round")
USED_THIS_GAME = Flag("game")
_ACTIVATION_ENDED = Flag("activation")

MOVING_VERBS = (
    "moves", "crawls", "charges", "takes cover", "runs for cover", "retreats", "consolidates", "carries",
    "crawls through ductway", "descends", "grapnels", "sweeps", "flocks",
)  # fmt: skip
RUN_AND_GUN = "run and gun"
REACTS = "reacts against"
_ENERGY_WEAPON = re.compile(r"\blas(?!h)|plasma|melta", re.IGNORECASE)
_OF_THE_FLESH = ("gunked", "insanity", "intoxicated", "webbed")
"""The conditions of p. 22 that a vehicle never gains (p. 116)."""


def set_condition(ctx: Context, name: str, condition: str, rule: Rule, *, on: bool = True) -> None:
    immune = on and condition in _OF_THE_FLESH and core.fighter(ctx, name).abilities.can(Can.DRIVE)
    if core.in_play(ctx, name) and not immune:
        ctx.set(state_paths.condition(name, condition), on, rule)


def ends_with_the_round(condition: Ability, word: str) -> None:
    @condition.at(when.END_PHASE)
    def lapse(event: HookContext, ability: AbilityInstance) -> None:
        set_condition(event.ctx, event.fighter.name, word, ability.rule, on=False)


def once_an_activation_ends(owner: Ability, hook: Callable[[HookContext, AbilityInstance], None]) -> None:
    """Runs a hook after the last action or, if actions went unused, without dice as the next step begins."""

    @owner.at(when.ACTIVATION_ENDED)
    def once(event: HookContext, ability: AbilityInstance) -> None:
        if _ACTIVATION_ENDED.use(event.ctx, ability.name):
            hook(event, ability)

    @owner.at(when.ACTED, late=True)
    def after_the_last_action(act: ActionContext, ability: AbilityInstance) -> None:
        if is_last(act):
            once(act, ability)


def taken(act: ActionContext) -> tuple[str, ...]:
    """The verbs of the fighter's own activation so far. From DECLARING's end on, they include this one."""
    activation = act.ctx.rules_state.activation
    return activation.taken if activation and not act.interrupts else ()


def starts_activation(act: ActionContext) -> bool:
    """Whether this is the activation's first action. Valid from BEGINNING on."""
    return len(taken(act)) == 1


def add_actions(ctx: Context, count: int) -> None:
    """Gives the current activation more actions, or fewer."""
    if activation := ctx.rules_state.activation:
        ctx.rules_state.activation = replace(activation, left=max(activation.left + count, 0))


def is_last(act: ActionContext) -> bool:
    activation = act.ctx.rules_state.activation
    spent = activation is not None and not activation.left and not act.interrupts
    return spent and not act.action.fact(close_combat.INTERRUPTED)


def is_move(act: ActionContext) -> bool:
    return act.action.verb in MOVING_VERBS or bool(act.action.fact(RUN_AND_GUN))


def is_incidental(act: ActionContext) -> bool:
    """Whether the line is one that no ban on actions forbids, such as a pass, a fall or an End phase roll."""
    verb = act.action.verb
    if verb in ("passes", ARRIVES) or act.ruleset.vocabulary.verbs[verb].role == "aftermath":
        return True
    return act.interrupts and not is_attack(act) and not is_move(act)


def is_targeted_shot(act: ActionContext) -> bool:
    """Whether the action is a shot that picks out its target, as a template does not."""
    return act.action.verb == "shoots" and not all(weapon.can(WeaponCan.TEMPLATE) for weapon in act.weapons)


def is_actor(ctx: Context, who: Fighter) -> bool:
    return isinstance(ctx.marker, Declared) and ctx.marker.actor == who.name


def is_active(ctx: Context, who: Fighter) -> bool:
    return ctx.status(who.name) == vocabulary.ACTIVE


def is_mounted(ctx: Context, who: Fighter) -> bool:
    return bool(core.can(ctx, who, Can.RIDE))


def is_blade(weapon: WieldedWeapon) -> bool:
    """Whether it is any Melee weapon, edged or not. Bare hands are not one."""
    return bool(weapon.can(WeaponCan.MELEE)) and weapon.name != "unarmed"


def is_energy_weapon(weapon: WieldedWeapon) -> bool:
    """Whether it is a las, plasma or melta weapon. Of a combi-weapon, only the half in use counts."""
    name = weapon.name
    if weapon.abilities.has("Combi") and "/" in name:
        first, _, second = name.rpartition("/")
        name = first if (weapon.use.profile or "") in first else second
    return weapon.abilities.has("Melta") or bool(_ENERGY_WEAPON.search(name))


def make_free(act: ActionContext) -> None:
    """Makes an action cost nothing and start no activation."""
    act.cost, act.interrupts = "free", True


def may_be_near(ctx: Context, one: Fighter, other: Fighter, inches: float, rule: Rule) -> bool:
    """Whether a claim to be in range can stand. Only positions can refute it."""
    near = board.within(ctx.state, one.name, other.name, inches + geometry.TOLERANCE)
    if near is None:
        ctx.unchecked(rule, citations.NEEDS_POSITIONS)
    return near is not False


def is_near(ctx: Context, one: Fighter, other: Fighter, inches: float, rule: Rule) -> bool:
    """Whether two fighters are in range. Without positions, either answer is allowed."""
    near = board.within(ctx.state, one.name, other.name, inches)
    return ctx.unknown(rule, citations.NEEDS_POSITIONS, (False, True), presume=True) if near is None else near


def in_sight(ctx: Context, one: str, other: str) -> bool:
    """Whether one fighter sees another. True unless positions put a wall between them."""
    start, end = ctx.state.models[one].position, ctx.state.models[other].position
    return not start or not end or board.sees(ctx.state, start, end)


def chosen_target(act: ActionContext, rule: Rule, inches: float | None, *, friendly: bool) -> Fighter:
    """The target of a skill's action, checked for its side and its distance."""
    ctx, who, target = act.ctx, act.fighter, core.fighter(act.ctx, act.action.target)
    if target is who or (target.side == who.side) != friendly:
        ctx.fault(rule, f"{target.name} is not {'a friend' if friendly else 'an enemy'} of {who.name}.")
    if inches is not None:
        gap = targeting.distance_to_target(act, rule)
        if gap is None:
            ctx.unchecked(rule, citations.NEEDS_POSITIONS)
        elif gap > inches + geometry.TOLERANCE:
            ctx.fault(rule, f'{target.name} was {gap:.3g}" away, not within {inches:g}".')
    return target


def engaged_target(act: ActionContext, rule: Rule) -> Fighter:
    """The target of an action, checked to be an enemy in base contact."""
    target = chosen_target(act, rule, None, friendly=False)
    if not close_combat.in_contact(act.ctx, act.fighter.name, target.name):
        act.ctx.fault(rule, f"{act.fighter.name} is not Engaged with {target.name}.")
    return target


def claimed_by(declare: Declarations, owner: Ability, fact: str, form: FactForm = "flag") -> str:
    """Declares a fact that announces an ability's use, and faults a fighter without the ability."""

    @declare.when_declared(declare.fact(fact, form))
    def require(act: ActionContext) -> None:
        conditions = act.ctx.state.models[act.fighter.name].conditions
        conferred = act.ruleset.abilities.named(CONFERRED, conditions)
        if not act.fighter.abilities.has(owner.name) and not conferred.has(owner.name):
            act.ctx.fault(owner.rule, f"{act.fighter.name} does not have {owner.name}.")

    return fact


def without(modifiers: list[Modifier], *names: str) -> list[Modifier]:
    return [modifier for modifier in modifiers if modifier[0] not in names]


def named_by(ctx: Context, fact: str) -> tuple[str, ...]:
    """The names that a fact on this line gives, as in `catching Holt and Dace`."""
    found = ctx.fact(fact)
    return found.names if found else ()


def pin(ctx: Context, name: str, rule: Rule) -> None:
    if ctx.status(name) in vocabulary.STANDING:
        casualties.set_status(ctx, name, vocabulary.PINNED, rule)


def shed_flesh_wound(ctx: Context, who: Fighter, rule: Rule) -> bool:
    had_one = ctx.count(who.name, vocabulary.FLESH_WOUND) > 0
    if had_one:
        ctx.apply(CounterChanged(who.name, vocabulary.FLESH_WOUND, -1), rule)
    return had_one


def push(ctx: Context, name: str, source: Point | None, inches: float, rule: Rule) -> None:
    """Moves a fighter straight away from a point, or towards it for negative inches."""
    ctx.move(name, abs(inches), rule, lambda: _pushed(ctx, name, source, inches))


def _pushed(ctx: Context, name: str, source: Point | None, inches: float) -> Point:
    start = ctx.state.models[name].position
    if inches >= 0 or not start or not source:
        return board.away(ctx.state, name, source, abs(inches))
    room = max(geometry.distance(start, source) - board.BASE - 1, 0)
    return geometry.travel(start, geometry.bearing(start, source), min(-inches, room), ctx.state.opened.board)


def move_at_random(ctx: Context, name: str, inches: float, rule: Rule) -> None:
    """Moves a fighter in a rolled direction. Without positions, nothing is rolled."""
    if start := ctx.state.models[name].position:
        angle = blasts.clock_direction(ctx, name, rule)
        ctx.move(name, inches, rule, lambda: geometry.travel(start, angle, inches, ctx.state.opened.board))


def move_up_to(act: ActionContext, inches: int, why: str, rule: Rule) -> None:
    """Makes the action's move, with `inches` in place of the fighter's Movement."""
    general_actions.travel(act, Movement(act.ctx, act.fighter, act.action.verb, inches, [why]), rule)


def improvised(ctx: Context, name: str, strength: Stat, ap: int, damage: int) -> WieldedWeapon:
    """Makes a weapon for an attack that comes from a skill."""
    profile = WeaponProfile("", {"strength": strength, "ap": ap, "damage": damage})
    return wielded(ctx.ruleset.abilities, name, name, profile)
