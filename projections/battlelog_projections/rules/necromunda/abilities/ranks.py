"""Special rules that come with a fighter's rank or type. Each cites the page where it is first printed."""

from battlelog_projections.kernel import AbilityInstance
from .. import timings as when
from ..capabilities import Can
from ..declarations import Declarations
from ..timings import Casualty
from . import hooks

declare = Declarations()

declare.special_rule("Group Activation", 29).grants(Can.GROUP_ACTIVATION)
declare.special_rule("Gang Hierarchy (Leader)", 123).grants(Can.STEADY_FRIENDS, amount=12)
declare.special_rule("Gang Hierarchy (Champion)", 125).grants(Can.STEADY_FRIENDS, amount=6)
for name in ("Gang Leader", "Gang Fighter", "Tools of the Trade", "Promotion", "Fast Learner", "Specialist"):
    declare.special_rule(name, 119).recorded_only(hooks.OUTSIDE_BATTLE)
for name, page in (
    ("Combat Ready", 138),
    ("Experimental Elixirs", 174),
    ("Last Rites", 174),
    ("Psyniscience", 175),
    ("Bare Knuckle Fighter", 211),
    ("Master of Cyberteknika", 235),
    ("Horrifying", 245),
    ("Devout Masses", 272),
    ("Outlaw", 287),
    ("Part of the Crew", 287),
    ("Purification Through Pain", 288),
    ("Law in the Badzones", 344),
    ("Badzone Fighter", 348),
    ("Conscript", 355),
    ("Runaway", 376),
    ("Limited Learning Capacity", 376),
    ("Lost and Damned", 406),
    ("Restraining the Spawn", 406),
    ("Warp Denizen", 409),
    ("Start as Specialist", 428),
    ("Avoiding Discovery", 448),
    ("Hard to Kill", None),
):
    declare.special_rule(name, page).recorded_only(hooks.OUTSIDE_BATTLE)
declare.special_rule("From the Shadows", 311).recorded_only("it acts at deployment, which is taken as logged")
declare.special_rule("Hostile Environment", 247).recorded_only(
    "it places traps at deployment, which is taken as logged"
)
declare.special_rule("Guard Exosuit", None).recorded_only(hooks.SENTRIES)


@(
    declare.special_rule("Hot-Headed", 129)
    .written("Only Prospects roll `nerve` when this fighter falls")
    .at(when.CAUSING_NERVE_CHECKS)
)
def hot_headed(casualty: Casualty, _: AbilityInstance) -> None:
    fighters = casualty.ctx.rules_state.fighters
    casualty.onlookers = [name for name in casualty.onlookers if hooks.is_rank(fighters[name], "Prospect")]
