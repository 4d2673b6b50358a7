"""Exotic Beasts (p. 136), and what each does for its owner."""

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, board, casualties, close_combat, turns, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, special_rule
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Check, Deed, Hit, Moment, Nearby, Save
from battlelog_projections.rules.necromunda.units import common, conditions, patterns
from battlelog_projections.rules.necromunda.units.skills.ferocity import fearsome
from battlelog_projections.rules.necromunda.units.traits.damage import toxin
from battlelog_projections.rules.necromunda.units.traits.handling import at_anyone
from battlelog_schemas.vocabulary import Verb

GLITCHY, PRECOGNITION = words.purpose("glitchy"), words.purpose("precognition")
_OWNER = special_rule("Owner", 136).written(
    "`skills: Owner (Vex)` on a beast. Without it, any friend may be the owner, and nothing is demanded"
)
_BEAST = special_rule("Exotic Beast", 136).grants(Can.FOLLOW_OWNER).needs("Owner, and positions")
_BEAST.written(
    "It is no part of a Bottle test, and activates once a round outside the turn order. That this is"
    " beside its owner's activation is not checked. Too far away, it rolls `nerve 3+3` on its last line."
    " It has `fled` once its owner is Out of Action"
)
special_rule("Independent", 171).grants(Can.ROAM, amount=6)
special_rule("Long Leash", 322).grants(Can.ROAM, amount=9)
special_rule("Watchdog", 208).recorded_only(patterns.SENTRIES)
special_rule("Nimble", 285).grants(Can.AVOID_STRAYS).written("It rolls no `stray`")
special_rule("Tenacious", 359).recorded_only("it acts once more after it is Out of Action", unsettles=True)
patterns.fixed_save(special_rule("Preternatural Reflexes", 285), 4)
_PRECOGNITION = patterns.fixed_save(special_rule("Precognition", 408), 3)
_PRECOGNITION.written("Under a marker or template, `precognition 2` avoids the hit on a 1-3")
_COUNTER = special_rule("Counter-Charge", 136).needs(close_combat.INTERRUPTED)
_COUNTER.written(
    '`Vex charges Brak at 5", interrupted: charge 2`, then `Kroc charges Vex`, then `Vex fights Brak`'
)
_RAKE = special_rule("Rake Away", 284).written(
    "`Tim recalls Bird: willpower 4+4`; a pass makes the bird's next `moves` or `retreats` free"
)
_BATE = special_rule("Bate", 284).written(
    "`Tim calms Bird: willpower 4+4`; after a failure the bird must charge"
)


def _owner(beast: Fighter) -> str | None:
    return next((found.argument for found in beast.effects.units if found.unit is _OWNER), None)


def _may_own(table: Battle, who: Fighter, beast: Fighter) -> bool:
    named = _owner(beast)
    human = who.side == beast.side and not battle.can(table, who, Can.FOLLOW_OWNER)
    return named == who.name if named in table.state.models else human


def _at_heel(table: Battle, beast: Fighter, who: Fighter, inches: float) -> bool | None:
    """Whether `who` is the beast's owner, and near. None if the log does not say."""
    near = _may_own(table, who, beast) and board.within(table.state, beast.name, who.name, inches)
    return None if near and _owner(beast) != who.name else near


@_BEAST.at(when.ROUND_STARTED)
def follow(moment: Moment, _: Held) -> None:
    turns.grant_activation(moment.table, moment.fighter.name)
    moment.table.memory.ready -= {moment.fighter.name}


@_BEAST.at(when.ACTED, late=True)
def stay_close(deed: Deed, held: Held) -> None:
    table, beast, owner = deed.table, deed.fighter, _owner(deed.fighter) or ""
    if not common.is_last(deed) or not battle.on_table(table, beast.name):
        return
    leash = 3 + battle.can(table, beast, Can.ROAM) + geometry.TOLERANCE
    near = board.within(table.state, beast.name, owner, leash) if owner in table.state.models else None
    broken = slots.condition(beast.name, words.BROKEN)
    if near or (near is None and table.stated(broken) is False):
        table.set(broken, False, held.rule)
    elif near is False or table.offered(words.NERVE, beast.name, wise=False):
        casualties.check_nerve(table, beast, None)


@_BEAST.at(when.witnessed(when.TAKEN_OUT))
def leave_too(nearby: Nearby[Moment], held: Held) -> None:
    table, who, beast = nearby.of.table, nearby.of.fighter, nearby.bearer
    written = table.stated(slots.status(beast.name))
    if _owner(beast) == who.name or (written in words.GONE and _may_own(table, who, beast)):
        casualties.set_status(
            table, beast.name, str(written) if written in words.GONE else words.FLED, held.rule
        )


@_COUNTER.at(when.INTERRUPTING)
def counter_charge(deed: Deed, held: Held) -> None:
    table = deed.table
    provoked = deed.action.verb == "charges" and table.memory.noted(
        close_combat.INTERRUPTED, deed.action.target or ""
    )
    if provoked and common.use_up(table, "round", held, deed.fighter.name):
        common.make_free(deed)


@special_rule("Scaly Hide", 136).at(when.SAVING)
def scaly_hide(save: Save, held: Held) -> None:
    if save.base > 5 and not save.hit.attack.arms.can(Arm.IGNORES_ARMOUR):
        save.base, save.armour = 5, held.name


@special_rule("Venomous Bite", 172).written("`toxin 5` in place of `wound` after a natural 6").at(when.HIT)
def venomous_bite(hit: Hit, held: Held) -> None:
    if hit.natural == 6:
        toxin(hit, held)


@special_rule("Untamed", 172).written("As for Reckless").at(when.DECLARING)
def untamed(deed: Deed, held: Held) -> None:
    if common.is_attack(deed):
        at_anyone(deed, held)


@special_rule("Loyal Protector", 208).needs("Owner, and positions").at(when.witnessed(when.TARGETED))
@special_rule("Faithful Protector", 359).needs("Owner, and positions").at(when.witnessed(when.TARGETED))
def protect(nearby: Nearby[Deed], held: Held) -> None:
    deed, beast, table = nearby.of, nearby.bearer, nearby.of.table
    if deed.action.verb != "finishes" or battle.status(table, beast.name) not in words.STANDING:
        return
    guarded = _at_heel(table, beast, battle.fighter(table, deed.action.target), 3)
    if guarded:
        table.fault(held.rule, f"{beast.name} was guarding {deed.action.target} against a coup de grace.")
    elif guarded is None:
        table.unchecked(held.rule, "the log does not show whether the beast's owner was near")


@special_rule("Fear Inducing", 245).written("The charger's `willpower 4+4`").at(when.witnessed(when.TARGETED))
def fear_inducing(nearby: Nearby[Deed], held: Held) -> None:
    deed, table = nearby.of, nearby.of.table
    near = not deed.stopped and _at_heel(table, nearby.bearer, battle.fighter(table, deed.action.target), 3)
    if near or (near is None and table.offered(words.WILLPOWER, deed.fighter.name)):
        fearsome(deed, held)


special_rule("Small Target", 285).at(when.ATTACKED)(patterns.hinder_shot)


@(
    special_rule("Bodyguard", 285)
    .written("`wound Cherub 4` for a hit on its owner")
    .at(when.witnessed(when.AIMING))
)
def bodyguard(nearby: Nearby[Attack], held: Held) -> None:
    attack, beast, table = nearby.of, nearby.bearer, nearby.of.table
    near = attack.target and _at_heel(
        table, beast, battle.fighter(table, attack.target), 2 + geometry.TOLERANCE
    )
    if near is not False and attack.target and beast.name in table.named_in_log():
        attack.shield = beast.name


@(
    special_rule("Sensor Array", 321)
    .written("Write the two dice kept, or `intelligence 1+2>2+6`")
    .at(when.FRIEND_CHECKING)
)
def sensor_array(nearby: Nearby[Check], _: Held) -> None:
    check = nearby.of
    if check.key == "Int" and _at_heel(check.table, nearby.bearer, check.fighter, 3) is not False:
        check.reroll = "failed"


@(
    special_rule("Omen of Fortune", 408)
    .written("`willpower Vex 4+4` before `wound`")
    .at(when.witnessed(when.STRUCK))
)
def omen_of_fortune(nearby: Nearby[Hit], held: Held) -> None:
    hit, beast, table = nearby.of, nearby.bearer, nearby.of.table
    able = not hit.negated and not hit.attack.hazard and not table.memory.noted(held.name, beast.name)
    if (
        able
        and _at_heel(table, beast, hit.target, 3) is not False
        and table.offered(words.WILLPOWER, hit.target.name)
    ):
        table.memory.note("round", held.name, beast.name)
        if battle.check(table, hit.target, "Wil", held.rule).passed:
            patterns.shrug_off(hit)


@_PRECOGNITION.at(when.STRUCK)
def foresee(hit: Hit, held: Held) -> None:
    table, name = hit.table, hit.target.name
    tries = hit.attack.area and table.offered(PRECOGNITION, name)
    if tries and table.test(PRECOGNITION, held.rule, Need(3, held.name, under=True), name).passed:
        patterns.shrug_off(hit)


@special_rule("Glitchy", 360).written("`glitchy 3` on each activation's first line").at(when.BEGINNING)
def glitchy(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    due = patterns.starts_activation(deed) and (table.memory.ordered or table.offered(GLITCHY, who.name))
    if due and table.number(GLITCHY, held.rule, who.name) == 1:
        conditions.madden(table, who, held.rule)


def _command(deed: Deed, rule: Unit) -> bool:
    table, bird = deed.table, battle.fighter(deed.table, deed.action.target)
    if not bird.effects.has(rule.name) or not _may_own(table, deed.fighter, bird):
        table.fault(rule.rule, f"{bird.name} is not {deed.fighter.name}'s Sheen Bird.")
    return battle.check(table, deed.fighter, "Wil", rule.rule).passed


_AT_A_BIRD = Verb(target="required")


@action("calms", _AT_A_BIRD, _BATE.rule, "free", words.ON_THE_TABLE, prepare=common.make_free, needs=Can.PRAY)
def calm(deed: Deed) -> None:
    deed.table.memory.note("round", _BATE.name, deed.action.target or "", value=not _command(deed, _BATE))


@_BATE.at(when.DECLARING)
def swoop(deed: Deed, held: Held) -> None:
    if patterns.noted(deed, held) and not deed.interrupts and common.is_active(deed.table, deed.fighter):
        deed.table.memory.note("round", held.name, deed.fighter.name, value=0)
        if deed.action.verb != "charges":
            deed.table.fault(held.rule, f"{deed.fighter.name} had not been calmed, and had to charge.")


@action(
    "recalls",
    _AT_A_BIRD,
    _RAKE.rule,
    "free",
    (words.ACTIVE, words.PINNED),
    prepare=common.make_free,
    needs=Can.PRAY,
)
def recall(deed: Deed) -> None:
    deed.table.memory.note("activation", _RAKE.name, deed.action.target or "", value=_command(deed, _RAKE))


@_RAKE.at(when.INTERRUPTING)
def fly_home(deed: Deed, held: Held) -> None:
    if patterns.noted(deed, held) and deed.action.verb in ("moves", "retreats"):
        deed.table.memory.note("activation", held.name, deed.fighter.name, value=0)
        common.make_free(deed)
