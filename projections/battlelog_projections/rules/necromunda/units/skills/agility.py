"""Agility (p. 87) and Finesse (p. 92)."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.necromunda import battle, close_combat, manoeuvres, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, when_declared
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, skill
from battlelog_projections.rules.necromunda.timings import Deed, Hit, Movement, Reading
from battlelog_projections.rules.necromunda.units import common
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.vocabulary import Verb

DODGE = words.purpose("dodge")
THROUGH_ENEMIES = words.fact("through enemies")
_VIRTUOSO_BLADES = frozenset(
    map(
        key,
        ("chainsword", "fighting knife", "power knife", "power sword", "stiletto knife", "stiletto sword"),
    )
)

skill("Catfall", 87).grants(Can.CATFALL).needs("the fall").written(
    '`Vex falls 8": wound 2, initiative 5` is a fall of 4", after which she stays Standing'
)
skill("Clamber", 87).grants(Can.CLAMBER).needs("climbing").written('`Vex moves 5", climbing 3`')
skill("Mighty Leap", 87).grants(Can.LEAP, amount=2).needs("leaping").written(
    '`Vex moves 7", leaping 2` has no roll, and the first 2" of the gap cost no Movement'
)
ACROBATIC = skill("Acrobatic", 92).grants(Can.SLIP_PAST).needs(THROUGH_ENEMIES)
ACROBATIC.written("A move or a charge is `through enemies`, which is a mistake from anyone else")
HIT_AND_RUN = skill("Hit and Run", 92).written("`Vex retreats`, on the line after her charge")
LIGHTNING_REFLEXES = (
    skill("Lightning Reflexes", 92)
    .needs(close_combat.INTERRUPTED)
    .written(
        '`Holt charges Vex at 5", interrupted: charge 2`, then `Vex retreats`, then if still'
        " Engaged `Holt fights Vex`"
    )
)
SOMERSAULT = skill("Somersault", 92).grants(Can.SOMERSAULT).written('`Vex somersaults 6"`')


@skill("Dodge", 87).written("`dodge 6` after each `wound` that succeeds").at(when.WOUND_TAKEN)
def dodge(hit: Hit, held: Held) -> None:
    table, name = hit.table, hit.target.name
    if hit.attack.hazard or not table.offered(DODGE, name):
        return
    if not table.test(DODGE, held.rule, Need(6, held.name), name).passed:
        return
    if hit.attack.area:
        table.move(name, 2, held.rule, may=True)
    hit.negated = not hit.attack.area or table.choose("dodge clear of the marker", (False, True))


@(
    skill("Spring Up", 87)
    .written("`Vex stands up: initiative 4` as the first line; a pass makes it free")
    .at(when.DECLARING)
)
def spring_up(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    tries = (
        deed.action.verb == "stands up"
        and not common.taken(deed)
        and table.offered(words.INITIATIVE, who.name)
    )
    if tries and battle.check(table, who, "I", held.rule).passed:
        deed.cost = "free"


@skill("Sprint", 87).at(when.MOVING)
def sprint(movement: Movement, held: Held) -> None:
    table, activation = movement.table, movement.table.memory.activation
    if movement.verb != "moves" or not activation or not common.is_active(table, movement.fighter):
        return
    second = activation.taken[-2:] == ("moves", "moves") and activation.taken[-3:-2] != ("moves",)
    if second or table.memory.after_gap:
        movement.inches *= 2
        movement.notes.append(f"doubled by {held.name}")


@when_declared(THROUGH_ENEMIES)
def slip_past(deed: Deed) -> None:
    if not battle.can(deed.table, deed.fighter, Can.SLIP_PAST) or deed.action.verb not in (
        "moves",
        "charges",
    ):
        deed.table.fault(
            ACROBATIC.rule, "Only an Acrobatic fighter's move or charge may pass through enemies."
        )


@skill("Combat Focus", 92).at(when.READING)
def combat_focus(reading: Reading, held: Held) -> None:
    if reading.key in ("Wil", "Cl"):
        table, down = reading.table, (words.SERIOUSLY_INJURED, words.OUT_OF_ACTION)
        enemies = [name for name, who in table.memory.fighters.items() if who.side != reading.fighter.side]
        reading.modifiers.append((held.name, sum(battle.status(table, name) in down for name in enemies)))


@skill("Combat Virtuoso", 92).written('`Vex fights Holt with chainsword at 3"`').at(when.DECLARING)
def combat_virtuoso(deed: Deed, _: Held) -> None:
    for index, arms in enumerate(deed.arms):
        if key(arms.name) in _VIRTUOSO_BLADES:
            reach = battle.value(deed.table, deed.fighter, "S")
            deed.arms[index] = arms.changed(add=("Versatile",), remove=("Versatile",), range_long=reach)
            if deed.action.verb == "fights" and deed.statuses == (words.ENGAGED,):
                deed.statuses = words.STANDING


@HIT_AND_RUN.at(when.INTERRUPTING)
def run_after_hitting(deed: Deed, held: Held) -> None:
    table, name, last = deed.table, deed.fighter.name, deed.table.memory.melee
    activation = table.memory.activation
    charged = activation and activation.fighter == name and "charges" in activation.taken[-2:]
    unanswered = (
        last and last.attacker == name and set(table.state.models[name].contacts) <= set(last.may_react)
    )
    if deed.action.verb == "retreats" and charged and unanswered and common.use_up(table, "activation", held):
        common.make_free(deed)


@HIT_AND_RUN.at(when.ACTED)
def face_the_reactions(deed: Deed, _: Held) -> None:
    memory, contacts = deed.table.memory, deed.table.state.models[deed.fighter.name].contacts
    if deed.action.verb == "retreats" and deed.interrupts and contacts and memory.melee:
        memory.melee = replace(memory.melee, may_react=contacts)


@LIGHTNING_REFLEXES.at(when.INTERRUPTING)
def slip_away(deed: Deed, held: Held) -> None:
    table, name = deed.table, deed.fighter.name
    charged = any(
        table.memory.noted(close_combat.INTERRUPTED, other) for other in table.state.models[name].contacts
    )
    if deed.action.verb == "retreats" and charged and common.use_up(table, "round", held, name):
        common.make_free(deed)


@action("somersaults", Verb(distance="direct"), SOMERSAULT.rule, "basic", needs=Can.SOMERSAULT)
def somersault(deed: Deed) -> None:
    manoeuvres.travel(
        deed, Movement(deed.table, deed.fighter, deed.action.verb, 6, ["a Somersault"]), SOMERSAULT.rule
    )
