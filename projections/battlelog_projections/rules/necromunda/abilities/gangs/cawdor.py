"""Cawdor's creeds and champions (pp. 263-270). Its Articles of Faith are in faith.py."""

from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.rules.necromunda import battle, citations, vocabulary
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities import common
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import Declarations
from battlelog_projections.rules.necromunda.timings import Check, Fight

declare = Declarations()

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
def keep_the_faith(check: Check, ability: AbilityInstance) -> None:
    concerned = (
        check.rule == citations.RALLY if ability.definition is PIOUS else check.purpose == vocabulary.NERVE
    )
    if concerned:
        check.reroll = check.reroll or "ones"


@_FERVOUR.at(when.FIGHTING)
def fanatical_fervour(fight: Fight, ability: AbilityInstance) -> None:
    ctx, who = fight.ctx, fight.fighter
    if not ctx.fact(FERVOUR):
        return
    if not fight.charging or not common.USED_THIS_GAME.use(ctx, ability.name, who.name):
        ctx.fault(ability.rule, f"{ability.name} is for one charge in a battle.")
    fight.bonuses[ability.name] = battle.value(ctx, who, "A")
    fight.modifiers.append((ability.name, -1))
