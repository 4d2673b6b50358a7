"""Van Saar's cyberteknika (pp. 243-245). Each tier includes those below it."""

from battlelog_projections.kernel.abilities import Ability, AbilityInstance
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda import vocabulary
from battlelog_projections.rules.necromunda.abilities import common, patterns
from battlelog_projections.rules.necromunda.abilities.gear import accessories, protection
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import Declarations
from battlelog_projections.rules.necromunda.timings import Attack, Hit, HookContext

declare = Declarations()

_TIERS = ("alpha", "gamma", "omega")
_PAGES = {"cranial": 243, "sindextrous": 243, "ocular": 244, "torsonic": 244, "vascular": 245}
_IMPLANTS = {
    kind: [declare.gear(f"{kind} cyberteknika ({tier})", page) for tier in _TIERS]
    for kind, page in _PAGES.items()
}


def _from_tier(lowest: str, kind: str) -> list[Ability]:
    return _IMPLANTS[kind][_TIERS.index(lowest) :]


def keep_hold(hit: Hit, _: AbilityInstance) -> None:
    hit.attack.arms = hit.attack.arms.changed(remove=("Disarm",))


def punch(attack: Attack, _: AbilityInstance) -> None:
    if attack.arms.name == "unarmed":
        attack.arms = attack.arms.changed(damage=3)


def swing_harder(attack: Attack, _: AbilityInstance) -> None:
    if common.is_blade(attack.arms) and str(attack.arms.stats.get("strength")).startswith("S"):
        attack.strength_bonus += 2


def mend(moment: HookContext, ability: AbilityInstance) -> None:
    ctx, who = moment.ctx, moment.fighter
    if ctx.state.models[who.name].counters.get(vocabulary.FLESH_WOUND):
        common.shed_flesh_wound(ctx, who, ability.rule)


for implant in _from_tier("alpha", "cranial"):
    implant.grants(Can.KEEP_SANE)
for implant in _from_tier("omega", "cranial"):
    implant.grants(Can.NEVER_BREAK)
for implant in _from_tier("alpha", "sindextrous"):
    implant.at(when.STRUCK)(keep_hold)
for implant in _from_tier("gamma", "sindextrous"):
    implant.at(when.FIGHTING)(patterns.turn_freely)
for implant in _from_tier("omega", "sindextrous"):
    implant.grants(Can.FOIL_PARRIES)
for implant in _from_tier("alpha", "ocular"):
    implant.grants(Can.SEE_IN_THE_DARK).at(when.TO_HIT)(accessories.see_through_cover)
for implant in _from_tier("gamma", "ocular"):
    implant.at(when.TO_HIT)(accessories.aim_better)
for implant in _from_tier("omega", "ocular"):
    implant.at(when.CHECKING)(protection.squint)
for implant in _from_tier("alpha", "torsonic"):
    implant.at(when.ARMING)(punch)
for implant in _from_tier("gamma", "torsonic"):
    implant.at(when.ARMING)(swing_harder)
for implant in _from_tier("omega", "torsonic"):
    implant.at(when.DECLARING)(accessories.suspend)
for implant in _from_tier("alpha", "vascular"):
    implant.grants(Can.BEAR_FLESH_WOUNDS)
for implant in _from_tier("gamma", "vascular"):
    patterns.rerolls_checks(implant, "T").written("`toughness 6>2`")
for implant in _from_tier("omega", "vascular"):
    implant.written("`toughness 6>2`. A Flesh Wound goes as the `end phase` opens").at(when.END_PHASE)(mend)
