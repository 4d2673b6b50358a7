"""Lasting Injuries. Their table, the XP and the Advancements are in `campaign.toml`."""

from importlib.resources import files

from battlelog_projections.kernel import AbilityInstance, Note
from battlelog_schemas.vocabulary import D3, D66
from ..necromunda import core, post_battle, timings as when
from ..necromunda.campaign.tables import EDITION_TABLES, tables_of
from ..necromunda.capabilities import Can
from ..necromunda.post_battle import LASTING
from ..necromunda.state import Context
from ..necromunda.timings import Injury
from .declarations import Declarations

declare = Declarations()

_LEAST_ROLLS, _MOST_ROLLS = Note("game", 1), Note("game", 0)

declare.add(EDITION_TABLES, "2023", files(__package__) / "campaign.toml")
MULTIPLE = declare.roll(post_battle.MULTIPLE, D3)
declare.roll(post_battle.WEBBED)

_INJURIES = declare.core_rule("Lasting Injuries", "Resolve Hits")
_INJURIES.written("`Holt convalesces: lasting 44 23`; after a 54, `multiple 2` and as many more `lasting`")
_WEBBED = declare.core_rule("Webbed Casualties", "Conditions").written("`Holt convalesces: webbed 5`").rule


@_INJURIES.at(when.INJURY_TAKEN, late=True)
def count_the_dice(injury: Injury, _: AbilityInstance) -> None:
    """The dice of one Injury roll each count. Those of later hits, or of a discard, may."""
    ctx, name, outs = injury.ctx, injury.fighter.name, injury.results.count("out")
    if outs > 1 and not injury.discards and core.in_play(ctx, name):
        _LEAST_ROLLS.set(ctx, name, to=outs)
    if outs:
        _MOST_ROLLS.add(ctx, name, by=outs)


@_INJURIES.at(when.FACING_INJURY, late=True)
def count_automatic_results(injury: Injury, _: AbilityInstance) -> None:
    if injury.fatal:
        _MOST_ROLLS.add(injury.ctx, injury.fighter.name, by=injury.dice)


@declare.override(post_battle.roll_injuries)
def roll_injuries(ctx: Context, name: str) -> None:
    ctx.default_rule = _INJURIES.rule
    if ctx.has(name, post_battle.WEBBED):
        ctx.number(post_battle.WEBBED, _WEBBED, name)
        return
    least, most = _LEAST_ROLLS.get(ctx, name), _MOST_ROLLS.get(ctx, name)
    if ctx.state.detail not in ("every roll", "attacks"):
        most = ctx.dice_left(LASTING) or 0
    ctx.explain_roll_count(
        LASTING, _INJURIES.rule, lambda: "Each Out of Action die brings one Lasting Injury."
    )
    for done in range(max(least, most)):
        if done < least or ctx.optional_roll(LASTING, name, advisable=False):
            _roll(ctx, name)


def _roll(ctx: Context, name: str, barred: tuple[str, ...] = ()) -> None:
    """Any roll may be made again, since a territory or a doc can allow it."""
    rule, crew = _INJURIES.rule, bool(core.can(ctx, core.fighter(ctx, name), Can.DRIVE))
    result = tables_of(ctx.ruleset).injury(int(ctx.face(LASTING, rule, name, reroll=D66.faces)), crew=crew)
    if result.name in barred:
        ctx.explain_roll_count(
            LASTING, rule, lambda: f"Among Multiple Injuries, {result.name} is rolled again."
        )
        _roll(ctx, name, barred)
    elif result.gains_d3_xp:
        ctx.number(post_battle.LESSON, rule, name)
    elif result.more_except:
        for _ in range(ctx.number(MULTIPLE, rule, name)):
            _roll(ctx, name, result.more_except)
