"""Goliath's combat chems (p. 127) and gene-smithing (pp. 132-135)."""

from battlelog_projections.kernel import AbilityInstance, Note, TargetNumber
from battlelog_schemas.vocabulary import D3
from ... import casualties, core, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Hit, Injury
from .. import common, conditions, hooks

declare = Declarations()

_EXTRA_ATTACKS = Note("round", 0)
_EXTRA_STRENGTH = Note("round", 0)

CHEMS = declare.roll("combat chem stash", D3, also=("combat chems",))
STIMM_IMPLANT = declare.roll("stimm implant")

declare.special_rule("The Tyrant's Own", 134, "Tyrant's Own").recorded_only(hooks.IN_THE_STATLINE)

declare.special_rule("Alpha's Lineage", 133).grants(Can.GROUP_ACTIVATION, amount=1)
declare.special_rule("Genetic Outsider", 134).grants(Can.GROUP_ACTIVATION, amount=-9)  # It leads nobody.
hooks.extra_recovery_die(declare.special_rule("Hyper Healing", 133))
hooks.lessens_damage(declare.special_rule("Scar Tissue", 135), least=1)

_STASH = declare.special_rule("Combat Chem Stash", 127).written(
    "`combat chems 2` (a D3) on the activation's first line"
)
hooks.adjusts_by_note(_STASH, _EXTRA_ATTACKS, "A")
_ADAPTIVE = hooks.rerolls_checks(declare.special_rule("Adaptive Biology", 133), "S", "T")
_ADAPTIVE.written("`toughness 6>2`; the attacker's `toxin 6>2`")
_OVERLAY = declare.special_rule("Data-Slug Overlay", 134).written(
    "`intelligence 4+4` on its first line of the battle"
)
_IMPLANT = declare.special_rule("Stimm Implant", 135).needs("implant")
_IMPLANT.written("`implant` on the first line. End phase: `Brak tests implant: stimm implant 4`")
hooks.adjusts_by_note(_IMPLANT, _EXTRA_STRENGTH, "S")
IMPLANT = common.claimed_by(declare, _IMPLANT, "implant")


@_STASH.at(when.BEGINNING)
def take_combat_chems(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    engaged = act.action.verb in ("charges", "fights")
    if common.starts_activation(act) and ctx.optional_roll(CHEMS, who.name, advisable=engaged):
        rolled = ctx.number(CHEMS, ability.rule, who.name)
        _EXTRA_ATTACKS.set(ctx, who.name, to=rolled if rolled > 1 else 1 - who.base("A"))


@declare.special_rule("Hardened Immune System", 132).at(when.STRUCK)
def hardened_immune_system(hit: Hit, _: AbilityInstance) -> None:
    if hooks.has_trait(hit, *hooks.POISONS):
        hit.poison_bonus -= 9  # Only a natural 6 then succeeds.


@_ADAPTIVE.at(when.STRUCK)
def adapt(hit: Hit, _: AbilityInstance) -> None:
    if hooks.has_trait(hit, *hooks.POISONS):
        hit.wound_reroll = "passed"


@_OVERLAY.at(when.BEGINNING)
def have_flashbacks(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if not common.starts_activation(act) or not common.USED_THIS_GAME.use(ctx, ability.name, who.name):
        return
    due = ctx.rules_state.ordered and ctx.state.round == 1
    rolled = due or ctx.optional_roll(vocabulary.INTELLIGENCE, who.name)
    if rolled and not core.check(ctx, who, "Int", ability.rule).passed:
        conditions.madden(ctx, who, ability.rule)


@declare.special_rule("Survivor", 135).written("`Brak recovers: injury out>flesh`").at(when.RECOVERING)
def survivor(injury: Injury, ability: AbilityInstance) -> None:
    injury.single_reroll = not injury.reroll
    injury.reroll = injury.ctx.choose(ability.name, (("out",), ("out", "serious", "flesh")))


@_IMPLANT.at(when.DECLARING)
def open_the_implant(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.fact(IMPLANT):
        _EXTRA_STRENGTH.set(act.ctx, act.fighter.name, to=2)
        hooks.owe_roll(act, ability)


@hooks.end_phase_roll(declare, _IMPLANT, "tests implant")
def pay_for_the_implant(act: ActionContext) -> None:
    target_number = TargetNumber(4, _IMPLANT.name, words=("a Flesh Wound", "no harm"))
    if act.ctx.test(STIMM_IMPLANT, _IMPLANT.rule, target_number, act.fighter.name).passed:
        casualties.flesh_wound(act.ctx, act.fighter, _IMPLANT.rule)
