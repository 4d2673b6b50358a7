"""The Dark Gods' favours and the mutations of Chaos Helots and Corpse Grinders (pp. 401 and 425)."""

from collections.abc import Callable

from battlelog_projections.rules.necromunda import (
    battle,
    turns,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import C, Held, Timing, Unit, special_rule
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Hit, Injury, Moment, Movement, Nearby
from battlelog_projections.rules.necromunda.units import common


def _favour(god: str, hint: str) -> Unit:
    favour = special_rule(f"Favour of the {god}", 401).grants(Can.ACT_FROM_AFAR)
    return favour.written(
        f"Listed among the leader's skills; its gifts go in the statline. Once a round, {hint}"
    )


def _for_the_gang(favour: Unit, timing: Timing[C]) -> Callable[[Callable[[C, Fighter, Held], None]], None]:
    """The hook is given the favour's bearer, whoever it is that the timing point concerns."""

    def register(hook: Callable[[C, Fighter, Held], None]) -> None:
        favour.at(when.witnessed(timing))(lambda nearby, held: hook(nearby.of, nearby.bearer, held))
        favour.at(timing)(lambda context, held: hook(context, _subject(context), held))

    return register


def _subject(context: object) -> Fighter:
    assert isinstance(context, Hit | Moment)
    return context.attacker if isinstance(context, Hit) else context.fighter


def _is_claimed(table: Battle, who: Fighter, bearer: Fighter, held: Held, fact: str) -> bool:
    if who.side != bearer.side or not battle.declared_fact(table, fact):
        return False
    line = str(table.seq)
    if common.use_up(table, "round", held, who.side, line) and not common.use_up(
        table, "round", held, who.side
    ):
        table.fault(held.rule, f"The {held.name} had already been used in this round.")
    return True


BLOOD_GOD, PLAGUE_LORD = words.fact("blood god"), words.fact("plague lord")
DARK_PRINCE, ARCHITECT = words.fact("dark prince"), words.fact("architect of fate")


@_for_the_gang(_favour("Blood God", "`blood god` allows `wound 1>5`").needs(BLOOD_GOD), when.HIT)
def wound_again(hit: Hit, bearer: Fighter, held: Held) -> None:
    if _is_claimed(hit.table, hit.attacker, bearer, held, BLOOD_GOD) and not hit.wound_reroll:
        hit.wound_reroll, hit.single_reroll = "failed", True


@_for_the_gang(
    _favour("Plague Lord", "`Tim recovers, plague lord: injury out>flesh`").needs(PLAGUE_LORD),
    when.RECOVERING,
)
def recover_again(injury: Injury, bearer: Fighter, held: Held) -> None:
    if _is_claimed(injury.table, injury.fighter, bearer, held, PLAGUE_LORD):
        injury.reroll = ("out", "serious")


@_for_the_gang(
    _favour("Dark Prince", "`dark prince` on the first line of a second fighter in a row").needs(DARK_PRINCE),
    when.INTERRUPTING,
)
def follow_at_once(deed: Deed, bearer: Fighter, held: Held) -> None:
    memory, name = deed.table.memory, deed.fighter.name
    if _is_claimed(deed.table, deed.fighter, bearer, held, DARK_PRINCE) and name in memory.ready:
        turns.grant_activation(deed.table, name)
        memory.ready -= {name}


@_for_the_gang(_favour("Architect of Fate", "`architect of fate` on a shot").needs(ARCHITECT), when.TO_HIT)
def shoot_true(attack: Attack, bearer: Fighter, held: Held) -> None:
    if not attack.melee and _is_claimed(attack.table, attack.fighter, bearer, held, ARCHITECT):
        attack.modifiers = [modifier for modifier in attack.modifiers if modifier[1] > 0]


special_rule("Bestial Senses", 401).grants(Can.ACT_ALONE)
special_rule("Dark Madness", 401).recorded_only("its dice choose the fighter's first action", unsettles=True)
_TWISTED = special_rule("Twisted Flesh", 401).written("A Flesh Wound goes on each activation's first line")


@special_rule("Hungering Pride", 401).at(when.witnessed(when.ACTIVATED))
def hungering_pride(nearby: Nearby[Moment], held: Held) -> None:
    table, who, proud = nearby.of.table, nearby.of.fighter, nearby.bearer
    waiting = table.memory.ordered and proud.name in table.memory.ready and who.side == proud.side
    able = table.state.models[proud.name].status != words.SERIOUSLY_INJURED
    if (
        waiting
        and able
        and not who.effects.has(held.name)
        and common.use_up(table, "round", held, proud.name)
    ):
        table.fault(held.rule, f"{proud.name} had to be the first of the gang to activate.")


@special_rule("Disturbing Appendage", 401).written("List its fighting knife as a weapon").at(when.TO_HIT)
def disturbing_appendage(attack: Attack, held: Held) -> None:
    attack.modifiers.append((held.name, -attack.arms.can(Arm.TWO_HANDED)))


@(
    special_rule("Warped Limbs", 401)
    .written("Write the highest `charge` die. Its Movement is in the statline")
    .at(when.MOVING)
)
def warped_limbs(movement: Movement, _: Held) -> None:
    movement.reroll = "either"


@special_rule("Crooked Body", 401).at(when.ATTACKED)
def crooked_body(attack: Attack, held: Held) -> None:
    if not attack.melee and attack.band == "long":
        attack.modifiers.append((held.name, -1))


@_TWISTED.at(when.ACTIVATED)
def knit_together(moment: Moment, held: Held) -> None:
    common.shed_flesh_wound(moment.table, moment.fighter, held.rule)


@_TWISTED.at(when.RECOVERING)
def refuse_help(injury: Injury, held: Held) -> None:
    if battle.declared_count(injury.table, words.ASSISTS):
        injury.table.fault(held.rule, f"{injury.fighter.name} cannot be assisted in a Recovery test.")
