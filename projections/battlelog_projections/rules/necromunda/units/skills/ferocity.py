"""Ferocity (p. 90) and Muscle (p. 93)."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import (
    battle,
    casualties,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, end_activation
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, alias, skill, unit
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Deed,
    Fight,
    Injury,
    Moment,
    Movement,
    Pinning,
    Save,
)
from battlelog_projections.rules.necromunda.units import common
from battlelog_schemas.vocabulary import D3, Verb

UNSTOPPABLE_ROLL, FLEX_ROLL = words.purpose("unstoppable"), words.purpose("flex", D3)
NAAARGH_ROLL = words.purpose("naaargh", also=("naaaargh", "naargh"))
TANKING = words.condition("tanking")

TRUE_GRIT = skill("True Grit", 90).written("Write every die rolled: `injury out flesh`. One is discarded")
skill("Iron Man", 93).grants(Can.KEEP_TOUGHNESS)
IMMOVABLE_STANCE = skill("Immovable Stance", 93).grants(Can.TANK).written("`Vex tanks -> Vex tanking`")
NAAARGH = skill("Naaargh!", 93).written(
    "`naaargh 3` on the activation's first line. After a failure that line is `Vex passes: naaargh 6`"
)
UNLEASH_THE_BEAST = skill("Unleash the Beast", 93).grants(Can.FLEX)
UNLEASH_THE_BEAST.written(
    "`Vex flexes: strength Holt 5, flex Holt 2` (the D3), after which both are `active`"
)
_TANKING = unit("condition", "Tanking", 93).grants(Can.STAND_FIRM).written("Follows `Vex tanks`")
alias(NAAARGH, "Naaaargh", "Naargh", "Naargah", "Naaargah")


@skill("Berserker", 90).at(when.FIGHTING)
def berserker(fight: Fight, held: Held) -> None:
    if fight.charging:
        fight.bonuses[held.name] = 1


@skill("Fearsome", 90).written("The charger's `willpower 4+4`. A failure ends the line").at(when.TARGETED)
def fearsome(deed: Deed, held: Held) -> None:
    if deed.action.verb == "charges" and not battle.check(deed.table, deed.fighter, "Wil", held.rule).passed:
        deed.stopped = True
        if not deed.interrupts:
            end_activation(deed.table)


@skill("Impetuous", 90).written('`Vex consolidates 4"`').at(when.MOVING)
def impetuous(movement: Movement, held: Held) -> None:
    if movement.verb == "consolidates":
        movement.inches = 4
        movement.notes.append(held.name)


@skill("Nerves of Steel", 90).written("`cool Holt 4+4` in the shot's line").at(when.PINNING)
def nerves_of_steel(pinning: Pinning, held: Held) -> None:
    table, who = pinning.table, pinning.fighter
    if table.offered(words.COOL, who.name) and battle.check(table, who, "Cl", held.rule).passed:
        pinning.pinned &= table.choose("go Prone anyway", (False, True))


@TRUE_GRIT.at(when.FACING_INJURY)
def roll_them_all(injury: Injury, _: Held) -> None:
    injury.discards = True


@TRUE_GRIT.at(when.INJURY_TAKEN)
def discard_one(injury: Injury, held: Held) -> None:
    table, name, results = injury.table, injury.fighter.name, injury.results
    if len(results) == 1 and table.offered(words.INJURY, name):
        by = injury.hit.attacker.name if injury.hit else name
        results.append(table.face(words.INJURY, held.rule, by, name, injury.reroll))
    if len(results) > 1:
        worst_first = sorted(dict.fromkeys(results), key=casualties.SEVERITY.__getitem__, reverse=True)
        results.remove(table.choose("the Injury die to discard", worst_first))


@skill("Unstoppable", 90).written("`Holt recovers: unstoppable 4, injury serious`").at(when.RECOVERING)
def unstoppable(injury: Injury, held: Held) -> None:
    table, who = injury.table, injury.fighter
    if not table.offered(UNSTOPPABLE_ROLL, who.name):
        return
    if table.test(UNSTOPPABLE_ROLL, held.rule, Need(4, held.name), who.name).passed:
        injury.dice += not common.shed_flesh_wound(table, who, held.rule)


@skill("Fists of Steel", 93).at(when.ARMING)
def fists_of_steel(attack: Attack, _: Held) -> None:
    if attack.arms.name == "unarmed":
        attack.arms = attack.arms.changed(strength="S+2", damage=2)


@action("tanks", Verb(), IMMOVABLE_STANCE.rule, "double", words.STANDING, needs=Can.TANK)
def tank(deed: Deed) -> None:
    common.set_condition(deed.table, deed.fighter.name, TANKING, IMMOVABLE_STANCE.rule)


@_TANKING.at(when.PINNING)
def stay_upright(pinning: Pinning, _: Held) -> None:
    pinning.pinned = False


@_TANKING.at(when.SAVING, late=True)
def brace(save: Save, held: Held) -> None:
    so_far = save.base - sum(by for _, by in save.modifiers)
    save.modifiers.append((held.name, min(2, max(so_far - 2, 0))))


@_TANKING.at(when.ACTIVATED)
def relax(moment: Moment, held: Held) -> None:
    common.set_condition(moment.table, moment.fighter.name, TANKING, held.rule, on=False)


@NAAARGH.at(when.BEGINNING)
def strain(deed: Deed, held: Held) -> None:
    table, who, activation = deed.table, deed.fighter, deed.table.memory.activation
    if (
        not activation
        or len(common.taken(deed)) != 1
        or not table.offered(NAAARGH_ROLL, who.name, wise=False)
    ):
        return
    table.memory.note("activation", held.name, who.name)
    if battle.check(table, who, "T", held.rule, purpose=NAAARGH_ROLL).passed:
        table.memory.activation = replace(activation, left=activation.left + 1)
    else:
        deed.stopped = True
        end_activation(table)
        collapse(deed, held)


def collapse(moment: Moment, held: Held) -> None:
    """An Engaged fighter who is Pinned stands again at once (p. 20), so either is accepted."""
    table, name = moment.table, moment.fighter.name
    status = battle.status(table, name) if table.memory.noted(held.name, name) else None
    if status == words.ACTIVE or (
        status == words.ENGAGED and table.choose("Pinned while Engaged", (False, True))
    ):
        casualties.set_status(table, name, words.PINNED, held.rule)


common.once_an_activation_ends(NAAARGH, collapse)


@action("flexes", Verb(), UNLEASH_THE_BEAST.rule, "simple", (words.ENGAGED,), needs=Can.FLEX)
def flex(deed: Deed) -> None:
    table, who, rule = deed.table, deed.fighter, UNLEASH_THE_BEAST.rule
    piece = table.state.models[who.name]
    named = table.ask_who(words.STRENGTH, battle.enemies(table, who) + battle.friends(table, who))
    for name in dict.fromkeys([*piece.contacts, *named]):
        other = battle.fighter(table, name)
        if battle.check(table, other, "S", rule).passed or battle.can(table, other, Can.STAND_FIRM):
            continue
        casualties.part(table, who.name, name, rule)
        if piece.position or table.offered(FLEX_ROLL, name):
            common.push(table, name, piece.position, table.number(FLEX_ROLL, rule, who.name, name), rule)


_WALK_IT_OFF = skill("Walk it Off", 93).written(
    "`toughness 3` on the second move's line, then `-> Vex regains 1 wound` or `Vex flesh wound -1`"
)


@_WALK_IT_OFF.at(when.ACTED)
def walk_it_off(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if common.taken(deed)[-2:] != ("moves", "moves"):
        return
    table.consult(slots.wounds(who.name))
    wounds = table.state.models[who.name].wounds
    hurts = {"a Flesh Wound": battle.flesh_wounds(table, who.name), "a Wound": wounds < who.base("W")}
    mendable = [hurt for hurt, suffered in hurts.items() if suffered]
    if not table.offered(words.TOUGHNESS, who.name, wise=bool(mendable)):
        return
    if battle.check(table, who, "T", held.rule).passed and mendable:
        if table.choose("what to walk off", mendable) == "a Wound":
            table.set(slots.wounds(who.name), wounds + 1, held.rule)
        else:
            common.shed_flesh_wound(table, who, held.rule)
