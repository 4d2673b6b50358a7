"""Cunning (p. 89), Obfuscation (p. 93) and Palanite Drill (p. 94)."""

import math

from msgspec.structs import replace

from battlelog_projections.rules.necromunda import (
    battle,
    board,
    book,
    turns,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import (
    ACTIONS,
    action,
    end_activation,
    refund,
)
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, skill, unit
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Check,
    Deed,
    Moment,
)
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

IN_SIGHT = words.fact("in sight")
WATCHFUL = words.condition("watchful")

INFILTRATE = (
    skill("Infiltrate", 89)
    .grants(Can.INFILTRATE)
    .written(
        'Before `round 1`: `Vex infiltrates at 7"`, the distance to the nearest enemy. `in sight`'
        " is a mistake"
    )
)
OVERWATCH = (
    skill("Overwatch", 89)
    .needs("overwatch")
    .written(
        '`Vex shoots Holt with lasgun at 8", overwatch: ...`, on the line before the action that'
        " it interrupts"
    )
)
skill("Psi-Touched", 93).grants(Can.REROLL_POWERS).written("`willpower 1+3>4+4` or `disrupt Vex 2+2>6+5`")
FACELESS = skill("Faceless", 93).written(
    "The shooter's `willpower 4+4`. A failure ends the line, and another target may be shot on the next"
)
GOT_YOUR_SIX = (
    skill("Got Your Six", 94)
    .needs("got your six")
    .written("`Vex shoots Holt with lasgun at 6\", got your six: ...`, on the line before Holt's charge")
)
COMMS = (
    skill("Non-Verbal Communication", 94)
    .grants(Can.SIGNAL)
    .written('`Vex signals Lyra at 5": cool Lyra 4+4 -> Lyra watchful`')
)
RESTRAINT = (
    skill("Restraint Protocols", 94).grants(Can.RESTRAIN).written("`Vex restrains Holt`, as `finishes`")
)
skill("Teamwork", 94).grants(Can.GROUP_ACTIVATION, amount=1)
THREAT_RESPONSE = (
    skill("Threat Response", 94)
    .needs("threat response, interrupted")
    .written(
        '`Holt charges Lyra at 5", interrupted: charge 2`, then `Vex charges Holt at 4", threat'
        " response: ...`,"
        " then `Holt fights Lyra`, which is still the charge's free Fight"
    )
)
_WATCHFUL = unit("condition", "Watchful", 94).grants(Can.SEE_ALL_ROUND)
_WATCHFUL.written("`-> Lyra watchful`: until the End phase, `from behind` gains an attacker nothing")
common.ends_with_the_round(_WATCHFUL, WATCHFUL)
for _skill in (OVERWATCH, GOT_YOUR_SIX, THREAT_RESPONSE):
    common.claimed_by(_skill, _skill.name.lower())


@skill("Backstab", 89).needs(words.FROM_BEHIND).written("`from behind`").at(when.ARMING)
def backstab(attack: Attack, held: Held) -> None:
    contacts = attack.table.state.models[attack.fighter.name].contacts
    if common.is_blade(attack.arms) and (attack.target in contacts or not attack.arms.can(Arm.REACH)):
        better = "Backstab (2)" if attack.arms.effects.has(held.name) else "Backstab"
        attack.arms = attack.arms.changed(add=(better,), remove=(held.name,))


@skill("Escape Artist", 89).at(when.CHECKING)
def escape_artist(check: Check, held: Held) -> None:
    marker = check.table.marker
    if check.rule == book.RETREAT and isinstance(marker, Declared) and marker.actor == check.fighter.name:
        check.modifiers.append((held.name, 2))


@skill("Evade", 89).at(when.ATTACKED)
def evade(attack: Attack, held: Held) -> None:
    exposed = not attack.melee and not attack.cover and attack.target
    if exposed and battle.status(attack.table, exposed) in (words.ACTIVE, words.PINNED):
        attack.modifiers.append((held.name, -1 if attack.band == "short" else -2))


_DEPLOYING = Verb(distance="at", facts=(IN_SIGHT,))


@action("infiltrates", _DEPLOYING, INFILTRATE.rule, "free", prepare=common.make_free, needs=Can.INFILTRATE)
def infiltrate(deed: Deed) -> None:
    table, name, rule = deed.table, deed.fighter.name, INFILTRATE.rule
    if table.state.round > 1 or table.memory.stage not in ("opening", "priority"):
        table.fault(rule, "An infiltrator deploys before the first round.")
    table.move(name, math.inf, rule, may=True)
    gaps = {other: board.gap(table.state, name, other) for other in battle.enemies(table, deed.fighter)}
    placed = {other: gap for other, gap in gaps.items() if gap is not None}
    nearest = min(placed.values(), default=None) if deed.action.distance is None else deed.action.distance
    if deed.action.fact(IN_SIGHT) or any(common.in_sight(table, other, name) for other in placed):
        table.fault(rule, f"{name} was deployed in an enemy's sight.")
    elif nearest is None:
        table.unchecked(rule, book.NEEDS_POSITIONS)
    elif nearest <= 6:
        table.fault(rule, f'{name} was deployed {nearest:.3g}" from an enemy, and must be more than 6" away.')


@skill("Lie Low", 89).at(when.ATTACKED)
def lie_low(attack: Attack, held: Held) -> None:
    beyond = (
        not attack.melee and attack.band == "long" and attack.arms.number("range_short") and attack.target
    )
    if beyond and battle.status(attack.table, beyond) in words.PRONE:
        attack.table.fault(held.rule, f"{beyond} was Prone, and could be targeted only within Short range.")


def _claims(deed: Deed, held: Held, verb: str) -> bool:
    return deed.action.verb == verb and bool(deed.action.target and deed.action.fact(held.name.lower()))


def _spend_ready(deed: Deed, held: Held) -> None:
    memory, name = deed.table.memory, deed.fighter.name
    if memory.ordered and name not in memory.ready:
        deed.table.fault(held.rule, f"{name} was not Ready, and {held.name} costs the Ready marker.")
    memory.ready -= {name}


def _interrupt_with_a_shot(deed: Deed, held: Held, actions: int) -> None:
    """The enemy has only announced an action, so its activation may begin with this line."""
    table, enemy = deed.table, battle.fighter(deed.table, deed.action.target)
    common.make_free(deed)
    deed.any_target, deed.statuses = True, (words.ACTIVE,)
    turns.activate(table, enemy)
    if table.memory.ordered and table.memory.activation and table.memory.activation.left < actions:
        table.fault(held.rule, f"{enemy.name} had no such action left to interrupt.")


@OVERWATCH.at(when.INTERRUPTING)
def overwatch(deed: Deed, held: Held) -> None:
    if _claims(deed, held, "shoots"):
        _spend_ready(deed, held)
        _interrupt_with_a_shot(deed, held, 1)


@GOT_YOUR_SIX.at(when.INTERRUPTING)
def got_your_six(deed: Deed, held: Held) -> None:
    if _claims(deed, held, "shoots"):
        if not common.use_up(deed.table, "round", held, deed.fighter.name):
            deed.table.fault(held.rule, f"{deed.fighter.name} had already used {held.name} in this round.")
        _interrupt_with_a_shot(deed, held, 2)


@OVERWATCH.at(when.ACTED)
@GOT_YOUR_SIX.at(when.ACTED)
def stop_them_short(deed: Deed, held: Held) -> None:
    if (
        _claims(deed, held, "shoots")
        and battle.status(deed.table, deed.action.target or "") not in words.STANDING
    ):
        end_activation(deed.table)


@THREAT_RESPONSE.at(when.INTERRUPTING)
def threat_response(deed: Deed, held: Held) -> None:
    if _claims(deed, held, "charges"):
        table, activation = deed.table, deed.table.memory.activation
        common.make_free(deed)
        _spend_ready(deed, held)
        enemy = common.chosen_target(deed, held.rule, 6, friendly=False)
        charging = activation and activation.fighter == enemy.name and "charges" in activation.taken
        if not charging and not table.memory.after_gap:
            table.fault(held.rule, f"{enemy.name} had not just charged.")


@FACELESS.at(when.ACTIVATED)
def show_a_face(moment: Moment, held: Held) -> None:
    moment.table.memory.note("round", held.name, moment.fighter.name)


@FACELESS.at(when.TARGETED)
def go_unnoticed(deed: Deed, held: Held) -> None:
    table, who, target = deed.table, deed.fighter, deed.action.target or ""
    aimed = deed.action.verb == "shoots" and not all(arms.can(Arm.TEMPLATE) for arms in deed.arms)
    if not aimed or table.memory.noted(held.name, target):
        return
    if table.memory.noted(held.name, target, who.name):
        table.fault(held.rule, f"{who.name} had failed to pick out {target}, and must shoot someone else.")
    due = table.memory.ordered or table.offered(words.WILLPOWER, who.name)
    if due and not battle.check(table, who, "Wil", held.rule).passed:
        deed.stopped = True
        table.memory.note("activation", held.name, target, who.name)
        refund(deed)


_TO_A_FRIEND = Verb(target="required", distance="at")


@action("signals", _TO_A_FRIEND, COMMS.rule, "double", needs=Can.SIGNAL)
def signal(deed: Deed) -> None:
    friend = common.chosen_target(deed, COMMS.rule, 6, friendly=True)
    if battle.check(deed.table, friend, "Cl", COMMS.rule).passed:
        common.set_condition(deed.table, friend.name, WATCHFUL, COMMS.rule)


_WATCHFUL.at(when.FIGHTING)(patterns.turn_freely)


ACTIONS[words.verb("restrains", words.VOCABULARY.verbs["finishes"])] = replace(
    ACTIONS["finishes"], rule=RESTRAINT.rule, needs=Can.RESTRAIN
)
