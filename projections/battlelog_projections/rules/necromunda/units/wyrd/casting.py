"""Manifesting, maintaining and disrupting a power, and the Perils of the Warp (pp. 98-99)."""

from typing import Literal

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need, Tested
from battlelog_projections.rules.necromunda import battle, board, book, casualties, hits, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, special_rule, unit
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Check, Cost, Deed, Injury, Moment, Reading
from battlelog_projections.rules.necromunda.units import common, conditions, patterns
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_projections.rules.necromunda.units.wyrd import powers
from battlelog_projections.rules.necromunda.units.wyrd.powers import POWERS, PSYKER, Lasts, Power
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.vocabulary import Verb

DISRUPT, PERILS = words.purpose("disrupt", dice=(2,)), words.purpose("perils", dice=(2,))
CHOIR = words.fact("choir", "number")
SUPPRESSED, _SURGE = "suppressed", "warp surge"
_DOUBLES = (2, 12)

PSYKER.written(
    "Anyone with a power among their `skills`. `Vex concentrates: willpower 4+4`; `Vex maintains control:"
    " willpower 3+2` as the first action"
)
_DISRUPTING = special_rule("Disruption", 99).written("`disrupt Holt 5+5` on the caster's line").rule
_PERILS = (
    special_rule("Perils of the Warp", 99)
    .written(
        "`perils 3+4` (`perils Holt 3+4` for a disrupter), then its `wound` and `injury`, or"
        " `willpower Dace 3+3`."
        " A Warp Surge's free casting goes on the next line"
    )
    .rule
)
_SANCTIONED = special_rule("Sanctioned Psyker", 98).brings(PSYKER).written("`willpower 1+3>4+4`, once")
special_rule("Unsanctioned Psyker", 98).brings(PSYKER).written(
    "A psyker. Its bounty is paid after the battle"
)
special_rule("Psychoteric Mastery", 311).brings(PSYKER).written("A psyker; list its powers under `skills`")
_CHOIR = special_rule("Psychoteric Choir", 306).needs(CHOIR)
_CHOIR.written('`choir 2` on a Whisper: the Active friends within 3", each worth 1" and -1 Intelligence')
_POSSESSED = patterns.adjusts(patterns.mark("possessed", _PERILS), M=3, S=3, T=3, A=3)


def power(
    name: str,
    page: int,
    cost: Cost,
    hint: str = "",
    *,
    lasts: Lasts = "no time",
    target: Literal["enemy", "friend", "anyone", None] = None,
    inches: int = 0,
    sight: bool = False,
    arms: bool = False,
) -> Power:
    """Register a power and the action that manifests it. With `arms` it may name one of the psyker's
    weapons."""
    found, word = unit("power", name, page).brings(PSYKER), name.lower()
    mark = None if lasts == "no time" else patterns.mark(word, found.rule, for_the_round=lasts == "round")
    made = POWERS[word] = Power(found, cost, lasts, target, inches, sight, mark)
    verb = f"casts {word}{' on' if target else ''}"
    form = Verb(
        "model", "required" if target else "none", "with" if arms else "none", "at" if target else "none"
    )
    patterns.unit_action(found, verb, cost, form)(lambda deed: _cast(deed, made))
    words.VOCABULARY.synonyms[verb.replace("casts", "manifests")] = verb
    whom = f' {"Holt" if target == "enemy" else "Lyra"} at {min(inches, 3)}"' if target else ""
    outcome = f" -> Vex {word}" if mark else ""
    found.written(f"`Vex {verb}{whom}: willpower 4+5{outcome}`. {hint}".strip().rstrip("."))
    return made


def _cast(deed: Deed, power: Power) -> None:
    table, who = deed.table, deed.fighter
    if table.memory.noted(SUPPRESSED, who.name, key(power.word)):
        table.fault(
            POWERS["suppress power"].rule, f"{who.name}'s {power.unit.name} is suppressed this round."
        )
    table.memory.note("game", CHOIR, who.name, value=_choir(deed, power))
    target = _target(deed, power)
    power.checks(deed, target)
    rolled = battle.check(table, who, "Wil", power.rule)
    works = rolled.passed and not _disrupted(deed, rolled, 0)
    if rolled.natural in _DOUBLES and _perils(table, who, power):
        target, works = who, True
    # The book does not say whether a power outlives the psyker that its Perils felled.
    if works and (battle.on_table(table, who.name) or table.choose("the power still works", (False, True))):
        power.effect(deed, target)
        if battle.status(table, who.name) != words.SERIOUSLY_INJURED:
            power.begin(table, who, target)


def _choir(deed: Deed, power: Power) -> int:
    table, who, voices = deed.table, deed.fighter, battle.declared_count(deed.table, CHOIR) or 0
    active = [name for name in battle.friends(table, who) if battle.status(table, name) == words.ACTIVE]
    able = sum(
        board.within(table.state, who.name, name, 3 + geometry.TOLERANCE) is not False for name in active
    )
    if voices and not power.rule.where.endswith(("319", "320")):
        table.fault(_CHOIR.rule, f"{power.unit.name} is not a Psychoteric Whisper.")
    elif voices > able:
        table.fault(_CHOIR.rule, f'{who.name} had at most {able} Active friends within 3", not {voices}.')
    return min(voices, 3)


def _target(deed: Deed, power: Power) -> Fighter:
    table, who = deed.table, deed.fighter
    if power.target is None or (power.target != "enemy" and deed.action.target == who.name):
        return who
    ally = battle.fighter(table, deed.action.target).side == who.side
    reach = power.inches + table.memory.noted(CHOIR, who.name)
    friendly = ally if power.target == "anyone" else power.target == "friend"
    target = common.chosen_target(deed, power.rule, reach, friendly=friendly)
    if power.sight and not common.in_sight(table, who.name, target.name):
        table.fault(power.rule, f"By the logged positions, {who.name} could not see {target.name}.")
    return target


def _why_not_disrupt(deed: Deed, enemy: Fighter) -> str:
    table = deed.table
    targeted = deed.action.target == enemy.name and battle.can(table, enemy, Can.DISRUPT_WHEN_TARGETED)
    if not targeted and not battle.can(table, enemy, Can.DISRUPT):
        return "is not a psyker"
    if (status := battle.status(table, enemy.name)) not in (words.ACTIVE, words.PINNED):
        return f"is {status}"
    near = board.within(table.state, deed.fighter.name, enemy.name, 18 + geometry.TOLERANCE)
    far = near is False or (deed.action.target == enemy.name and (deed.action.distance or 0) > 18)
    return 'was not within 18"' if far else ""


def _disrupted(deed: Deed, rolled: Tested, bonus: int) -> bool:
    table = deed.table
    for name in battle.enemies(table, deed.fighter):
        enemy = battle.fighter(table, name)
        why = "faced a double 6" if rolled.natural == 12 else _why_not_disrupt(deed, enemy)
        if not table.offered(DISRUPT, name, wise=not why):
            continue
        battle.take_part(table, enemy)
        if why:
            table.fault(_DISRUPTING, f"{name} {why}, and could not disrupt.")
        elif board.gap(table.state, deed.fighter.name, name) is None and deed.action.target != name:
            table.unchecked(_DISRUPTING, book.NEEDS_POSITIONS)
        # The book does not say whether the check's result is taken before its modifier or after.
        result = rolled.natural + table.choose("the modifier counts", list(dict.fromkeys((0, bonus))))
        need = Need(result + 1, f"to beat {result}", dice=2, words=("a disruption", "no disruption"))
        reroll: Literal["failed", None] = "failed" if battle.can(table, enemy, Can.REROLL_POWERS) else None
        against = table.test(DISRUPT, _DISRUPTING, need, name, reroll=reroll)
        if against.natural in _DOUBLES:
            _perils(table, enemy, None)
        return against.passed
    return False


def _perils(table: Battle, who: Fighter, power: Power | None) -> bool:
    """True if the psyker becomes the target of its own power."""
    rolled = table.number(PERILS, _PERILS, who.name, dice=2)
    if rolled <= 3:
        _tear_reality(table, who)
    elif rolled <= 5 and power and power.target == "enemy":
        return True
    elif rolled <= 5:
        _backlash(table, who, 6, 2)
    elif rolled <= 8:
        conditions.madden(table, who, _PERILS)
    elif rolled <= 10:
        table.memory.note("activation", _SURGE, who.name, power.word if power else "any")
        _backlash(table, who, 4, 1)
    elif battle.has(table, who.name, _POSSESSED.name):
        features.take_out(table, who, _PERILS)
    else:
        patterns.confer(table, who.name, _POSSESSED)
    return False


def _tear_reality(table: Battle, who: Fighter) -> None:
    caught = patterns.around(table, who.name, 2, _PERILS, patterns.bystanders(table, who))
    for name in caught:
        victim = battle.fighter(table, name)
        if battle.on_table(table, name) and not battle.check(table, victim, "Wil", _PERILS).passed:
            features.wound_outright(table, victim, 1)
    features.take_out(table, who, _PERILS)


def _backlash(table: Battle, who: Fighter, strength: int, damage: int) -> None:
    features.pin(table, who.name, _PERILS)
    arms = common.improvised("the Warp", strength, 0, damage)
    struck = hits.hits_on(Attack(table, who, arms, who.name, hazard=True), who.name)
    struck[0].no_save = "Perils of the Warp ignore armour"
    hits.resolve(table, struck)


@_POSSESSED.at(when.READING)
def fight_like_a_daemon(reading: Reading, _: Held) -> None:
    if reading.key == "WS":
        reading.base = 2


@_POSSESSED.at(when.ARMING)
def grow_claws(attack: Attack, _: Held) -> None:
    if attack.arms.name == "unarmed":
        attack.arms = attack.arms.changed(ap=-1, damage=2)


@_POSSESSED.at(when.END_PHASE)
def burn_out(moment: Moment, held: Held) -> None:
    casualties.set_status(moment.table, moment.fighter.name, words.OUT_OF_ACTION, held.rule)


@PSYKER.at(when.INTERRUPTING)
def surge(deed: Deed, _: Held) -> None:
    memory, name, verb = deed.table.memory, deed.fighter.name, deed.action.verb
    for allowed in (
        (verb.removeprefix("casts ").removesuffix(" on"), "any") if verb.startswith("casts ") else ()
    ):
        if memory.noted(_SURGE, name, allowed):
            memory.note("activation", _SURGE, name, allowed, value=0)
            common.make_free(deed)
            # In the book it comes before the hit that the last line has already resolved.
            deed.statuses = words.VOCABULARY.statuses


@patterns.unit_action(PSYKER, "concentrates", "basic")
def concentrate(deed: Deed) -> None:
    if battle.check(deed.table, deed.fighter, "Wil", PSYKER.rule).passed:
        deed.table.memory.note("activation", "concentrated", deed.fighter.name)


@patterns.unit_action(PSYKER, "maintains control", "simple", statuses=(*words.STANDING, words.PINNED))
def maintain_control(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    if table.state.detail == "every roll" and not powers.maintained(table, who):
        table.fault(PSYKER.rule, f"{who.name} had no Continuous Effect in play to maintain.")
    elif len(common.taken(deed)) > 1:
        table.fault(PSYKER.rule, "Maintain Control must be an activation's first action.")
    rolled = battle.check(table, who, "Wil", PSYKER.rule, ("maintaining", 3))
    if not rolled.passed or _disrupted(deed, rolled, 3):
        powers.drop(table, who)


@PSYKER.at(when.DECLARING)
def let_lapse(deed: Deed, _: Held) -> None:
    if not deed.interrupts and not common.taken(deed) and deed.action.verb != "maintains control":
        powers.drop(deed.table, deed.fighter)


@PSYKER.at(when.INJURY_TAKEN, late=True)
def lose_hold(injury: Injury, _: Held) -> None:
    if any(result != "flesh" for result in injury.results):
        powers.drop(injury.table, injury.fighter)


@PSYKER.at(when.TAKEN_OUT)
def let_go(moment: Moment, _: Held) -> None:
    powers.drop(moment.table, moment.fighter)


@PSYKER.at(when.CHECKING)
def focus(check: Check, _: Held) -> None:
    table, who = check.table, check.fighter
    if check.key != "Wil":
        return
    if table.memory.noted("concentrated", who.name):
        table.memory.note("activation", "concentrated", who.name, value=0)
        check.modifiers.append(("concentrating", 1))
    casting = features.is_actor(table, who) and check.rule.name.lower() in POWERS
    if casting and battle.can(table, who, Can.REROLL_POWERS):
        check.reroll = "failed"


@_SANCTIONED.at(when.CHECKING, late=True)
def trust_the_training(check: Check, held: Held) -> None:
    if check.key == "Wil" and not check.reroll and patterns.noted(check, held) < 2:
        check.reroll = "failed"
        check.table.memory.note("game", held.name, check.fighter.name)


@_SANCTIONED.at(when.CHECKED)
def spend_the_reroll(check: Check, held: Held) -> None:
    if patterns.noted(check, held) == 1:
        used = check.result is not None and check.result.replaced is not None
        check.table.memory.note("game", held.name, check.fighter.name, value=2 * used)
