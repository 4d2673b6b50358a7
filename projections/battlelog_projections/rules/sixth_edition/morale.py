"""Morale checks and their consequences, and pulling a unit together again."""

from battlelog_projections.kernel.needs import Modifier, Need, Rule
from battlelog_projections.replay import slots
from battlelog_projections.rules.sixth_edition import book, casualties, dice, locks, words
from battlelog_projections.rules.sixth_edition.actions import action
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, note, noted
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

_FEARLESS_AGAINST = {words.MORALE: 1, words.PINNING: 2, words.LEADERSHIP: 3}


def leadership_need(leadership: int, *modifiers: Modifier) -> Need:
    """A double 1 always passes, unless there is no Leadership at all."""
    heroism = (2,) if leadership else ()
    return Need(leadership, f"Ld {leadership}", modifiers, under=True, always_passes=heroism, dice=2)


def fearlessness(squad: Squad) -> int:
    return max(squad.can(Can.FEARLESS), 2 * all("Ld" not in trooper.stats for trooper in squad.models))


def is_immune(squad: Squad, purpose: str) -> bool:
    stunned = purpose != words.LEADERSHIP and squad.has(words.STUNNED)
    return stunned or fearlessness(squad) >= _FEARLESS_AGAINST[purpose]


def holds(squad: Squad, purpose: str, rule: Rule, *penalties: Modifier) -> bool:
    """Take a Morale check."""
    table = squad.table
    squad.admit_unknowns()
    if is_immune(squad, purpose):
        return True
    if purpose != words.LEADERSHIP and squad.can(Can.COLD_BLOODED) and not table.dice_left(purpose):
        return table.choose("cold-blooded", ("pass", "fail")) == "pass"
    leadership = 10 if purpose == words.PINNING and squad.can(Can.STEADY) else squad.of_leader("Ld")
    unmoved = squad.can(Can.STUBBORN) or squad.can(Can.FEARLESS)
    need = leadership_need(leadership, *(() if unmoved else penalties))
    return dice.test(table, purpose, rule, need, squad.name).passed


def shake(squad: Squad, rule: Rule) -> None:
    if not squad.has(words.BROKEN):
        squad.gain(words.SHAKEN, rule)


def rout(squad: Squad, rule: Rule) -> None:
    if fearlessness(squad):
        shake(squad, rule)
    else:
        squad.lose(words.SHAKEN, rule)
        squad.gain(words.BROKEN, rule)


def after_shooting(target: Squad, before: int, pinning_wounds: int) -> None:
    """`before` is how many models it had."""
    table, rule = target.table, book.PINNING
    if not target.alive or target.is_vehicle or target.foes:
        return
    # A broken unit has nothing more to lose by a Pinning test, so it may be left out.
    if pinning_wounds and (
        not target.has(words.BROKEN) or table.offered(words.PINNING, target.name, wise=False)
    ):
        penalty = ("unsaved wounds", -min(pinning_wounds, 3))
        if not holds(target, words.PINNING, rule, penalty):
            (rout if target.has(words.SHAKEN) else shake)(target, rule)
    lost, rule = before - len(target.alive), book.HEAVY_CASUALTIES
    if 4 * lost < before or target.has(words.BROKEN) or noted(table, "tested", target.name):
        return
    note(table, "tested", target.name)
    if noted(table, "result unknown", target.name) or not table.memory.turn.ordered:
        why = "the unit may have taken its one test of the turn unlogged"
        if table.unknown(rule, why, (False, True), presume=True):
            return
    if not holds(target, words.MORALE, rule):
        rout(target, rule)
        flee(target)


def flee(squad: Squad) -> None:
    """The Fall Back move of a unit that has just broken."""
    if squad.table.setting(words.FALLS_BACK) != "consolidation":
        _fall_back(squad)


def _fall_back(squad: Squad) -> None:
    table = squad.table
    note(table, "falls back", squad.name)
    inches = move_value(squad) + dice.number(table, words.FALL_BACK, book.FALL_BACK, squad.name)
    edge = table.marker.number(words.EDGE) if isinstance(table.marker, Declared) else None
    written_off = any(table.stated(slots.status(t.name)) == words.WITHDRAWN for t in squad.alive)
    if written_off if edge is None else edge <= inches:
        casualties.remove_all(squad, book.FALL_BACK, words.WITHDRAWN)


def move_value(squad: Squad) -> int:
    """That of its slowest model."""
    table, fleet = squad.table, not squad.can(Can.LUMBER)
    return min(
        trooper.move
        + 2 * bool(fleet and trooper.can(Can.FLEET))
        + sum(by for _, by in table.declared("M", trooper.name))
        for trooper in squad.models
    )


def must_fall_back(squad: Squad) -> bool:
    table = squad.table
    return (
        squad.shows(words.BROKEN)
        and table.setting(words.FALLS_BACK) != "on breaking"
        and not (noted(table, "falls back", squad.name) or squad.foes or fearlessness(squad))
    )


def _is_broken(squad: Squad) -> bool:
    return squad.shows(words.BROKEN)


def _broken_actor(table: Battle, declared: Declared, rule: Rule) -> Squad:
    squad = Squad(table, declared.actor)
    if not squad.has(words.BROKEN):
        table.fault(rule, f"{squad.name} is not broken.")
    return squad


@action(
    "falls back",
    Verb(facts=(words.EDGE,)),
    book.FALL_BACK,
    words.CONSOLIDATION,
    once=True,
    open_to=must_fall_back,
)
def falls_back(table: Battle, declared: Declared) -> None:
    _fall_back(_broken_actor(table, declared, book.FALL_BACK))


@action("leaves the table", Verb(role="flight"), book.FALL_BACK, own_turn=False, open_to=_is_broken)
def leaves_the_table(table: Battle, declared: Declared) -> None:
    casualties.remove_all(_broken_actor(table, declared, book.FALL_BACK), book.FALL_BACK, words.WITHDRAWN)


@action(
    "is surrounded by",
    Verb(target="required", distance="at", role="aftermath"),
    book.SURROUNDED,
    words.MOVEMENT,
    open_to=_is_broken,
)
def is_surrounded(table: Battle, declared: Declared) -> None:
    squad, enemy = _broken_actor(table, declared, book.SURROUNDED), Squad(table, declared.target)
    if enemy.foes or enemy.side == squad.side or (declared.distance or 0) > 12:
        table.fault(book.SURROUNDED, 'Only an enemy within 12" that is not locked in combat destroys it.')
    casualties.remove_all(squad, book.SURROUNDED)
    locks.release(table, lambda _: False)


def may_regroup(squad: Squad) -> bool:
    any_leader = squad.table.setting(words.LEADERS) == "characters"
    return (
        any_leader or squad.any_can(Can.CHARACTER) or bool(squad.can(Can.COLD_BLOODED) or fearlessness(squad))
    )


@action(
    "regroups",
    Verb(distance="at"),
    book.REGROUP,
    words.CONSOLIDATION,
    once=True,
    open_to=lambda squad: _is_broken(squad) and may_regroup(squad),
    also=("rallies",),
)
def regroups(table: Battle, declared: Declared) -> None:
    squad, rule = _broken_actor(table, declared, book.REGROUP), book.REGROUP
    squad.admit_unknowns()
    if not may_regroup(squad):
        table.fault(rule, f"{squad.name} has no character to regroup it.")
    if squad.foes or (declared.distance is not None and declared.distance <= 12):
        table.fault(rule, f'{squad.name} cannot regroup with an enemy within 12".')
    elif declared.distance is None:
        table.unchecked(rule, "the distance to the nearest enemy was not logged")
    if (
        fearlessness(squad)
        or dice.test(table, words.MORALE, rule, leadership_need(squad.of_leader("Ld")), squad.name).passed
    ):
        squad.lose(words.BROKEN, rule)


def injured(squad: Squad) -> list[Trooper]:
    """Its wounded models, the worst hurt first."""
    pieces = squad.table.state.models
    hurt = (trooper for trooper in squad.alive if pieces[trooper.name].wounds < trooper.stats.get("W", 0))
    return sorted(hurt, key=lambda trooper: pieces[trooper.name].wounds)


@action(
    "patches up",
    Verb(),
    book.PATCH_UP,
    words.CONSOLIDATION,
    once=True,
    open_to=lambda squad: injured(squad)[1:],
)
def patches_up(table: Battle, declared: Declared) -> None:
    """Each Wound taken from one model heals one on another."""
    squad, pieces = Squad(table, declared.actor), table.state.models
    if table.memory.dry:
        return
    if len(injured(squad)) < 2:
        squad.admit_doubtful_losses()
        table.fault(book.PATCH_UP, f"{squad.name} has fewer than two wounded models.")
    while len(hurt := injured(squad)) > 1:
        table.set(slots.wounds(hurt[-1].name), pieces[hurt[-1].name].wounds + 1, book.PATCH_UP)
        table.set(slots.wounds(hurt[0].name), pieces[hurt[0].name].wounds - 1, book.PATCH_UP)
        if not pieces[hurt[0].name].wounds:
            casualties.remove(table, hurt[0], book.PATCH_UP)
