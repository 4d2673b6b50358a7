"""Cawdor's 24 Articles of Faith (pp. 279-283), each known by a word or two from its title."""

from msgspec.structs import replace

from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import (
    areas,
    battle,
    board,
    book,
    casualties,
    end_phase,
    hits,
    targeting,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import end_activation
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, Unit
from battlelog_projections.rules.necromunda.fighters import Arms, Fighter
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Check,
    Deed,
    Hit,
    Injury,
    Moment,
    Movement,
    Reading,
)
from battlelog_projections.rules.necromunda.units import blaze, common, patterns
from battlelog_projections.rules.necromunda.units.gangs.faith import (
    DOOMED,
    FAITHFUL,
    FANATIC,
    REDEEMER,
    Effect,
    article,
)
from battlelog_schemas.vocabulary import Verb

_RULE = book.cite("Articles of Faith", 279)
_DOUBTING = patterns.adjusts(patterns.mark("doubting", _RULE), Wil=-1)
_CLUMSY, _HUMBLED = patterns.mark("clumsy", _RULE), patterns.mark("humbled", _RULE)
_AGONISED, _JUDGED = patterns.mark("agonised", _RULE, for_the_round=True), patterns.mark("judged", _RULE)
_DESPISING = patterns.mark("despising", _RULE, for_the_round=True)


def _becomes(condition: Unit) -> Effect:
    return lambda deed: patterns.confer(deed.table, deed.fighter.name, condition)


def _bleed(moment: Moment) -> None:
    casualties.flesh_wound(moment.table, moment.fighter, _RULE)


def _fall(moment: Moment) -> None:
    casualties.set_status(moment.table, moment.fighter.name, words.OUT_OF_ACTION, _RULE)


def _enemies_near(deed: Deed, inches: float) -> list[str]:
    return patterns.around(
        deed.table, deed.fighter.name, inches, _RULE, battle.enemies(deed.table, deed.fighter)
    )


def _target(deed: Deed, inches: float) -> Fighter:
    if not deed.action.target:
        deed.table.unsupported("An Article whose target is not named")
        raise CannotFollow
    return common.chosen_target(deed, _RULE, inches, friendly=False)


def _frees(condition: Unit, verb: str) -> Unit:
    """The next such action costs nothing."""

    @condition.at(when.DECLARING, late=True)
    def free(deed: Deed, held: Held) -> None:
        if deed.action.verb == verb and common.use_up(deed.table, "activation", held, deed.fighter.name):
            deed.cost = "free"

    return condition


def _cow(deed: Deed) -> None:
    enemy = _target(deed, 12)
    if not battle.check(deed.table, enemy, "Int", _RULE).passed:
        deed.table.memory.ready -= {enemy.name}


def _rouse(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    near = [n for n in battle.friends(table, who) if board.within(table.state, who.name, n, 6) is not False]
    for name in (who.name, *near):
        patterns.confer(table, name, _DESPISING)


def _dread(deed: Deed) -> None:
    table, side = deed.table, deed.fighter.side
    fallen = sum(battle.status(table, name) == words.OUT_OF_ACTION for name in table.memory.crews[side])
    for enemy in table.memory.crews:
        if enemy != side:
            table.memory.note("round", end_phase.DREAD, enemy, value=fallen)


def _agonise(deed: Deed) -> None:
    for name in _enemies_near(deed, 6):
        if battle.flesh_wounds(deed.table, name):
            patterns.confer(deed.table, name, _AGONISED)


def _judge(deed: Deed) -> None:
    enemy = _target(deed, 9)
    end_activation(deed.table)
    if not battle.check(deed.table, enemy, "Wil", _RULE).passed:
        patterns.confer(deed.table, enemy.name, _JUDGED)


def _stop(deed: Deed) -> None:
    end_activation(deed.table)


def _slow(deed: Deed) -> None:
    lose_an_action(deed, Held(_AGONISED, ""))


def _ignite(deed: Deed) -> None:
    common.set_condition(deed.table, deed.fighter.name, blaze.BLAZE, _RULE)


article(FAITHFUL, "Contempt", 279, 4, failed=_becomes(_DOUBTING)).recorded_only(
    "its test and its price are checked; that wyrd powers cannot touch those near is not"
)
_GAZE = article(FAITHFUL, "Illuminate", 279, 3).grants(Can.SEE_IN_THE_DARK, Can.IGNORE_DARKNESS)
article(
    FAITHFUL, "Word Fell", 279, 5, "Then `nerve Holt 2+3` for each enemy near",
    passed=lambda deed: patterns.unnerve(deed.table, deed.fighter, _enemies_near(deed, 9)),
    failed=lambda deed: patterns.unnerve(deed.table, deed.fighter, [deed.fighter.name]),
)  # fmt: skip
article(
    FAITHFUL,
    "Their Works",
    279,
    5,
    passed=lambda deed: deed.table.unsupported("The Perils that an Article causes"),
).recorded_only("its test is checked; the psyker's check and Perils are taken as written")
article(FAITHFUL, "Cowed", 280, 8, "`invokes Holt`, with `intelligence Holt 2+3`", passed=_cow, failed=_stop)
article(FAITHFUL, "Despised", 280, 7, "A friend's `hit 2>5` is `against monster`", passed=_rouse).needs(
    "against monster"
)
AGAINST_MONSTER = words.fact("against monster")

_WINGS = article(FANATIC, "Wings", 280, 5, "The move rolls `wings 2+3+4`")
WINGS = words.purpose("wings", dice=(3,))
patterns.adjusts(article(FANATIC, "Our Pain", 280, 3, failed=_bleed, expires=_bleed), T=3)
_SMOTE = _frees(
    article(FANATIC, "Smote", 280, 6, "The charge is the next line", failed=_becomes(_CLUMSY)), "charges"
)
_frees(
    article(FANATIC, "The Fray", 280, 2, "The move is the next line", passed=_bleed, failed=_bleed), "moves"
)
_DEFIANT = patterns.never_pinned(article(FANATIC, "Defiant", 281, 5))
_MERCY = article(FANATIC, "Mercy", 281, 5, "It comes in place of the coup de grace; then `Tim fights Holt`")

article(DOOMED, "Multitudes", 281, 8, passed=_stop).recorded_only(
    "its test and lost actions are checked; list the newcomers with the crew"
)
_MARTYR = _frees(
    article(DOOMED, "His Death", 281, 5, "Then a free move, and `Tim explodes, catching Holt: wound Holt 4`"),
    "moves",
)
_DEFIED = article(DOOMED, "Death Defied", 281, 8, expires=_fall)
_BLINDING = article(DOOMED, "Struck Blind", 281, 5, "It is checked for the fighter, not for those near")
article(DOOMED, "River of Blood", 282, 11, "Those Out of Action are counted at once", passed=_dread)
_FORTRESS = article(DOOMED, "Fortress of Bone", 282, 6, failed=_becomes(_HUMBLED))

_BARBS = article(REDEEMER, "Each Blow", 282, 5, "An attacker then rolls `willpower 4+4`")
article(REDEEMER, "Flame", 282, 3, failed=_ignite).at(when.ARMING)(
    lambda attack, _: patterns.give_trait(attack, "Blaze") if common.is_blade(attack.arms) else None
)
_TEETH = article(REDEEMER, "Iron Teeth", 282, 5, "`wound 1>5`")
article(REDEEMER, "Agony", 282, 7, "`-> Holt agonised`", passed=_agonise, failed=_slow)
article(
    REDEEMER,
    "Found Wanting",
    282,
    9,
    "`invokes Holt`, with `willpower Holt 2+3 -> Holt judged`",
    passed=_judge,
)
_WRATH = article(REDEEMER, "Righteous Wrath", 283, 7, 'Once Out of Action, `Tim smites Holt at 5": wound 4`')


@_GAZE.at(when.CHECKING)
def stare_into_the_light(check: Check, held: Held) -> None:
    check.modifiers.append((held.name, check.rule.name == "Flash"))


@_DESPISING.at(when.TO_HIT)
def despise(attack: Attack, _: Held) -> None:
    if battle.declared_fact(attack.table, AGAINST_MONSTER):
        attack.reroll, attack.free_reroll = "failed", True


@_WINGS.at(when.MOVING)
def soar(movement: Movement, held: Held) -> None:
    table, name = movement.table, movement.fighter.name
    if table.offered(WINGS, name, wise=False):
        movement.inches += table.number(WINGS, held.rule, name, dice=3)
        movement.notes.append(held.name)


@_SMOTE.at(when.TO_HIT)
@_CLUMSY.at(when.TO_HIT)
def swing_wildly(attack: Attack, held: Held) -> None:
    attack.modifiers.append((held.name, -2))


common.ends_with_the_round(_SMOTE, "smote")


@_DEFIANT.at(when.ATTACKED)
def scorn_cover(attack: Attack, held: Held) -> None:
    if attack.cover == 1:
        patterns.worsen_cover(attack, held)


@_MERCY.at(when.INTERRUPTING)
def strike_first(deed: Deed, _: Held) -> None:
    if deed.action.verb == "fights":
        common.make_free(deed)
        deed.statuses, deed.touching = words.ON_THE_TABLE, True
        patterns.confer(deed.table, deed.fighter.name, _MERCY, on=False)


def _strike(deed: Deed, arms: Arms, names: list[str]) -> None:
    attack = Attack(deed.table, deed.fighter, arms, hazard=True)
    hits.resolve(deed.table, [hit for name in names for hit in hits.hits_on(attack, name)])


@patterns.unit_action(
    _MARTYR, "explodes", "free", Verb(facts=(areas.CATCHING,), role="attack"), words.ON_THE_TABLE
)
def explode(deed: Deed) -> None:
    table, who, caught = deed.table, deed.fighter, deed.action.fact(areas.CATCHING)
    names = (
        list(caught.names)
        if caught
        else patterns.around(table, who.name, 2, _RULE, patterns.bystanders(table, who))
    )
    _strike(deed, common.improvised(_MARTYR.name, 3, 0, 1), names)
    _fall(deed)


@patterns.free_action(
    _WRATH, "smites", Verb(target="required", distance="at", role="attack"), (words.OUT_OF_ACTION,)
)
def smite(deed: Deed) -> None:
    _strike(deed, common.improvised(_WRATH.name, 5, -1, 2), [_target(deed, 6).name])
    deed.table.set(slots.condition(deed.fighter.name, _WRATH.name.lower()), False, _WRATH.rule)


@_DEFIED.at(when.FACING_INJURY)
def roll_every_die(injury: Injury, _: Held) -> None:
    injury.discards = True


@_DEFIED.at(when.INJURY_TAKEN)
def defy_death(injury: Injury, _: Held) -> None:
    injury.results = [result for result in injury.results if result == "flesh"]


@_BLINDING.at(when.BEGINNING)
@_BLINDING.at(when.TARGETED)
def blind_with_light(deed: Deed, held: Held) -> None:
    gap = targeting.distance_to_target(deed, held.rule) if deed.action.verb == "shoots" else None
    if gap is not None and gap > 3:
        deed.table.fault(held.rule, 'No shot may be made into or out of the light from more than 3".')


@_FORTRESS.at(when.READING)
def build_on_bone(reading: Reading, held: Held) -> None:
    if reading.key in ("S", "T"):
        table = reading.table
        gangers = [
            n
            for n in table.memory.crews[reading.fighter.side]
            if patterns.is_rank(table.memory.fighters[n], "Ganger")
        ]
        reading.modifiers.append(
            (held.name, min(sum(battle.status(table, n) == words.OUT_OF_ACTION for n in gangers), 3))
        )


@_HUMBLED.at(when.READING)
def wither(reading: Reading, held: Held) -> None:
    if reading.key in ("S", "T"):
        reading.modifiers.append((held.name, 1 - reading.base))


@_BARBS.at(when.TARGETED)
def barb(deed: Deed, held: Held) -> None:
    attacked = deed.action.verb in ("charges", "fights", common.REACTS)
    if attacked and not battle.check(deed.table, deed.fighter, "Wil", held.rule).passed:
        _bleed(deed)


@_TEETH.at(when.HIT)
def devour(hit: Hit, _: Held) -> None:
    if any(kind in hit.attack.arms.name for kind in ("chain", "eviscerator")):
        hit.wound_reroll = "either"


@_AGONISED.at(when.ACTIVATED)
@_JUDGED.at(when.ACTIVATED)
def lose_an_action(moment: Moment, held: Held) -> None:
    memory = moment.table.memory
    if memory.activation:
        memory.activation = replace(memory.activation, left=int(held.unit is _AGONISED))
    patterns.confer(moment.table, moment.fighter.name, held.unit, on=False)
