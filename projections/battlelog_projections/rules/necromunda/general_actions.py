"""The actions that are not attacks: moving, taking cover, standing up, aiming, reloading (pp. 30-32)."""

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Rule
from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_schemas.vocabulary import Verb
from . import board, casualties, citations, core, timings as when, vocabulary, weapons
from .actions import end_activation
from .capabilities import Can, WeaponCan
from .declarations import Declarations
from .fighters import Fighter
from .state import Context
from .timings import ActionContext, Attack

declare = Declarations()

LONGEST_RUN = 12
RUNNING = declare.fact("running", "flag", "double move")
NO_ONE_INCH_RULE = declare.setting(
    "no one inch rule",
    "House rule, p. 33: any move into base contact Engages, but only a charge gives a Fight.",
)
QUICK_CRAWL = declare.setting("quick crawl", "House rule, p. 32: a Pinned fighter's Crawl is a Basic action.")
_MOVEMENT, _RELOAD = Verb(distance="direct"), Verb(weapon="direct", roll=weapons.AMMO)
_MAY_RELOAD = (vocabulary.ACTIVE, vocabulary.PINNED)


def allowance(ctx: Context, who: Fighter, verb: str, inches: float | None = None) -> when.Movement:
    """How far a fighter may go, starting from `inches` or else its Movement."""
    movement = core.value(ctx, who, "M")
    start = when.Movement(ctx, who, verb, movement if inches is None else inches, [f'M {movement}"'])
    return core.fire(ctx, who, when.MOVING, start)


def travel(act: ActionContext, movement: when.Movement, rule: Rule) -> None:
    """Checks the distance that the log gives, and moves the model."""
    ctx, name, gone = act.ctx, act.fighter.name, act.action.distance
    if act.extra_inches:
        movement.inches -= act.extra_inches
        movement.notes.append(f'{-act.extra_inches:+g}" for the ground')
    if gone is not None and gone > movement.inches:
        limit = f'{movement.inches:g}" ({", ".join(movement.notes)})'
        ctx.fault(rule, f'{name} moved {gone:g}", and could move at most {limit}.')
    elif gone is None and ctx.state.models[name].position is None:
        ctx.unchecked(rule, citations.NEEDS_DISTANCE)
    if any(fact.numbers == (0,) for fact in act.action.facts):
        ctx.unchecked(rule, "the log does not say how much of the move the ground slowed")
    ctx.move(name, movement.inches, rule)
    _keep_clear(act)


def _keep_clear(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    if ctx.state.models[name].position is None or ctx.setting(NO_ONE_INCH_RULE) == "on":
        return
    if core.can(ctx, act.fighter, Can.PASS_CLOSE):
        return
    for enemy in core.not_seriously_injured(ctx, core.enemies(ctx, act.fighter)):
        if board.within(ctx.state, name, enemy, 1 - TOLERANCE):
            ctx.fault(citations.ONE_INCH, f'Only a charge may bring {name} within 1" of {enemy}.')


def _halved(act: ActionContext) -> when.Movement:
    ctx, who = act.ctx, act.fighter
    movement = allowance(ctx, who, act.action.verb, casualties.half(core.value(ctx, who, "M")))
    movement.notes.insert(1, "halved")
    return movement


def _free_if_just_broken(act: ActionContext) -> None:
    if casualties.RUN_OWED.get(act.ctx, act.fighter.name):
        casualties.RUN_OWED.set(act.ctx, act.fighter.name, to=False)
        act.cost, act.interrupts = "free", True


def _how_it_moves(act: ActionContext) -> None:
    """Treats "moves" as a run for cover if the fighter is Broken, or a crawl if Prone."""
    if act.ctx.has(act.fighter.name, vocabulary.BROKEN):
        act.cost, act.statuses = "double", vocabulary.IN_PLAY
        _free_if_just_broken(act)
    elif act.ctx.status(act.fighter.name) in vocabulary.PRONE:
        _how_it_crawls(act)
    elif _is_two_moves(act):
        act.cost = "double"


def _is_two_moves(act: ActionContext) -> bool:
    """Whether a line such as `Vex runs 10"` stands for both Move actions of an activation."""
    activation = act.ctx.rules_state.activation
    under_way = activation and activation.fighter == act.fighter.name and activation.taken
    if under_way or not any(fact.name in (RUNNING, "double") for fact in act.action.facts):
        return False
    return (act.action.distance or 0) > core.value(act.ctx, act.fighter, "M")


def _how_it_crawls(act: ActionContext) -> None:
    quick = act.ctx.setting(QUICK_CRAWL) == "on" and act.ctx.status(act.fighter.name) == vocabulary.PINNED
    act.cost, act.statuses = "basic" if quick else "double", vocabulary.PRONE


@declare.action(
    "moves", _MOVEMENT, citations.MOVE, "simple",
    also=("walks", "steps", "repositions", "sneaks"), prepare=_how_it_moves, when_broken=True,
)  # fmt: skip
def move(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    if ctx.has(who.name, vocabulary.BROKEN):
        run_for_cover(act)
    elif ctx.status(who.name) in vocabulary.PRONE:
        crawl(act)
    else:
        movement = allowance(ctx, who, "moves")
        if act.cost == "double":
            movement.inches *= 3 if core.can(ctx, who, Can.SPRINT) else 2
            movement.notes.append("two moves")
        travel(act, movement, citations.MOVE)


@declare.action(
    "crawls", _MOVEMENT, citations.CRAWL, "double", vocabulary.PRONE, prepare=_how_it_crawls, when_broken=True
)
def crawl(act: ActionContext) -> None:
    movement = _halved(act)
    movement.notes[1] = "halved for a crawl"
    travel(act, movement, citations.CRAWL)


@declare.action(
    "runs for cover",
    _MOVEMENT,
    citations.RUNNING_FOR_COVER,
    "double",
    vocabulary.IN_PLAY,
    also=("runs to cover", "flees to cover"),
    prepare=_free_if_just_broken,
    when_broken=True,
)
def run_for_cover(act: ActionContext) -> None:
    ctx, who, gone, rule = act.ctx, act.fighter, act.action.distance, citations.RUNNING_FOR_COVER
    if not ctx.has(who.name, vocabulary.BROKEN):
        ctx.fault(rule, f"{who.name} is not Broken.")
    threats = [(board.gap(ctx.state, who.name, name) or 0, name) for name in core.enemies(ctx, who)]
    danger = ctx.state.models[min(threats)[1]].position if threats else None
    inches = casualties.run_for_cover(ctx, who, danger)
    if inches is None:
        ctx.unchecked(rule, "its dice were not logged")
    most = LONGEST_RUN if inches is None else inches
    if gone is not None and gone > most:
        ctx.fault(rule, f'{who.name} fled {gone:g}", and could flee at most {most:g}".')


def _dives_while_broken(act: ActionContext) -> bool:
    """Whether a line such as `Holt dives for cover` is a Broken fighter's run for cover."""
    return bool(act.action.fact(RUNNING)) and act.ctx.has(act.fighter.name, vocabulary.BROKEN)


def _how_it_takes_cover(act: ActionContext) -> None:
    if _dives_while_broken(act):
        act.when_broken = True
        _how_it_moves(act)


@declare.action(
    "takes cover",
    _MOVEMENT,
    citations.TAKE_COVER,
    "basic",
    also=("goes prone", "drops prone", "ducks", "goes to ground", "hits the deck", "hits the dirt"),
    prepare=_how_it_takes_cover,
)
def take_cover(act: ActionContext) -> None:
    if _dives_while_broken(act):
        run_for_cover(act)
        return
    if act.action.distance is None:
        act.ctx.move(act.fighter.name, _halved(act).inches, citations.TAKE_COVER, may=True)
    else:
        travel(act, _halved(act), citations.TAKE_COVER)
    casualties.set_status(act.ctx, act.fighter.name, vocabulary.PINNED, citations.TAKE_COVER)


@declare.action(
    "stands up",
    Verb(roll=vocabulary.INITIATIVE),
    citations.STAND_UP,
    "basic",
    (vocabulary.PINNED,),
    also=(
        "stands",
        "gets up",
        "gets back up",
        "stands back up",
        "springs up",
        "jumps up",
        "rises",
        "gets to feet",
    ),
)
def stand_up(act: ActionContext) -> None:
    if act.ctx.state.models[act.fighter.name].status in vocabulary.PRONE:
        casualties.set_status(act.ctx, act.fighter.name, vocabulary.ACTIVE, citations.STAND_UP)


@declare.action("aims", Verb(), citations.AIM, "basic", also=("takes aim",))
def aim(act: ActionContext) -> None:
    rules_state = act.ctx.rules_state
    if rules_state.activation:
        rules_state.activation = replace(rules_state.activation, aim=1)


@declare.action(
    "passes", Verb(), citations.ACTIVATION, "free", vocabulary.IN_PLAY,
    also=("waits", "holds", "holds position", "does nothing", "stays put", "stays down"), when_broken=True,
)  # fmt: skip
def pass_turn(act: ActionContext) -> None:
    end_activation(act.ctx)


def _weapon_to_reload(act: ActionContext) -> None:
    ctx, who, uses = act.ctx, act.fighter, act.action.weapons
    carried = who.weapons_called(uses[0].weapon) if uses else who.all_weapons()
    if not carried:
        weapons.named(ctx, who, uses, lambda _: True, citations.RELOAD)
        ctx.fault(citations.RELOAD, f"{who.name} has no weapon to reload.")
        raise CannotFollow
    apart = [weapon for weapon in carried if weapon.can(WeaponCan.AMMO_APART)]
    of_profile = [weapon for weapon in apart if uses and weapon.use.profile == uses[0].profile]
    act.weapons = [weapons.armed(Attack(ctx, who, weapon)).weapon for weapon in of_profile or carried]


@declare.action("reloads", _RELOAD, citations.RELOAD, "simple", _MAY_RELOAD, prepare=_weapon_to_reload)
def reload(act: ActionContext) -> None:
    weapons.reload(act.ctx, act.fighter, act.weapons)
