"""The state that Inquisitor's rules keep, and a character's characteristics, weapons and tests."""

import math

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Modifier, Rule, RulesContext, RulesState
from battlelog_projections.kernel.target_numbers import TargetNumber, TestResult
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.forces import Model, Stat
from . import vocabulary

_BEST, _WORST = tuple(range(1, 6)), tuple(range(96, 101))


class Turn(Struct, frozen=True):
    """The turn that a character is taking.

    `actions_left` is None if the Action roll is not known. `plan` holds the declared verbs still to come. It
    has moved `yards`, plus up to `unmeasured` yards that the log does not give. `gait` is the verb of its
    last move, and `combined` that of an action which it has just combined with the move.
    """

    character: str
    actions_left: int | None
    plan: tuple[str, ...] | None = None
    yards: float = 0
    unmeasured: float = 0
    gait: str = ""
    combined: str = ""
    may_combine: bool = False
    must_pause: bool = False


class InquisitorState(RulesState):
    """Whose turn it is, and who has yet to act. All but the notes start afresh in each round."""

    fully_logged: bool = False
    """Whether every step of this round is in the log."""
    ended: bool = False
    turn: Turn | None = None
    acted: frozenset[str] = frozenset()
    endured: frozenset[str] = frozenset()
    delayed: dict[str, int] = {}
    """The Speed to which each character has delayed."""
    free_actions: frozenset[tuple[str, str]] = frozenset()
    """The character and the verb of each action granted out of turn. An empty verb allows any."""


Context = RulesContext[InquisitorState]


class Wielded(Struct, frozen=True):
    use: WeaponUse
    stats: dict[str, Stat]
    traits: tuple[str, ...] = ()

    def number(self, key: str) -> int:
        value = self.stats.get(key)
        return int(value) if isinstance(value, int | float) else 0


def nearest(value: float) -> int:
    """Fractions round to the nearest whole number, halves up."""
    return math.floor(value + 0.5)


def printed(model: Model, key: str) -> int:
    value = model.profile.get(key)
    return int(value) if isinstance(value, int | float) else 0


def speed(model: Model) -> int:
    return min(printed(model, "Speed") or nearest(printed(model, "I") / 20) + 1, 20)


def stat(ctx: Context, name: str, key: str) -> int:
    model = ctx.state.profiles[name]
    if key not in model.profile:
        ctx.unsupported(f"{name}'s {key}")
    return max(printed(model, key) + sum(by for _, by in ctx.effect_modifiers(key, name)), 0)


def add(ctx: Context, name: str, counter: str, by: int, rule: Rule) -> None:
    """Adds to a character's counter, which never falls below 0."""
    ctx.set(state_paths.counter(name, counter), max(ctx.count(name, counter) + by, 0), rule)


def is_gone(state: GameState, name: str) -> bool:
    return state.models[name].status in vocabulary.GONE


def combat_in_doubt(ctx: Context, name: str) -> bool:
    """Whether the log leaves it uncertain that a character is in close combat."""
    contacts = (state_paths.contact(name, other) for other in ctx.state.models if other != name)
    return any(map(ctx.in_doubt, (state_paths.condition(name, vocabulary.ARMS_LENGTH), *contacts)))


def percentile(
    base: int, label: str, *modifiers: Modifier, results: tuple[str, str] | None = None
) -> TargetNumber:
    """Builds a D100 target number.

    Give `results` for a roll to hit or to parry, on which 01-05 always succeeds and 96-100 always fails.
    """
    if results is None:
        return TargetNumber(base, label, modifiers, under=True)
    return TargetNumber(
        base, label, modifiers, under=True, always_fails=_WORST, always_passes=_BEST, words=results
    )


def check(ctx: Context, name: str, key: str, purpose: str, rule: Rule, *modifiers: Modifier) -> TestResult:
    """Rolls a D100 test against the characteristic `key`."""
    value = stat(ctx, name, key)
    target_number = percentile(value, f"{key} {value}", *modifiers)
    # Only a failed Initiative test is read for its number.
    return ctx.test(purpose, rule, replace(target_number, coarse=key != "I"), name)


def size_modifier(model: Model) -> Modifier:
    rules = [rule.lower() for rule in model.rules]
    return "target size", 30 * (("large" in rules) - ("small" in rules))


def report_unknowns(ctx: Context, name: str) -> None:
    """Reports a character's abilities as unknown, since the summary sheets describe none."""
    model = ctx.state.profiles[name]
    strange = [rule for rule in model.rules if rule.lower() not in ("small", "large", "stimm gland")]
    ctx.unknown_abilities((*model.unknown, *model.skills, *strange))


def carried(model: Model) -> list[Wielded]:
    return [
        Wielded(WeaponUse(key, profile.name or None), profile.stats, tuple(t.lower() for t in profile.traits))
        for key, weapon in model.weapons_by_key().items()
        for profile in weapon.profiles
    ]


def wielded(ctx: Context, action: Declared, rule: Rule) -> Wielded | None:
    """The weapon that an action names, if it names one."""
    if not action.weapons:
        return None
    use, name = action.weapons[0], action.actor or ""
    profiles = (w for w in carried(ctx.state.profiles[name]) if w.use.weapon == use.weapon)
    options = [w for w in profiles if use.profile in (None, w.use.profile)]
    if not options:
        ctx.fault(rule, f"{name} does not carry the {use.weapon}.")
        raise CannotFollow
    weapon = ctx.unknown(rule, "the log does not say which profile was used", options, presume=True)
    for trait in weapon.traits:
        if trait not in ("pistol", "basic", "heavy", "thrown"):
            ctx.unsupported(trait)
    return weapon
