"""The Ferocity (p. 90) and Muscle (p. 93) skills."""

from battlelog_projections.kernel import AbilityInstance, Flag, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import D3, Verb
from ... import casualties, core, timings as when, vocabulary
from ...actions import end_activation
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Attack, Fight, HookContext, Injury, Movement, Pinning, Save
from .. import common, hooks

declare = Declarations()

_STRAINED = Flag("activation")

UNSTOPPABLE_ROLL, FLEX_ROLL = declare.roll("unstoppable"), declare.roll("flex", D3)
NAAARGH_ROLL = declare.roll("naaargh", also=("naaaargh", "naargh"))
TANKING = declare.condition("tanking")

TRUE_GRIT = declare.skill("True Grit", 90)
TRUE_GRIT.written("Write every die rolled: `injury out flesh`. One is discarded")
declare.skill("Iron Man", 93).grants(Can.KEEP_TOUGHNESS)
IMMOVABLE_STANCE = declare.skill("Immovable Stance", 93).grants(Can.TANK)
IMMOVABLE_STANCE.written("`Vex tanks -> Vex tanking`")
NAAARGH = declare.skill("Naaargh!", 93, "Naaaargh", "Naargh", "Naargah", "Naaargah").written(
    "`naaargh 3` on the activation's first line. After a failure that line is `Vex passes: naaargh 6`"
)
UNLEASH_THE_BEAST = declare.skill("Unleash the Beast", 93).grants(Can.FLEX)
UNLEASH_THE_BEAST.written(
    "`Vex flexes: strength Holt 5, flex Holt 2` (the D3), after which both are `active`"
)
_TANKING = declare.cited("condition", "Tanking", 93).grants(Can.STAND_FIRM).written("Follows `Vex tanks`")
_TANKING.at(when.PINNING)(hooks.stay_up)
NERVES_OF_STEEL = declare.skill("Nerves of Steel", 90).written("`cool Holt 4+4` in the shot's line")
UNSTOPPABLE = declare.skill("Unstoppable", 90).written("`Holt recovers: unstoppable 4, injury serious`")
BERSERKER = declare.skill("Berserker", 90)
_WALK_IT_OFF = declare.skill("Walk it Off", 93).written(
    "`toughness 3` on the second move's line, then `-> Vex regains 1 wound` or `Vex flesh wound -1`"
)
_FEARSOME = declare.skill("Fearsome", 90).written("The charger's `willpower 4+4`. A failure ends the line")


@BERSERKER.at(when.FIGHTING)
def berserker(fight: Fight, ability: AbilityInstance) -> None:
    if fight.charging:
        fight.bonuses[ability.name] = 1


@_FEARSOME.at(when.TARGETED)
def fearsome(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == "charges" and not core.check(act.ctx, act.fighter, "Wil", ability.rule).passed:
        act.stopped = True
        if not act.interrupts:
            end_activation(act.ctx)


@declare.skill("Impetuous", 90).written('`Vex consolidates 4"`').at(when.MOVING)
def impetuous(movement: Movement, ability: AbilityInstance) -> None:
    if movement.verb == "consolidates":
        movement.inches = 4
        movement.notes.append(ability.name)


@NERVES_OF_STEEL.at(when.PINNING)
def nerves_of_steel(pinning: Pinning, ability: AbilityInstance) -> None:
    ctx, who = pinning.ctx, pinning.fighter
    if ctx.optional_roll(vocabulary.COOL, who.name) and core.check(ctx, who, "Cl", ability.rule).passed:
        pinning.pinned &= ctx.choose("go Prone anyway", (False, True))


@TRUE_GRIT.at(when.FACING_INJURY)
def roll_every_die(injury: Injury, _: AbilityInstance) -> None:
    injury.discards = True


@TRUE_GRIT.at(when.INJURY_TAKEN)
def discard_one(injury: Injury, ability: AbilityInstance) -> None:
    ctx, name, results = injury.ctx, injury.fighter.name, injury.results
    if len(results) == 1 and ctx.optional_roll(vocabulary.INJURY, name):
        by = injury.hit.attacker.name if injury.hit else name
        results.append(ctx.face(vocabulary.INJURY, ability.rule, by, name, injury.reroll))
    if len(results) > 1:
        worst_first = sorted(dict.fromkeys(results), key=casualties.SEVERITY.__getitem__, reverse=True)
        results.remove(ctx.choose("the Injury die to discard", worst_first))


@TRUE_GRIT.at(when.RECOVERING, late=True)
def roll_two_to_recover(injury: Injury, _: AbilityInstance) -> None:
    """The book does not say whether a Recovery test is a roll for Injury, so either reading is accepted."""
    if injury.dice == 1 and injury.ctx.dice_left(vocabulary.INJURY) == 2:
        injury.dice = 2


@UNSTOPPABLE.at(when.RECOVERING)
def unstoppable(injury: Injury, ability: AbilityInstance) -> None:
    ctx, who = injury.ctx, injury.fighter
    if not ctx.optional_roll(UNSTOPPABLE_ROLL, who.name):
        return
    if ctx.test(UNSTOPPABLE_ROLL, ability.rule, TargetNumber(4, ability.name), who.name).passed:
        injury.dice += not common.shed_flesh_wound(ctx, who, ability.rule)


@declare.skill("Fists of Steel", 93).at(when.ARMING)
def fists_of_steel(attack: Attack, _: AbilityInstance) -> None:
    if attack.weapon.name == "unarmed":
        attack.weapon = attack.weapon.changed(strength="S+2", damage=2)


@declare.action("tanks", Verb(), IMMOVABLE_STANCE.rule, "double", vocabulary.STANDING, needs=Can.TANK)
def tank(act: ActionContext) -> None:
    common.set_condition(act.ctx, act.fighter.name, TANKING, IMMOVABLE_STANCE.rule)


@_TANKING.at(when.SAVING, late=True)
def brace(save: Save, ability: AbilityInstance) -> None:
    so_far = save.base - sum(by for _, by in save.modifiers)
    save.modifiers.append((ability.name, min(2, max(so_far - 2, 0))))


@_TANKING.at(when.ACTIVATED)
def relax(trigger: HookContext, ability: AbilityInstance) -> None:
    common.set_condition(trigger.ctx, trigger.fighter.name, TANKING, ability.rule, on=False)


@NAAARGH.at(when.BEGINNING)
def strain(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if not common.starts_activation(act) or not ctx.optional_roll(NAAARGH_ROLL, who.name, advisable=False):
        return
    _STRAINED.mark(ctx, who.name)
    if core.check(ctx, who, "T", ability.rule, purpose=NAAARGH_ROLL).passed:
        common.add_actions(ctx, 1)
    else:
        act.stopped = True
        end_activation(ctx)
        collapse(act, ability)


def collapse(trigger: HookContext, ability: AbilityInstance) -> None:
    """Pins a fighter who used Naaargh! An Engaged one stands again at once (p. 20), so may stay up."""
    ctx, name = trigger.ctx, trigger.fighter.name
    status = ctx.status(name) if _STRAINED.get(ctx, name) else None
    goes_down = status == vocabulary.ENGAGED and ctx.choose("Pinned while Engaged", (False, True))
    if status == vocabulary.ACTIVE or goes_down:
        casualties.set_status(ctx, name, vocabulary.PINNED, ability.rule)


common.once_an_activation_ends(NAAARGH, collapse)


@declare.action("flexes", Verb(), UNLEASH_THE_BEAST.rule, "simple", (vocabulary.ENGAGED,), needs=Can.FLEX)
def flex(act: ActionContext) -> None:
    ctx, who, rule = act.ctx, act.fighter, UNLEASH_THE_BEAST.rule
    model = ctx.state.models[who.name]
    named = ctx.who_rolls(vocabulary.STRENGTH, core.enemies(ctx, who) + core.friends(ctx, who))
    for name in dict.fromkeys([*model.contacts, *named]):
        other = core.fighter(ctx, name)
        if core.check(ctx, other, "S", rule).passed or core.can(ctx, other, Can.STAND_FIRM):
            continue
        casualties.disengage(ctx, who.name, name, rule)
        if model.position or ctx.optional_roll(FLEX_ROLL, name):
            common.push(ctx, name, model.position, ctx.number(FLEX_ROLL, rule, who.name, name), rule)


@_WALK_IT_OFF.at(when.ACTED)
def walk_it_off(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if common.taken(act)[-2:] != ("moves", "moves"):
        return
    ctx.resolve_uncertain(state_paths.wounds(who.name))
    wounds = ctx.state.models[who.name].wounds
    hurts = {"a Flesh Wound": ctx.count(who.name, vocabulary.FLESH_WOUND), "a Wound": wounds < who.base("W")}
    mendable = [hurt for hurt, suffered in hurts.items() if suffered]
    if not ctx.optional_roll(vocabulary.TOUGHNESS, who.name, advisable=bool(mendable)):
        return
    if core.check(ctx, who, "T", ability.rule).passed and mendable:
        if ctx.choose("what to walk off", mendable) == "a Wound":
            ctx.set(state_paths.wounds(who.name), wounds + 1, ability.rule)
        else:
            common.shed_flesh_wound(ctx, who, ability.rule)
