"""Cawdor's Faith dice and Threshold tests (pp. 278-279). The Articles are in articles.py."""

from collections.abc import Callable

from msgspec import Struct

from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, book, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, special_rule, unit
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Deed, Moment
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_schemas.vocabulary import Verb

FAITH, THRESHOLD, SERMON = words.purpose("faith"), words.purpose("threshold"), words.purpose("sermon")
POOL = "faith dice"
words.VOCABULARY.counters[POOL] = "side"
_GATHERING = "`Tim gathers faith: faith 5 2 6 -> Ash faith dice +2`, once for the gang in the End phase"

FAITHFUL, FANATIC, DOOMED, REDEEMER = _PATHS = tuple(
    special_rule(f"Path of the {name}", page).written(f"Listed among the leader's skills. {_GATHERING}")
    for name, page in (("Faithful", 279), ("Fanatic", 280), ("Doomed", 281), ("Redeemer", 282))
)
_RULE = book.cite("Faith dice", 278)
_IMPASSIONED = unit("condition", "Impassioned", 278).written(
    "`Tim beseeches -> Tim impassioned`: three `faith` dice"
)
words.condition("impassioned")
_FOCUS = special_rule("Focus of Faith", 285).written("One more `faith` die")
_ROARING = special_rule("Roaring Faith", 287).written("Three `faith` dice")
_SERMON = special_rule("Sermon", 287).written(
    "`Tim gives sermon: sermon 4 -> Ash faith dice +4`, before round 1"
)
Effect = Callable[[Deed], None]


class Article(Struct, frozen=True):
    path: Unit
    threshold: int
    condition: Unit
    passed: Effect | None
    failed: Effect | None


_ARTICLES: dict[str, Article] = {}


def article(
    path: Unit, name: str, page: int, threshold: int, hint: str = "", *,
    passed: Effect | None = None, failed: Effect | None = None,
    expires: Callable[[Moment], None] | None = None,
) -> Unit:  # fmt: skip
    """An Article is a condition on the fighter who invoked it, until that fighter next activates."""
    word, condition = words.fact(words.condition(name.lower())), unit("article", name, page)
    _ARTICLES[word] = Article(path, threshold, condition, passed, failed)

    @condition.at(when.ACTIVATED)
    def expire(moment: Moment, _: Held) -> None:
        patterns.confer(moment.table, moment.fighter.name, condition, on=False)
        if expires:
            expires(moment)

    return condition.written(
        f"`Tim invokes, {word}: threshold 3 4` ({path.name}, {threshold}+). {hint}".strip()
    )


def _paths(table: Battle, side: str) -> list[Unit]:
    crew = [table.memory.fighters[name] for name in table.memory.crews[side]]
    return [path for path in _PATHS if any(who.effects.has(path.name) for who in crew)]


def _pool(table: Battle, side: str) -> int:
    return table.state.sides[side].counters.get(POOL, 0)


def _set_pool(table: Battle, side: str, dice: int) -> None:
    table.set(slots.counter(side, POOL, "side"), max(dice, 0), _RULE)


def _dice_for(table: Battle, who: Fighter, path: Unit | None) -> int:
    status = battle.status(table, who.name)
    if status in (words.SERIOUSLY_INJURED, *words.GONE):
        return path is REDEEMER and status != words.FLED
    if who.effects.has(_ROARING.name):
        return 3
    if battle.has(table, who.name, words.BROKEN):
        return 0
    senior = who.effects.has("Gang Hierarchy (Leader)") or who.effects.has("Gang Hierarchy (Champion)")
    favoured = (path is FAITHFUL and senior) or (path is FANATIC and status == words.ENGAGED)
    own = 3 if "impassioned" in table.state.models[who.name].conditions else 1
    return own + favoured + who.effects.has(_FOCUS.name)


def _is_doomed(table: Battle, crew: list[Fighter]) -> bool:
    leaderless = any(
        who.effects.has("Gang Leader") and battle.status(table, who.name) == words.OUT_OF_ACTION
        for who in crew
    )
    return leaderless or words.BOTTLED in table.state.sides[crew[0].side].conditions


@action(
    "gathers faith", Verb(), _RULE, "free", words.ON_THE_TABLE,
    prepare=common.make_free, needs=Can.PRAY, when_broken=True,
)  # fmt: skip
def gather(deed: Deed) -> None:
    table, name, side, memory = deed.table, deed.fighter.name, deed.fighter.side, deed.table.memory
    if memory.ordered and (memory.stage != "end" or memory.noted(FAITH, side)):
        table.fault(_RULE, "Faith dice are gathered in the End phase, once a round.")
    memory.note("round", FAITH, side)
    memory.note("game", POOL, side)
    paths: list[Unit | None] = [*_paths(table, side)] or [None, *_PATHS]
    path = table.unknown(_RULE, "the log does not give the gang's Path", paths, presume=True)
    crew = [memory.fighters[each] for each in memory.crews[side]]
    due, logged = sum(_dice_for(table, who, path) for who in crew), table.dice_left(FAITH)
    need = Need(4 if path is DOOMED and _is_doomed(table, crew) else 5, "a Faith die")
    gained = sum(table.test(FAITH, _RULE, need, name).passed for _ in range(min(due, logged or due)))
    _set_pool(table, side, min(_pool(table, side) + gained, 1 + len(battle.friends(table, deed.fighter))))


@action("beseeches", Verb(), _IMPASSIONED.rule, "double", needs=Can.PRAY)
def beseech(deed: Deed) -> None:
    patterns.confer(deed.table, deed.fighter.name, _IMPASSIONED)


@_IMPASSIONED.at(when.ROUND_STARTED)
def cool_off(moment: Moment, _: Held) -> None:
    patterns.confer(moment.table, moment.fighter.name, _IMPASSIONED, on=False)


@patterns.free_action(_SERMON, "gives sermon", Verb())
def give_sermon(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    if not common.use_up(table, "game", Held(_SERMON, ""), who.name):
        table.fault(_SERMON.rule, "The sermon is given once, before the battle.")
    _set_pool(table, who.side, _pool(table, who.side) + table.number(SERMON, _SERMON.rule, who.name))


def _threshold_test(deed: Deed, rule: Rule) -> int:
    """The total of the dice committed, which leave the pool."""
    table, who = deed.table, deed.fighter
    righteous = who.effects.has("Righteous Warrior") and not table.memory.noted(THRESHOLD, who.name)
    pool, need = _pool(table, who.side), Need(1, "a Faith die")
    count = table.dice_left(THRESHOLD) or table.choose("Faith dice to commit", range(1, max(pool, 1) + 1))
    if (
        count > pool
        and table.memory.ordered
        and (table.memory.noted(POOL, who.side) or table.state.round < 2)
    ):
        table.fault(rule, f"{who.name} committed {count} Faith dice, and the pool held {pool}.")
    elif count > pool:
        table.unchecked(_RULE, "the log does not show how they were gathered")
    rolls = [
        table.test(THRESHOLD, rule, need, who.name, reroll="either" if righteous else None)
        for _ in range(count)
    ]
    if again := sum(rolled.replaced is not None for rolled in rolls):
        table.memory.note("game", THRESHOLD, who.name)
        if again < count:
            table.fault(rule, "A Righteous Warrior re-rolls all the Faith dice or none.")
    _set_pool(table, who.side, pool - count)
    return sum(rolled.natural for rolled in rolls)


def _pick_the_moment(deed: Deed) -> None:
    """One Article answers a coup de grace, in the enemy's activation."""
    deed.interrupts = bool(deed.action.fact("mercy"))


@action(
    "invokes", Verb(target="optional", distance="at"), book.cite("Articles of Faith", 279), "free",
    words.ON_THE_TABLE, prepare=_pick_the_moment, needs=Can.PRAY,
)  # fmt: skip
def invoke(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    chosen = next((_ARTICLES[fact.name] for fact in deed.action.facts if fact.name in _ARTICLES), None)
    if chosen is None:
        table.unsupported("An Article that the line does not name")
        raise CannotFollow
    rule, paths = chosen.condition.rule, _paths(table, who.side)
    if len(common.taken(deed)) > 1:
        table.fault(rule, "An Article is invoked at the start of an activation.")
    if paths and chosen.path not in paths:
        table.fault(rule, f"{rule.name} belongs to the {chosen.path.name}, which the gang does not follow.")
    passed = _threshold_test(deed, rule) >= chosen.threshold
    if passed:
        patterns.confer(table, who.name, chosen.condition)
    if effect := chosen.passed if passed else chosen.failed:
        effect(deed)
