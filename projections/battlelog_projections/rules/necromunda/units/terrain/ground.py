"""Climbing, leaping, jumping down, bad ground and falls (pp. 25-26 and 34-35)."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.necromunda import (
    battle,
    board,
    book,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import (
    Held,
    special_rule,
    unit,
)
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import (
    Deed,
)
from battlelog_projections.rules.necromunda.units import common
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_projections.rules.necromunda.units.terrain.features import feature
from battlelog_schemas.vocabulary import Verb

DROP, LANDING_ON = words.fact("drop", "number"), words.fact("landing on", "models")
RAILING = words.fact("railing")

CLIMBING = feature("Climbing", 34, '`Vex moves 3", climbing 2`: 2 of the 3" were climbed', form="number")
DIFFICULT = feature(
    "Difficult Terrain", 34, '`Vex moves 3", difficult terrain 2`: 2 of the 3" were in it', form="number"
)
DANGEROUS = feature(
    "Dangerous Terrain", 34, '`Vex moves 3", dangerous terrain 2: initiative 4`', form="number"
)
_OBSTACLE = feature("Obstacles", 34, '`Vex moves 4", obstacle 1` gives its height', "obstacle", "number")
_LEAP = feature(
    "Leaping Gaps", 34,
    '`Vex moves 5", leaping 2, drop 4: initiative 1, wound 4`. The gap is part of the move, and `drop` is the'
    " fall if she fails",
    "leaping", "number",
)  # fmt: skip
_JUMP = feature(
    "Jumping Down", 34,
    '`Vex moves 3", jumping down 4: initiative 5`. The height costs no Movement; a failure falls it',
    form="number",
)  # fmt: skip
_PITFALL = feature("Pitfall", 26, "`pitfall` in place of `drop`, on a leap or on `tests footing`")
_STAIRS = feature("Stairs", 25, "`Holt tests footing, on stairs, drop 4: initiative 1, wound 4`", "on stairs")
_VAT = feature("Sludge Vats", 57, "`sludge vat` in place of `drop`: a fall only pins", "sludge vat")
FALLING = unit("terrain", "Falling", 35).needs("the fall")
FALLING.written(
    '`Holt falls 6": wound 4, save 2` is a line of its own. With `landing on Dace`, `wound Dace 4` and so on'
)
EDGES = unit("terrain", "Falling Hazards", 35).needs("who is at an edge")
EDGES.written(
    "After the line that made him Prone, `Holt tests footing, drop 4, railing: initiative 2, wound 4`"
)
special_rule("Flight", 284).grants(Can.FLY).written("No fact about the ground slows it, and it never falls")


def fall(table: Battle, who: Fighter, height: float | None) -> None:
    if battle.can(table, who, Can.FLY):
        return
    features.stop(table, who)
    if battle.declared_fact(table, _PITFALL.given):
        features.take_out(table, who, _PITFALL.rule)
        return
    nimble = battle.can(table, who, Can.CATFALL)
    beneath = fact.names if (fact := battle.declared_fact(table, LANDING_ON)) else ()
    for name in beneath:
        features.pin(table, name, FALLING.rule)
    if hit := _landing(table, height, halved=bool(nimble)):
        for name in (who.name, *beneath):
            features.strike(table, battle.fighter(table, name), "fall", hit)
    standing = battle.status(table, who.name) in words.STANDING
    tries = nimble and standing and table.offered(words.INITIATIVE, who.name)
    if not (tries and battle.check(table, who, "I", book.cite("Catfall", 87)).passed):
        features.pin(table, who.name, FALLING.rule)


def _landing(table: Battle, height: float | None, *, halved: bool) -> tuple[int, int, int] | None:
    if battle.declared_fact(table, _VAT.given):
        return None
    if height is None:
        height = table.unknown(FALLING.rule, "the log does not give the drop", (0, 3, 6, 8, 10, 12, 16, 20))
    if battle.declared_fact(table, _STAIRS.given):
        return features.impact(3) if height > 3 else None
    # The table has whole inches, and does not say which way a part of one goes.
    height = math.ceil(height / 2) if halved else height
    options = dict.fromkeys(features.impact(whole) for whole in (math.floor(height), math.ceil(height)))
    return table.choose("the row of the fall table", list(options))


def _drop(table: Battle) -> float | None:
    return features.inches(table, DROP) if battle.declared_fact(table, DROP) else None


def _walks(deed: Deed) -> bool:
    """Vehicles have rules of their own for the ground."""
    table, who = deed.table, deed.fighter
    return not deed.stopped and not battle.can(table, who, Can.FLY) and not battle.can(table, who, Can.DRIVE)


def _slip(deed: Deed, height: float | None) -> None:
    """The move ends where the fighter lands."""
    table, who = deed.table, deed.fighter
    deed.stopped = True
    table.move(who.name, battle.value(table, who, "M") * 2 + 6, FALLING.rule)
    fall(table, who, height)


@CLIMBING.at(when.BEGINNING)
def climb(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if battle.can(table, who, Can.RIDE) or battle.can(table, who, Can.DRIVE):
        table.fault(book.cite("Mounted", 23), f"{who.name} is riding, and cannot climb.")
    elif _walks(deed) and not battle.can(table, who, Can.CLAMBER):
        deed.extra_inches += features.inches(table, held.unit.given)


@DIFFICULT.at(when.BEGINNING)
@DANGEROUS.at(when.BEGINNING)
@_OBSTACLE.at(when.BEGINNING)
def slow_down(deed: Deed, held: Held) -> None:
    if _walks(deed):
        deed.extra_inches += features.inches(deed.table, held.unit.given)


@DANGEROUS.at(when.BEGINNING)
def risk_it(deed: Deed, held: Held) -> None:
    """The check is made on entering, so a fighter's second move in a row may be without one."""
    table, who = deed.table, deed.fighter
    inside = table.memory.noted(held.name, who.name)
    table.memory.note("game", held.name, who.name)
    due = _walks(deed) and (not inside or table.offered(words.INITIATIVE, who.name))
    if due and not battle.check(table, who, "I", held.rule).passed:
        deed.stopped = True
        table.move(who.name, battle.value(table, who, "M") * 2 + 6, held.rule, may=True)
        features.take_out(table, who, held.rule)


@_LEAP.at(when.BEGINNING)
def leap(deed: Deed, held: Held) -> None:
    table, who, gap = deed.table, deed.fighter, features.inches(deed.table, held.unit.given)
    ignored = battle.can(table, who, Can.LEAP)
    deed.extra_inches -= min(gap, ignored)
    due = _walks(deed) and gap > ignored and gap >= board.BASE
    if due and not battle.check(table, who, "I", held.rule).passed:
        _slip(deed, _drop(table))


@_JUMP.at(when.BEGINNING)
def jump(deed: Deed, held: Held) -> None:
    table, height = deed.table, features.inches(deed.table, held.unit.given)
    penalty = (f'a drop of {height:g}"', -max(math.ceil((height - 2) / 2), 0))
    due = _walks(deed) and height > 0.5
    if due and not battle.check(table, deed.fighter, "I", held.rule, penalty).passed:
        _slip(deed, height)


def mishap(verb: str, form: Verb, rule: Rule) -> Callable[[Callable[[Deed], None]], Callable[[Deed], None]]:
    """A line for something that happens to a fighter, in anyone's turn."""
    form = replace(form, role="aftermath")
    return features.terrain_action(
        verb, form, rule, "free", words.ON_THE_TABLE, prepare=common.make_free, when_broken=True
    )


@mishap("falls", Verb(distance="direct", facts=(LANDING_ON, _PITFALL.given)), FALLING.rule)
def falls(deed: Deed) -> None:
    if battle.can(deed.table, deed.fighter, Can.FLY):
        deed.table.fault(FALLING.rule, f"{deed.fighter.name} flies, and cannot fall.")
    _slip(deed, deed.action.distance)


@mishap("tests footing", Verb(facts=(DROP, RAILING, _PITFALL.given, _STAIRS.given)), EDGES.rule)
def keep_footing(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    rolled = battle.check(table, who, "I", EDGES.rule, (RAILING, bool(deed.action.fact(RAILING))))
    if not rolled.passed or rolled.natural == 1:
        _slip(deed, _drop(table))
    elif deed.action.fact(_PITFALL.given):
        features.pin(table, who.name, _PITFALL.rule)
