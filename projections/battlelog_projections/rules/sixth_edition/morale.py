"""Morale checks and their consequences, and pulling a unit together again."""

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.target_numbers import Modifier, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.sixth_edition import casualties, citations, dice, locks, notes, vocabulary
from battlelog_projections.rules.sixth_edition.actions import Declarations
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.squads import Squad
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


_FEARLESS_AGAINST = {vocabulary.MORALE: 1, vocabulary.PINNING: 2, vocabulary.LEADERSHIP: 3}


def leadership_need(leadership: int, *modifiers: Modifier) -> TargetNumber:
    """A double 1 always passes, unless there is no Leadership at all."""
    heroism = (2,) if leadership else ()
    return TargetNumber(leadership, f"Ld {leadership}", modifiers, under=True, always_passes=heroism, dice=2)


def fearlessness(squad: Squad) -> int:
    return max(squad.can(Can.FEARLESS), 2 * all("Ld" not in trooper.stats for trooper in squad.models))


def is_immune(squad: Squad, purpose: str) -> bool:
    stunned = purpose != vocabulary.LEADERSHIP and squad.has(vocabulary.STUNNED)
    return stunned or fearlessness(squad) >= _FEARLESS_AGAINST[purpose]


def holds(squad: Squad, purpose: str, rule: Rule, *penalties: Modifier) -> bool:
    """Take a Morale check."""
    ctx = squad.ctx
    squad.admit_unknowns()
    if is_immune(squad, purpose):
        return True
    if purpose != vocabulary.LEADERSHIP and squad.can(Can.COLD_BLOODED) and not ctx.dice_left(purpose):
        return ctx.choose("cold-blooded", ("pass", "fail")) == "pass"
    leadership = 10 if purpose == vocabulary.PINNING and squad.can(Can.STEADY) else squad.of_leader("Ld")
    unmoved = squad.can(Can.STUBBORN) or squad.can(Can.FEARLESS)
    need = leadership_need(leadership, *(() if unmoved else penalties))
    return dice.test(ctx, purpose, rule, need, squad.name).passed


def shake(squad: Squad, rule: Rule) -> None:
    if not squad.has(vocabulary.BROKEN):
        squad.gain(vocabulary.SHAKEN, rule)


def rout(squad: Squad, rule: Rule) -> None:
    if fearlessness(squad):
        shake(squad, rule)
    else:
        squad.lose(vocabulary.SHAKEN, rule)
        squad.gain(vocabulary.BROKEN, rule)


def after_shooting(target: Squad, before: int, pinning_wounds: int) -> None:
    """`before` is how many models it had."""
    ctx, rule = target.ctx, citations.PINNING
    if not target.alive or target.is_vehicle or target.foes:
        return
    # A broken unit has nothing more to lose by a Pinning test, so it may be left out.
    if pinning_wounds and (
        not target.has(vocabulary.BROKEN) or ctx.offered(vocabulary.PINNING, target.name, wise=False)
    ):
        penalty = ("unsaved wounds", -min(pinning_wounds, 3))
        if not holds(target, vocabulary.PINNING, rule, penalty):
            (rout if target.has(vocabulary.SHAKEN) else shake)(target, rule)
    lost, rule = before - len(target.alive), citations.HEAVY_CASUALTIES
    if 4 * lost < before or target.has(vocabulary.BROKEN) or notes.CASUALTIES_TESTED.get(ctx, target.name):
        return
    notes.CASUALTIES_TESTED.mark(ctx, target.name)
    if notes.LOSSES_UNKNOWN.get(ctx, target.name) or not ctx.rules_state.fully_logged:
        why = "the unit may have taken its one test of the turn unlogged"
        if ctx.unknown(rule, why, (False, True), presume=True):
            return
    if not holds(target, vocabulary.MORALE, rule):
        rout(target, rule)
        flee(target)


def flee(squad: Squad) -> None:
    """The Fall Back move of a unit that has just broken."""
    if squad.ctx.setting(vocabulary.FALLS_BACK) != "consolidation":
        _fall_back(squad)


def _fall_back(squad: Squad) -> None:
    ctx = squad.ctx
    notes.ACTED.mark(ctx, "falls back", squad.name)
    inches = move_value(squad) + dice.number(ctx, vocabulary.FALL_BACK, citations.FALL_BACK, squad.name)
    edge = ctx.marker.number(vocabulary.EDGE) if isinstance(ctx.marker, Declared) else None
    written_off = any(ctx.stated(state_paths.status(t.name)) == vocabulary.WITHDRAWN for t in squad.alive)
    if written_off if edge is None else edge <= inches:
        casualties.remove_all(squad, citations.FALL_BACK, vocabulary.WITHDRAWN)


def move_value(squad: Squad) -> int:
    """That of its slowest model."""
    ctx, fleet = squad.ctx, not squad.can(Can.LUMBER)
    return min(
        trooper.move
        + 2 * bool(fleet and trooper.can(Can.FLEET))
        + sum(by for _, by in ctx.declared("M", trooper.name))
        for trooper in squad.models
    )


def must_fall_back(squad: Squad) -> bool:
    ctx = squad.ctx
    return (
        squad.shows(vocabulary.BROKEN)
        and ctx.setting(vocabulary.FALLS_BACK) != "on breaking"
        and not (notes.ACTED.get(ctx, "falls back", squad.name) or squad.foes or fearlessness(squad))
    )


def _is_broken(squad: Squad) -> bool:
    return squad.shows(vocabulary.BROKEN)


def _broken_actor(ctx: Context, declared: Declared, rule: Rule) -> Squad:
    squad = Squad(ctx, declared.actor)
    if not squad.has(vocabulary.BROKEN):
        ctx.fault(rule, f"{squad.name} is not broken.")
    return squad


@declare.action(
    "falls back",
    Verb(facts=(vocabulary.EDGE,)),
    citations.FALL_BACK,
    vocabulary.CONSOLIDATION,
    once=True,
    open_to=must_fall_back,
)
def falls_back(ctx: Context, declared: Declared) -> None:
    _fall_back(_broken_actor(ctx, declared, citations.FALL_BACK))


@declare.action(
    "leaves the table", Verb(role="flight"), citations.FALL_BACK, own_turn=False, open_to=_is_broken
)
def leaves_the_table(ctx: Context, declared: Declared) -> None:
    casualties.remove_all(
        _broken_actor(ctx, declared, citations.FALL_BACK), citations.FALL_BACK, vocabulary.WITHDRAWN
    )


@declare.action(
    "is surrounded by",
    Verb(target="required", distance="at", role="aftermath"),
    citations.SURROUNDED,
    vocabulary.MOVEMENT,
    open_to=_is_broken,
)
def is_surrounded(ctx: Context, declared: Declared) -> None:
    squad, enemy = _broken_actor(ctx, declared, citations.SURROUNDED), Squad(ctx, declared.target)
    if enemy.foes or enemy.side == squad.side or (declared.distance or 0) > 12:
        ctx.fault(citations.SURROUNDED, 'Only an enemy within 12" that is not locked in combat destroys it.')
    casualties.remove_all(squad, citations.SURROUNDED)
    locks.release(ctx, lambda _: False)


def may_regroup(squad: Squad) -> bool:
    any_leader = squad.ctx.setting(vocabulary.LEADERS) == "characters"
    return (
        any_leader or squad.any_can(Can.CHARACTER) or bool(squad.can(Can.COLD_BLOODED) or fearlessness(squad))
    )


@declare.action(
    "regroups",
    Verb(distance="at"),
    citations.REGROUP,
    vocabulary.CONSOLIDATION,
    once=True,
    open_to=lambda squad: _is_broken(squad) and may_regroup(squad),
    also=("rallies",),
)
def regroups(ctx: Context, declared: Declared) -> None:
    squad, rule = _broken_actor(ctx, declared, citations.REGROUP), citations.REGROUP
    squad.admit_unknowns()
    if not may_regroup(squad):
        ctx.fault(rule, f"{squad.name} has no character to regroup it.")
    if squad.foes or (declared.distance is not None and declared.distance <= 12):
        ctx.fault(rule, f'{squad.name} cannot regroup with an enemy within 12".')
    elif declared.distance is None:
        ctx.unchecked(rule, "the distance to the nearest enemy was not logged")
    if (
        fearlessness(squad)
        or dice.test(ctx, vocabulary.MORALE, rule, leadership_need(squad.of_leader("Ld")), squad.name).passed
    ):
        squad.lose(vocabulary.BROKEN, rule)


def injured(squad: Squad) -> list[Trooper]:
    """Its wounded models, the worst hurt first."""
    pieces = squad.ctx.state.models
    hurt = (trooper for trooper in squad.alive if pieces[trooper.name].wounds < trooper.stats.get("W", 0))
    return sorted(hurt, key=lambda trooper: pieces[trooper.name].wounds)


@declare.action(
    "patches up",
    Verb(),
    citations.PATCH_UP,
    vocabulary.CONSOLIDATION,
    once=True,
    open_to=lambda squad: injured(squad)[1:],
)
def patches_up(ctx: Context, declared: Declared) -> None:
    """Each Wound taken from one model heals one on another."""
    squad, pieces = Squad(ctx, declared.actor), ctx.state.models
    if ctx.rules_state.dry:
        return
    if len(injured(squad)) < 2:
        squad.admit_doubtful_losses()
        ctx.fault(citations.PATCH_UP, f"{squad.name} has fewer than two wounded models.")
    while len(hurt := injured(squad)) > 1:
        ctx.set(state_paths.wounds(hurt[-1].name), pieces[hurt[-1].name].wounds + 1, citations.PATCH_UP)
        ctx.set(state_paths.wounds(hurt[0].name), pieces[hurt[0].name].wounds - 1, citations.PATCH_UP)
        if not pieces[hurt[0].name].wounds:
            casualties.remove(ctx, hurt[0], citations.PATCH_UP)
