"""Skills (pp. 87-96)."""

from battlelog_projections.rules.necromunda import battle, board, book, turns, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, skill
from battlelog_schemas.vocabulary import Verb

skill("Restless Faith", 94).recorded_only(
    "it acts before the battle; write its Flesh Wound as a declared effect"
)
OVERSEER = skill("Overseer", 90).grants(Can.ORDER)


@skill("Bull Charge", 87).at(when.ARMING)
def bull_charge(attack: when.Attack, _: Held) -> None:
    if attack.charging and attack.arms.can(Arm.MELEE) and attack.arms.name != "unarmed":
        attack.arms = attack.arms.changed(add=("Knockback",), remove=("Knockback",))
        attack.strength_bonus += 1


@skill("Evade", 89).at(when.ATTACKED)
def evade(attack: when.Attack, held: Held) -> None:
    exposed = not attack.melee and not attack.cover and attack.target
    if exposed and battle.status(attack.table, exposed) in (words.ACTIVE, words.PINNED):
        attack.modifiers.append((held.name, -1 if attack.band == "short" else -2))


@skill("Fast Shot", 91).at(when.DECLARING)
def fast_shot(deed: when.Deed, _: Held) -> None:
    if (
        deed.action.verb == "shoots"
        and deed.cost == "basic"
        and not any(a.can(Arm.TWO_HANDED) for a in deed.arms)
    ):
        deed.cost = "simple"


@skill("Nerves of Steel", 90).at(when.PINNING)
def nerves_of_steel(pinning: when.Pinning, held: Held) -> None:
    table, who = pinning.table, pinning.fighter
    if table.offered(words.COOL, who.name) and battle.check(table, who, "Cl", held.rule).passed:
        pinning.pinned = table.choose("go Prone anyway", (False, True))


@skill("Step Aside", 89).at(when.STRUCK)
def step_aside(hit: when.Hit, held: Held) -> None:
    table, who = hit.table, hit.target
    use = (held.name, who.name, hit.attacker.name)
    if hit.attack.melee and not table.memory.noted(*use) and table.offered(words.INITIATIVE, who.name):
        table.memory.note("round", *use)
        hit.negated = battle.check(table, who, "I", held.rule).passed


@action("orders", Verb(target="required"), OVERSEER.rule, "double", needs=Can.ORDER)
def order(deed: when.Deed) -> None:
    table, friend = deed.table, battle.fighter(deed.table, deed.action.target)
    near = board.within(table.state, deed.fighter.name, friend.name, 6.25)
    if friend.side != deed.fighter.side or friend is deed.fighter or near is False:
        table.fault(OVERSEER.rule, f'{friend.name} is not a friendly fighter within 6".')
    elif near is None:
        table.unchecked(OVERSEER.rule, book.NEEDS_POSITIONS)
    turns.grant_activation(table, friend.name)
