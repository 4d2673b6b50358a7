"""The actions that are not attacks (pp. 30-32)."""

from msgspec.structs import replace

from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_projections.kernel.needs import Rule
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.necromunda import battle, board, book, casualties, weapons, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, end_activation
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed
from battlelog_schemas.vocabulary import Verb

LONGEST_RUN = 12
NO_ONE_INCH_RULE = words.setting(
    "no one inch rule",
    "House rule, p. 33: any move into base contact Engages, but only a charge gives a Fight.",
)
QUICK_CRAWL = words.setting("quick crawl", "House rule, p. 32: a Pinned fighter's Crawl is a Basic action.")
_MOVEMENT = Verb(distance="direct")


def allowance(table: Battle, who: Fighter, verb: str, inches: float | None = None) -> when.Movement:
    """How far a fighter may go, starting from `inches` or else its Movement."""
    movement = battle.value(table, who, "M")
    start = when.Movement(table, who, verb, movement if inches is None else inches, [f'M {movement}"'])
    return battle.fire(table, who, when.MOVING, start)


def travel(deed: Deed, movement: when.Movement, rule: Rule) -> None:
    """Check the distance that the log gives, and move the model."""
    table, name, gone = deed.table, deed.fighter.name, deed.action.distance
    if deed.extra_inches:
        movement.inches -= deed.extra_inches
        movement.notes.append(f'{-deed.extra_inches:+g}" for the ground')
    if gone is not None and gone > movement.inches:
        limit = f'{movement.inches:g}" ({", ".join(movement.notes)})'
        table.fault(rule, f'{name} moved {gone:g}", and could move at most {limit}.')
    elif gone is None and table.state.models[name].position is None:
        table.unchecked(rule, "the log does not give the distance")
    table.move(name, movement.inches, rule)
    _keep_clear(deed)


def _keep_clear(deed: Deed) -> None:
    table, name = deed.table, deed.fighter.name
    if table.state.models[name].position is None or table.setting(NO_ONE_INCH_RULE) == "on":
        return
    if battle.can(table, deed.fighter, Can.PASS_CLOSE):
        return
    for enemy in battle.enemies(table, deed.fighter):
        too_near = board.within(table.state, name, enemy, 1 - TOLERANCE)
        if too_near and table.state.models[enemy].status != words.SERIOUSLY_INJURED:
            table.fault(book.ONE_INCH, f'Only a charge may bring {name} within 1" of {enemy}.')


def _halved(deed: Deed) -> when.Movement:
    table, who = deed.table, deed.fighter
    movement = allowance(table, who, deed.action.verb, casualties.half(battle.value(table, who, "M")))
    movement.notes.insert(1, "halved")
    return movement


def _free_if_just_broken(deed: Deed) -> None:
    owed = (casualties.RUN_OWED, deed.fighter.name)
    if deed.table.memory.noted(*owed):
        deed.table.memory.note("activation", *owed, value=0)
        deed.cost, deed.interrupts = "free", True


def _how_it_moves(deed: Deed) -> None:
    """ "Moves" is also how people write a crawl, and a Broken fighter's run."""
    if battle.has(deed.table, deed.fighter.name, words.BROKEN):
        deed.cost, deed.statuses = "double", words.ON_THE_TABLE
        _free_if_just_broken(deed)
    elif battle.status(deed.table, deed.fighter.name) in words.PRONE:
        _how_it_crawls(deed)


def _how_it_crawls(deed: Deed) -> None:
    quick = (
        deed.table.setting(QUICK_CRAWL) == "on"
        and battle.status(deed.table, deed.fighter.name) == words.PINNED
    )
    deed.cost, deed.statuses = "basic" if quick else "double", words.PRONE


@action("moves", _MOVEMENT, book.MOVE, "simple", prepare=_how_it_moves, when_broken=True)
def move(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    if battle.has(table, who.name, words.BROKEN):
        run_for_cover(deed)
    elif battle.status(table, who.name) in words.PRONE:
        crawl(deed)
    else:
        travel(deed, allowance(table, who, "moves"), book.MOVE)


@action("crawls", _MOVEMENT, book.CRAWL, "double", words.PRONE, prepare=_how_it_crawls, when_broken=True)
def crawl(deed: Deed) -> None:
    movement = _halved(deed)
    movement.notes[1] = "halved for a crawl"
    travel(deed, movement, book.CRAWL)


@action(
    "runs for cover",
    _MOVEMENT,
    book.RUNNING_FOR_COVER,
    "double",
    words.ON_THE_TABLE,
    prepare=_free_if_just_broken,
    when_broken=True,
)
def run_for_cover(deed: Deed) -> None:
    table, who, gone = deed.table, deed.fighter, deed.action.distance
    if not battle.has(table, who.name, words.BROKEN):
        table.fault(book.RUNNING_FOR_COVER, f"{who.name} is not Broken.")
    threats = [(board.gap(table.state, who.name, name) or 0, name) for name in battle.enemies(table, who)]
    inches = casualties.run_for_cover(
        table, who, table.state.models[min(threats)[1]].position if threats else None
    )
    if inches is None:
        table.unchecked(book.RUNNING_FOR_COVER, "its dice were not logged")
    most = LONGEST_RUN if inches is None else inches
    if gone is not None and gone > most:
        table.fault(book.RUNNING_FOR_COVER, f'{who.name} fled {gone:g}", and could flee at most {most:g}".')


@action("takes cover", _MOVEMENT, book.TAKE_COVER, "basic")
def take_cover(deed: Deed) -> None:
    if deed.action.distance is None:
        deed.table.move(deed.fighter.name, _halved(deed).inches, book.TAKE_COVER, may=True)
    else:
        travel(deed, _halved(deed), book.TAKE_COVER)
    casualties.set_status(deed.table, deed.fighter.name, words.PINNED, book.TAKE_COVER)


@action("stands up", Verb(), book.STAND_UP, "basic", (words.PINNED,), also=("stands",))
def stand_up(deed: Deed) -> None:
    if deed.table.state.models[deed.fighter.name].status in words.PRONE:
        casualties.set_status(deed.table, deed.fighter.name, words.ACTIVE, book.STAND_UP)


@action("aims", Verb(), book.AIM, "basic")
def aim(deed: Deed) -> None:
    memory = deed.table.memory
    if memory.activation:
        memory.activation = replace(memory.activation, aim=1)


@action("passes", Verb(), book.ACTIVATION, "free", words.ON_THE_TABLE, when_broken=True)
def pass_turn(deed: Deed) -> None:
    end_activation(deed.table)


def _weapon_to_reload(deed: Deed) -> None:
    table, who, uses = deed.table, deed.fighter, deed.action.weapons
    carried = [
        arms for arms in who.every_arms() if not uses or uses[0].weapon in (arms.use.weapon, arms.name)
    ]
    if not carried:
        weapons.named(table, who, uses, lambda _: True, book.RELOAD)
        table.fault(book.RELOAD, f"{who.name} has no weapon to reload.")
        raise CannotFollow
    of_profile = [
        arms for arms in carried if uses and arms.use.profile == uses[0].profile and arms.can(Arm.AMMO_APART)
    ]
    deed.arms = [weapons.armed(Attack(table, who, arms)).arms for arms in of_profile or carried]


@action(
    "reloads",
    Verb(weapon="direct"),
    book.RELOAD,
    "simple",
    (words.ACTIVE, words.PINNED),
    prepare=_weapon_to_reload,
)
def reload(deed: Deed) -> None:
    weapons.reload(deed.table, deed.fighter, deed.arms)
