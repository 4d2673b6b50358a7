"""Blind, Concussion, Gunked, Insanity, Intoxicated and Webbed (p. 22)."""

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, casualties, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import end_activation
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, unit
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Injury, Moment, Movement, Reading
from battlelog_projections.rules.necromunda.units import common

BLIND = words.condition("blind", "blinded")
CONCUSSION = words.condition("concussion", "concussed")
GUNKED = words.condition("gunked")
INSANITY = words.condition(words.purpose("insanity"), "insane")
CONTROLLED = words.condition("controlled")
WEBBED = words.condition("webbed")
words.condition("intoxicated")

_BLIND = unit("condition", "Blind", 22).written(
    "`-> Holt blind`. It costs the next activation, and ends when the fighter activates after that"
)
_CONCUSSION = unit("condition", "Concussion", 22).written("`-> Holt concussed`")
_GUNKED = unit("condition", "Gunked", 22).written("`-> Holt gunked`. A charge then has no `charge` roll")
_INSANITY = unit("condition", "Insanity", 22).written(
    "`-> Holt insane`. `insanity 5` on each activation's first line; after a 1-2 that line is"
    " `Holt runs for cover: insanity 1`. After a 5-6, `willpower 4+4` on its last line"
)
_WEBBED = unit("condition", "Webbed", 22).written(
    "`-> Holt webbed`, who is then also `seriously injured`. A Flesh Wound in Recovery ends it"
)
unit("condition", "Intoxicated", 22).recorded_only(
    "each scenario says what it does, so its modifiers are written as a declared effect"
).written("`-> Holt intoxicated`")
_CONTROLLED = unit("condition", "Controlled", 22).grants(Can.ATTACK_FRIENDS)
_CONTROLLED.written(
    "Follows `insanity 3` or `insanity 4`: for this activation the fighter may attack its own gang"
)
common.ends_with_the_round(_CONCUSSION, CONCUSSION)
common.ends_with_the_round(_GUNKED, GUNKED)


def blind(table: Battle, name: str, rule: Rule) -> None:
    memory = table.memory
    common.set_condition(table, name, BLIND, rule)
    if name not in memory.ready and not memory.noted("blind now", name):
        memory.note("game", "blind next round", name)
    memory.note("round", "blind now", name)
    memory.ready -= {name}


@_BLIND.at(when.ROUND_STARTED)
def stay_unready(moment: Moment, _: Held) -> None:
    memory, name = moment.table.memory, moment.fighter.name
    if memory.noted("blind next round", name):
        memory.note("game", "blind next round", name, value=0)
        memory.note("round", "blind now", name)
        memory.ready -= {name}


@_BLIND.at(when.ACTIVATED)
def see_again(moment: Moment, held: Held) -> None:
    table, name = moment.table, moment.fighter.name
    if not table.memory.noted("blind now", name):
        common.set_condition(table, name, BLIND, held.rule, on=False)


@_BLIND.at(when.DECLARING)
def only_react(deed: Deed, held: Held) -> None:
    if common.is_attack(deed) and deed.action.verb != common.REACTS:
        name = deed.fighter.name
        message = f"{name} is Blind and can only make Reaction attacks."
        deed.table.fault(held.rule, message, doubt=slots.condition(name, BLIND))


@_BLIND.at(when.TO_HIT)
def flail(attack: Attack, _: Held) -> None:
    attack.only_on = 6


def _slow_reflexes(reading: Reading, held: Held, by: int) -> None:
    """Initiative gets no worse than 6+."""
    if reading.key == "I":
        so_far = reading.base - sum(modifier for _, modifier in reading.modifiers)
        reading.modifiers.append((held.name, -min(by, max(6 - so_far, 0))))


@_CONCUSSION.at(when.READING, late=True)
def concussed(reading: Reading, held: Held) -> None:
    _slow_reflexes(reading, held, 2)


@_GUNKED.at(when.READING, late=True)
def gunked(reading: Reading, held: Held) -> None:
    _slow_reflexes(reading, held, 1)
    if reading.key == "M" and reading.base > 1:
        reading.modifiers.append((held.name, -1))


@_GUNKED.at(when.MOVING)
def no_charge_roll(movement: Movement, _: Held) -> None:
    movement.rolls = False


def madden(table: Battle, who: Fighter, rule: Rule) -> None:
    if not battle.can(table, who, Can.KEEP_SANE):
        common.set_condition(table, who.name, INSANITY, rule)


@_INSANITY.at(when.BEGINNING)
def rave(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if len(common.taken(deed)) != 1:
        return
    if table.state.detail != "every roll" and not table.offered(INSANITY, who.name):
        return
    rolled = table.number(INSANITY, held.rule, who.name)
    if rolled >= 5:
        table.memory.note("activation", "lucid", who.name)
    elif rolled >= 3:
        common.set_condition(table, who.name, CONTROLLED, held.rule)
    else:
        deed.stopped = True
        end_activation(table)
        if battle.has(table, who.name, words.BROKEN):
            casualties.set_status(table, who.name, words.FLED, held.rule)
        else:
            casualties.break_and_run(table, who, None)


@_INSANITY.at(when.ACTED, late=True)
def come_to_senses(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    lucid = not deed.interrupts and table.memory.noted("lucid", who.name) and battle.on_table(table, who.name)
    if lucid and table.offered(words.WILLPOWER, who.name, wise=common.is_last(deed)):
        end_activation(table)
        table.memory.note("activation", "lucid", who.name, value=0)
        if battle.check(table, who, "Wil", held.rule).passed:
            common.set_condition(table, who.name, INSANITY, held.rule, on=False)


@_CONTROLLED.at(when.DECLARING)
def turn_on_friends(deed: Deed, _: Held) -> None:
    # Target priority is worked out for its own gang's enemies, who are now its friends.
    deed.any_target = True


@_CONTROLLED.at(when.ACTIVATION_ENDED)
def hand_back(moment: Moment, held: Held) -> None:
    common.set_condition(moment.table, moment.fighter.name, CONTROLLED, held.rule, on=False)


def web(table: Battle, name: str, rule: Rule) -> None:
    common.set_condition(table, name, WEBBED, rule)
    casualties.set_status(table, name, words.SERIOUSLY_INJURED, rule)


@_WEBBED.at(when.DECLARING)
def held_fast(deed: Deed, held: Held) -> None:
    table, name, verb = deed.table, deed.fighter.name, deed.action.verb
    involuntary = verb == "passes" or words.VOCABULARY.verbs[verb].role == "aftermath"
    if not involuntary and battle.status(table, name) == words.SERIOUSLY_INJURED:
        table.fault(held.rule, f"{name} is Webbed and can neither move nor act.")


@_WEBBED.at(when.RECOVERED)
def break_free(injury: Injury, held: Held) -> None:
    if "flesh" in injury.results:
        common.set_condition(injury.table, injury.fighter.name, WEBBED, held.rule, on=False)
