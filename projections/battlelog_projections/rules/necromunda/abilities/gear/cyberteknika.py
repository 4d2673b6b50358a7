"""House Van Saar's cyberteknika implants (pp. 243-245). Each tier includes the benefits of those below it."""

from battlelog_projections.kernel import Ability, AbilityInstance
from ... import timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import Attack, Hit, HookContext
from .. import common, hooks
from . import accessories, protection

declare = Declarations()


def _tiers(kind: str, page: int) -> list[Ability]:
    return [declare.gear(f"{kind} cyberteknika ({tier})", page) for tier in ("alpha", "gamma", "omega")]


def keep_hold(hit: Hit, _: AbilityInstance) -> None:
    hit.attack.weapon = hit.attack.weapon.changed(remove=("Disarm",))


def punch(attack: Attack, _: AbilityInstance) -> None:
    if attack.weapon.name == "unarmed":
        attack.weapon = attack.weapon.changed(damage=3)


def swing_harder(attack: Attack, _: AbilityInstance) -> None:
    if common.is_blade(attack.weapon) and str(attack.weapon.stats.get("strength")).startswith("S"):
        attack.strength_bonus += 2


def mend(trigger: HookContext, ability: AbilityInstance) -> None:
    ctx, who = trigger.ctx, trigger.fighter
    if ctx.state.models[who.name].counters.get(vocabulary.FLESH_WOUND):
        common.shed_flesh_wound(ctx, who, ability.rule)


_CRANIAL, _SINDEXTROUS = _tiers("cranial", 243), _tiers("sindextrous", 243)
_OCULAR, _TORSONIC, _VASCULAR = _tiers("ocular", 244), _tiers("torsonic", 244), _tiers("vascular", 245)
_ALPHA, _GAMMA, _OMEGA = range(3)

for tier in (_ALPHA, _GAMMA, _OMEGA):
    _CRANIAL[tier].grants(Can.KEEP_SANE)
    _SINDEXTROUS[tier].at(when.STRUCK)(keep_hold)
    _OCULAR[tier].grants(Can.SEE_IN_THE_DARK).at(when.TO_HIT)(accessories.see_through_cover)
    _TORSONIC[tier].at(when.ARMING)(punch)
    _VASCULAR[tier].grants(Can.BEAR_FLESH_WOUNDS)
for tier in (_GAMMA, _OMEGA):
    _SINDEXTROUS[tier].at(when.FIGHTING)(hooks.turn_freely)
    _OCULAR[tier].at(when.TO_HIT)(accessories.aim_better)
    _TORSONIC[tier].at(when.ARMING)(swing_harder)
    hooks.rerolls_checks(_VASCULAR[tier], "T").written("`toughness 6>2`")
_CRANIAL[_OMEGA].grants(Can.NEVER_BREAK)
_SINDEXTROUS[_OMEGA].grants(Can.FOIL_PARRIES)
_OCULAR[_OMEGA].at(when.CHECKING)(protection.squint)
_TORSONIC[_OMEGA].at(when.DECLARING)(accessories.suspend)
_VASCULAR[_OMEGA].written("`toughness 6>2`. A Flesh Wound goes as the `end phase` opens")
_VASCULAR[_OMEGA].at(when.END_PHASE)(mend)
