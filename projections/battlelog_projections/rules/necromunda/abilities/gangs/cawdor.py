"""House Cawdor's special rules (pp. 263-270), Faith dice and Threshold tests (pp. 278-279)."""

from collections.abc import Callable

from msgspec import Struct

from battlelog_projections.kernel import (
    Ability,
    AbilityInstance,
    CannotFollow,
    Flag,
    Reroll,
    Rule,
    Section,
    TargetNumber,
)
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import Verb
from ... import citations, core, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Check, Fight, HookContext
from .. import common, hooks

declare = Declarations()

_GATHERED_THIS_ROUND = Flag("round")
_EVER_GATHERED = Flag("game")
_THRESHOLD_REROLLED = Flag("game")

FAITH, THRESHOLD, SERMON = (declare.roll("faith"), declare.roll("threshold"), declare.roll("sermon"))
POOL = declare.counter("faith dice", "side")
_GATHERING = "`Tim gathers faith: faith 5 2 6 -> Ash faith dice +2`, once for the gang in the End phase"

FAITHFUL, FANATIC, DOOMED, REDEEMER = _PATHS = tuple(
    declare.special_rule(f"Path of the {name}", page).written(
        f"Listed among the leader's skills. {_GATHERING}"
    )
    for name, page in (("Faithful", 279), ("Fanatic", 280), ("Doomed", 281), ("Redeemer", 282))
)
_RULE = citations.cite("Faith dice", 278)
_IMPASSIONED = declare.cited("condition", "Impassioned", 278).written(
    "`Tim beseeches -> Tim impassioned`: three `faith` dice"
)
declare.condition("impassioned")
_FOCUS = declare.special_rule("Focus of Faith", 285).written("One more `faith` die")
_ROARING = declare.special_rule("Roaring Faith", 287).written("Three `faith` dice")
_SERMON = declare.special_rule("Sermon", 287).written(
    "`Tim gives sermon: sermon 4 -> Ash faith dice +4`, before round 1"
)
Effect = Callable[[ActionContext], None]


class Article(Struct, frozen=True):
    path: Ability
    threshold: int
    condition: Ability
    passed: Effect | None
    failed: Effect | None


ARTICLES = Section[str, Article]("Article of Faith")


def article(
    declare: Declarations, path: Ability, name: str, page: int, threshold: int, hint: str = "", *,
    passed: Effect | None = None, failed: Effect | None = None,
    expires: Callable[[HookContext], None] | None = None,
) -> Ability:  # fmt: skip
    """Declares an Article of Faith: a condition that lasts until its invoker next activates."""
    word, condition = declare.fact(declare.condition(name.lower())), declare.cited("article", name, page)
    declare.add(ARTICLES, word, Article(path, threshold, condition, passed, failed))

    @condition.at(when.ACTIVATED)
    def expire(trigger: HookContext, _: AbilityInstance) -> None:
        hooks.set_marker(trigger.ctx, trigger.fighter.name, condition, on=False)
        if expires:
            expires(trigger)

    example = f"`Tim invokes, {word}: threshold 3 4` ({path.name}, {threshold}+)"
    return condition.written(f"{example}. {hint}".strip())


def _paths(ctx: Context, side: str) -> list[Ability]:
    crew = [ctx.rules_state.fighters[name] for name in ctx.rules_state.crews[side]]
    return [path for path in _PATHS if any(who.abilities.has(path.name) for who in crew)]


def _pool(ctx: Context, side: str) -> int:
    return ctx.state.sides[side].counters.get(POOL, 0)


def _set_pool(ctx: Context, side: str, dice: int) -> None:
    ctx.set(state_paths.counter(side, POOL, "side"), max(dice, 0), _RULE)


def _dice_for(ctx: Context, who: Fighter, path: Ability | None) -> int:
    status = ctx.status(who.name)
    if status in (vocabulary.SERIOUSLY_INJURED, *vocabulary.GONE):
        return path is REDEEMER and status not in (vocabulary.FLED, *vocabulary.ABSENT)
    if who.abilities.has(_ROARING.name):
        return 3
    if ctx.has(who.name, vocabulary.BROKEN):
        return 0
    senior = who.abilities.has("Gang Hierarchy (Leader)") or who.abilities.has("Gang Hierarchy (Champion)")
    favoured = (path is FAITHFUL and senior) or (path is FANATIC and status == vocabulary.ENGAGED)
    own = 3 if "impassioned" in ctx.state.models[who.name].conditions else 1
    return own + favoured + who.abilities.has(_FOCUS.name)


def _is_doomed(ctx: Context, crew: list[Fighter]) -> bool:
    leaderless = any(
        who.abilities.has("Gang Leader") and ctx.status(who.name) == vocabulary.OUT_OF_ACTION for who in crew
    )
    return leaderless or vocabulary.BOTTLED in ctx.state.sides[crew[0].side].conditions


@declare.action(
    "gathers faith", Verb(), _RULE, "free", vocabulary.IN_PLAY,
    prepare=common.make_free, needs=Can.PRAY, when_broken=True,
)  # fmt: skip
def gather(act: ActionContext) -> None:
    ctx, name, side, rules_state = act.ctx, act.fighter.name, act.fighter.side, act.ctx.rules_state
    if rules_state.ordered and (rules_state.stage != "end" or _GATHERED_THIS_ROUND.get(act.ctx, side)):
        ctx.fault(_RULE, "Faith dice are gathered in the End phase, once a round.")
    _GATHERED_THIS_ROUND.mark(act.ctx, side)
    _EVER_GATHERED.mark(act.ctx, side)
    paths: list[Ability | None] = [*_paths(ctx, side)] or [None, *_PATHS]
    path = ctx.unknown(_RULE, "the log does not give the gang's Path", paths, presume=True)
    crew = [rules_state.fighters[each] for each in rules_state.crews[side]]
    due, logged = sum(_dice_for(ctx, who, path) for who in crew), ctx.dice_left(FAITH)
    target_number = TargetNumber(4 if path is DOOMED and _is_doomed(ctx, crew) else 5, "a Faith die")
    gained = sum(ctx.test(FAITH, _RULE, target_number, name).passed for _ in range(min(due, logged or due)))
    _set_pool(ctx, side, min(_pool(ctx, side) + gained, 1 + len(core.friends(ctx, act.fighter))))


@declare.action("beseeches", Verb(), _IMPASSIONED.rule, "double", needs=Can.PRAY)
def beseech(act: ActionContext) -> None:
    hooks.set_marker(act.ctx, act.fighter.name, _IMPASSIONED)


@_IMPASSIONED.at(when.ROUND_STARTED)
def end_impassioned(trigger: HookContext, _: AbilityInstance) -> None:
    hooks.set_marker(trigger.ctx, trigger.fighter.name, _IMPASSIONED, on=False)


@hooks.free_action(declare, _SERMON, "gives sermon", Verb())
def give_sermon(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    if not common.USED_THIS_GAME.use(ctx, _SERMON.name, who.name):
        ctx.fault(_SERMON.rule, "The sermon is given once, before the battle.")
    _set_pool(ctx, who.side, _pool(ctx, who.side) + ctx.number(SERMON, _SERMON.rule, who.name))


def _threshold_test(act: ActionContext, rule: Rule) -> int:
    """Rolls the committed Faith dice, removes them from the pool and returns their total."""
    ctx, who = act.ctx, act.fighter
    righteous = who.abilities.has("Righteous Warrior") and not _THRESHOLD_REROLLED.get(ctx, who.name)
    pool, target_number = _pool(ctx, who.side), TargetNumber(1, "a Faith die")
    count = ctx.dice_left(THRESHOLD) or ctx.choose("Faith dice to commit", range(1, max(pool, 1) + 1))
    pool_is_known = ctx.rules_state.ordered and (_EVER_GATHERED.get(ctx, who.side) or ctx.state.round < 2)
    if count > pool and pool_is_known:
        ctx.fault(rule, f"{who.name} committed {count} Faith dice, and the pool held {pool}.")
    elif count > pool:
        ctx.unchecked(_RULE, "the log does not show how they were gathered")
    reroll: Reroll = "either" if righteous else None
    rolls = [ctx.test(THRESHOLD, rule, target_number, who.name, reroll=reroll) for _ in range(count)]
    if again := sum(rolled.replaced is not None for rolled in rolls):
        _THRESHOLD_REROLLED.mark(ctx, who.name)
        if again < count:
            ctx.fault(rule, "A Righteous Warrior re-rolls all the Faith dice or none.")
    _set_pool(ctx, who.side, pool - count)
    return sum(rolled.natural for rolled in rolls)


def _interrupt_for_mercy(act: ActionContext) -> None:
    """Lets Mercy be invoked in the enemy's activation, in answer to a coup de grace."""
    act.interrupts = bool(act.action.fact("mercy"))


@declare.action(
    "invokes", Verb(target="optional", distance="at"), citations.cite("Articles of Faith", 279), "free",
    vocabulary.IN_PLAY, prepare=_interrupt_for_mercy, needs=Can.PRAY,
)  # fmt: skip
def invoke(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    articles = ctx.ruleset[ARTICLES]
    chosen = next((articles[fact.name] for fact in act.action.facts if fact.name in articles), None)
    if chosen is None:
        ctx.unsupported("An Article that the line does not name")
        raise CannotFollow
    rule, paths = chosen.condition.rule, _paths(ctx, who.side)
    if len(common.taken(act)) > 1:
        ctx.fault(rule, "An Article is invoked at the start of an activation.")
    if paths and chosen.path not in paths:
        ctx.fault(rule, f"{rule.name} belongs to the {chosen.path.name}, which the gang does not follow.")
    passed = _threshold_test(act, rule) >= chosen.threshold
    if passed:
        hooks.set_marker(ctx, who.name, chosen.condition)
    if effect := chosen.passed if passed else chosen.failed:
        effect(act)


PIOUS = declare.special_rule("Pious", 263).grants(Can.PRAY).written("`Tim rallies: cool 1+1>4+5`")
FANATICAL = declare.special_rule("Fanatical", 263).grants(Can.PRAY).written("`nerve Tim 1+1>4+5`")
declare.special_rule("The Path We Follow", 264).recorded_only(
    "the Path is chosen when the gang is founded, and listed among the leader's skills"
)
declare.special_rule("Righteous Warrior", 268).written("`threshold 1>4 2>3`: every die again, once a battle")
_FERVOUR = declare.special_rule("Fanatical Fervour", 270).needs("fervour")
_FERVOUR.written('`Tim charges Holt with axe at 6", fervour`')
FERVOUR = common.claimed_by(declare, _FERVOUR, "fervour")


@PIOUS.at(when.CHECKING)
@FANATICAL.at(when.CHECKING)
def reroll_ones(check: Check, ability: AbilityInstance) -> None:
    rallying, nerve = check.rule == citations.RALLY, check.purpose == vocabulary.NERVE
    concerned = rallying if ability.definition is PIOUS else nerve
    if concerned:
        check.reroll = check.reroll or "ones"


@_FERVOUR.at(when.FIGHTING)
def fanatical_fervour(fight: Fight, ability: AbilityInstance) -> None:
    ctx, who = fight.ctx, fight.fighter
    if not ctx.fact(FERVOUR):
        return
    if not fight.charging or not common.USED_THIS_GAME.use(ctx, ability.name, who.name):
        ctx.fault(ability.rule, f"{ability.name} is for one charge in a battle.")
    fight.bonuses[ability.name] = core.value(ctx, who, "A")
    fight.modifiers.append((ability.name, -1))
