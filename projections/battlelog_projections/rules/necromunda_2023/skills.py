"""The skills that differ."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import Verb
from ..necromunda import close_combat, core, timings as when, turns, vocabulary
from ..necromunda.abilities import common, hooks
from ..necromunda.abilities.skills import brawn, cunning, ferocity, shooting
from ..necromunda.timings import ActionContext, Attack, Fight, Hit, Injury
from .declarations import Declarations

declare = Declarations()

TREAT = declare.roll("treat", also=("medicae", "treat wounds"))

_HEADBUTT = declare.amend("skill", "Headbutt")
declare.amend_action("headbutts", rule=_HEADBUTT.rule, cost="free")
_HURL = declare.amend("skill", "Hurl")
_HURL.written(f"{_HURL.notation}. It is free on the line after a charge that is `interrupted`")
_OVERSEER = declare.amend("skill", "Overseer")
_OVERSEER.written("`Vex orders Lyra at 5\": leadership 4+4`, then, if it is passed, Lyra's two actions")
_MEDICAE = declare.amend("skill", "Medicae", shooting.medicae).needs("")
_MEDICAE.written('`Vex treats Lyra at 1": treat 3 -> Lyra regains 1 wound`, or `Lyra flesh wound -1`')
_TRUE_GRIT = declare.amend(
    "skill", "True Grit", ferocity.roll_every_die, ferocity.discard_one, ferocity.roll_two_to_recover
)
_TRUE_GRIT.written("One `injury` die fewer. In place of a single die, two: `injury out flesh`")


@declare.amend("skill", "Backstab", cunning.backstab).at(when.ARMING)
def backstab_at_any_reach(attack: Attack, ability: AbilityInstance) -> None:
    if common.is_blade(attack.weapon):
        better = "Backstab (2)" if attack.weapon.abilities.has(ability.name) else "Backstab"
        attack.weapon = attack.weapon.changed(add=(better,), remove=(ability.name,))


@declare.amend("skill", "Crushing Blow", brawn.nominate_a_die).at(when.FIGHTING, late=True)
def crush_in_reactions_too(fight: Fight, ability: AbilityInstance) -> None:
    brawn.nominate_a_die(replace(fight, reaction=False), ability)


@declare.amend("skill", "Evade", cunning.evade).at(when.ATTACKED)
def evade_while_standing(attack: Attack, ability: AbilityInstance) -> None:
    if attack.ctx.status(attack.target or "") == vocabulary.ACTIVE:
        cunning.evade(attack, ability)


@_HURL.at(when.DECLARING)
def hurl_after_charging(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "hurls" and close_combat.CHARGE_INTERRUPTED.get(act.ctx, act.fighter.name):
        close_combat.CHARGE_INTERRUPTED.set(act.ctx, act.fighter.name, to=False)
        act.cost = "free"


@declare.amend("skill", "Iron Jaw", brawn.shrug_off_fists).at(when.STRUCK)
def shrug_off_blunt_blows(hit: Hit, _: AbilityInstance) -> None:
    if hit.attack.melee and not hit.ap and hit.ctx.setting(brawn.OTHER_JAW) != "on":
        hit.toughness_bonus += 2


@hooks.ability_action(declare, _MEDICAE, "treats", "basic", Verb(target="required", distance="at"))
def treat_wounds(act: ActionContext) -> None:
    ctx, rule = act.ctx, _MEDICAE.rule
    friend = common.chosen_target(act, rule, 1, friendly=True)
    if not ctx.test(TREAT, rule, TargetNumber(3, "to treat wounds"), act.fighter.name).passed:
        return
    wounds = ctx.wounds(friend.name)
    hurts = {
        "a Flesh Wound": ctx.count(friend.name, vocabulary.FLESH_WOUND),
        "a Wound": wounds < friend.base("W"),
    }
    mendable = [hurt for hurt, suffered in hurts.items() if suffered]
    if mendable and ctx.choose("what to treat", mendable) == "a Wound":
        ctx.set(state_paths.wounds(friend.name), wounds + 1, rule)
    else:
        common.shed_flesh_wound(ctx, friend, rule)


def order(act: ActionContext) -> None:
    friend = common.chosen_target(act, _OVERSEER.rule, 6, friendly=True)
    if core.check(act.ctx, act.fighter, "Ld", _OVERSEER.rule).passed:
        turns.grant_activation(act.ctx, friend.name)


declare.amend_action("orders", rule=_OVERSEER.rule, carry_out=order)


@_TRUE_GRIT.at(when.FACING_INJURY)
def roll_one_fewer(injury: Injury, _: AbilityInstance) -> None:
    """A single die from a weapon of greater Damage fits both halves of the rule, so either is allowed."""
    damage = (injury.hit.damage if injury.hit else None) or 1
    single = injury.dice == 1 and (
        damage == 1 or injury.ctx.choose("roll two and discard one", (True, False))
    )
    injury.discards = single
    injury.dice = 1 if single else max(injury.dice - 1, 0)


@_TRUE_GRIT.at(when.INJURY_TAKEN)
def discard_one_of_two(injury: Injury, ability: AbilityInstance) -> None:
    if injury.discards and len(injury.results) == 1:
        ferocity.discard_one(injury, ability)
