"""The Agility (p. 87) and Finesse (p. 92) skills."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, TargetNumber
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.vocabulary import Verb
from ... import close_combat, core, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Hit, Movement, StatLookup
from .. import common

declare = Declarations()

DODGE = declare.roll("dodge")
THROUGH_ENEMIES = declare.fact("through enemies")
_SWORDS = ("chainsword", "power sword", "stiletto sword")
_VIRTUOSO_BLADES = frozenset(map(key, (*_SWORDS, "fighting knife", "power knife", "stiletto knife")))

declare.skill("Catfall", 87).grants(Can.CATFALL).needs("the fall").written(
    '`Vex falls 8": wound 2, initiative 5` is a fall of 4", after which she stays Standing'
)
declare.skill("Clamber", 87).grants(Can.CLAMBER).needs("climbing").written('`Vex moves 5", climbing 3`')
declare.skill("Mighty Leap", 87).grants(Can.LEAP, amount=2).needs("leaping").written(
    '`Vex moves 7", leaping 2` has no roll, and the first 2" of the gap cost no Movement'
)
ACROBATIC = declare.skill("Acrobatic", 92).grants(Can.SLIP_PAST).needs(THROUGH_ENEMIES)
ACROBATIC.written("A move or a charge is `through enemies`, which is a mistake from anyone else")
HIT_AND_RUN = declare.skill("Hit and Run", 92).written("`Vex retreats`, on the line after her charge")
LIGHTNING_REFLEXES = declare.skill("Lightning Reflexes", 92).needs(close_combat.INTERRUPTED)
LIGHTNING_REFLEXES.written(
    '`Holt charges Vex at 5", interrupted: charge 2`, then `Vex retreats`, then if still Engaged `Holt'
    " fights Vex`"
)
SOMERSAULT = declare.skill("Somersault", 92).grants(Can.SOMERSAULT).written('`Vex somersaults 6"`')
_SPRING_UP = declare.skill("Spring Up", 87)
_SPRING_UP.written("`Vex stands up: initiative 4` as the first line; a pass makes it free")


@declare.skill("Dodge", 87).written("`dodge 6` after each `wound` that succeeds").at(when.WOUND_TAKEN)
def dodge(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    if hit.attack.hazard or hit.negated or not ctx.optional_roll(DODGE, name):
        return
    abilities = hit.target.abilities
    pouch = ("blind snake pouch", abilities.has("Dodge") and abilities.has("blind snake pouch"))
    if not ctx.test(DODGE, ability.rule, TargetNumber(6, ability.name, (pouch,)), name).passed:
        return
    if hit.attack.area:
        ctx.move(name, 2, ability.rule, may=True)
    hit.negated = not hit.attack.area or ctx.choose("dodge clear of the marker", (False, True))


@_SPRING_UP.at(when.DECLARING)
def spring_up(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    stands_first = act.action.verb == "stands up" and not common.taken(act)
    tries = stands_first and ctx.optional_roll(vocabulary.INITIATIVE, who.name)
    if tries and core.check(ctx, who, "I", ability.rule).passed:
        act.cost = "free"


@declare.skill("Sprint", 87).grants(Can.SPRINT).at(when.MOVING)
def sprint(movement: Movement, ability: AbilityInstance) -> None:
    ctx, activation = movement.ctx, movement.ctx.rules_state.activation
    if movement.verb != "moves" or not activation or not common.is_active(ctx, movement.fighter):
        return
    second = activation.taken[-2:] == ("moves", "moves") and activation.taken[-3:-2] != ("moves",)
    if second or ctx.rules_state.after_gap:
        movement.inches *= 2
        movement.notes.append(f"doubled by {ability.name}")


@declare.when_declared(THROUGH_ENEMIES)
def slip_past(act: ActionContext) -> None:
    if not core.can(act.ctx, act.fighter, Can.SLIP_PAST) or act.action.verb not in ("moves", "charges"):
        act.ctx.fault(ACROBATIC.rule, "Only an Acrobatic fighter's move or charge may pass through enemies.")


@declare.skill("Combat Focus", 92).at(when.STAT_LOOKUP)
def combat_focus(reading: StatLookup, ability: AbilityInstance) -> None:
    if reading.key in ("Wil", "Cl"):
        ctx, down = reading.ctx, (vocabulary.SERIOUSLY_INJURED, vocabulary.OUT_OF_ACTION)
        enemies = [name for name, who in ctx.rules_state.fighters.items() if who.side != reading.fighter.side]
        reading.modifiers.append((ability.name, sum(ctx.status(name) in down for name in enemies)))


@declare.skill("Combat Virtuoso", 92).written('`Vex fights Holt with chainsword at 3"`').at(when.DECLARING)
def combat_virtuoso(act: ActionContext, _: AbilityInstance) -> None:
    for index, weapon in enumerate(act.weapons):
        if key(weapon.name) in _VIRTUOSO_BLADES:
            reach = core.value(act.ctx, act.fighter, "S")
            act.weapons[index] = weapon.changed(add=("Versatile",), remove=("Versatile",), range_long=reach)
            if act.action.verb == "fights" and act.statuses == (vocabulary.ENGAGED,):
                act.statuses = vocabulary.STANDING


@HIT_AND_RUN.at(when.INTERRUPTING)
def run_after_hitting(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name, last = act.ctx, act.fighter.name, act.ctx.rules_state.melee
    activation = ctx.rules_state.activation
    charged = activation and activation.fighter == name and "charges" in activation.taken[-2:]
    contacts = ctx.state.models[name].contacts
    unanswered = last and last.attacker == name and set(contacts) <= set(last.may_react)
    runs = act.action.verb == "retreats" and charged and unanswered
    if runs and common.USED_THIS_ACTIVATION.use(ctx, ability.name):
        common.make_free(act)


@HIT_AND_RUN.at(when.ACTED)
def face_the_reactions(act: ActionContext, _: AbilityInstance) -> None:
    rules_state, contacts = act.ctx.rules_state, act.ctx.state.models[act.fighter.name].contacts
    if act.action.verb == "retreats" and act.interrupts and contacts and rules_state.melee:
        rules_state.melee = replace(rules_state.melee, may_react=contacts)


@LIGHTNING_REFLEXES.at(when.INTERRUPTING)
def slip_away(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.fighter.name
    contacts = ctx.state.models[name].contacts
    charged = any(close_combat.CHARGE_INTERRUPTED.get(ctx, other) for other in contacts)
    if act.action.verb == "retreats" and charged and common.USED_THIS_ROUND.use(ctx, ability.name, name):
        common.make_free(act)


@declare.action("somersaults", Verb(distance="direct"), SOMERSAULT.rule, "basic", needs=Can.SOMERSAULT)
def somersault(act: ActionContext) -> None:
    common.move_up_to(act, 6, "a Somersault", SOMERSAULT.rule)
