"""Fairness tests on a file of rolls, on one game, or on every selected game."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.dice_files import HEADINGS, FaceCounts, read_faces
from battlelog_events.formats.text import fold
from battlelog_pipelines.statistics.fairness import Fairness, Sample, assess
from battlelog_pipelines.statistics.selection import Selection, rows, stored
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.audit.report import Report
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.vocabulary import D6, Die, numbered

_NUMBERED = re.compile(r"d?([2-9]|[1-9][0-9]|100)")
_PERCENTILE, _DIGITS = tuple(map(str, range(1, 101))), tuple("0123456789")
_LARGER_DICE = (8, 10, 12, 20, 100)
_LARGER_DIE_SHARE, _LARGER_DIE_ROLLS = 0.1, 5


class _Count(Struct):
    player: str | None
    die: str
    sides: tuple[str, ...]
    face: str
    times: int = 1
    rules: str | None = None


def of_file(data: bytes, source: str, die_name: str | None = None) -> Fairness:
    """Test a file of rolls. Without `die_name` the die is inferred. A face that it lacks is refused."""
    named = _die_named(die_name) if die_name else None
    # One die has a face called "roll", which is far more often a heading.
    any_die = {face for die in _known_dice().values() for face in _sides(die)}.difference(HEADINGS)
    faces = read_faces(data, source, _sides(named) if named else any_die)
    die = named or _infer_die(faces)
    if _is_ten_sided(die) and "0" in faces.counts:
        faces.counts[str(len(die.faces))] = faces.counts.pop("0") + faces.counts.get(str(len(die.faces)), 0)
    for face in faces.counts:
        if face not in _sides(die):
            advice = "" if die_name else " If this is another kind of die, name it, as in --die d10."
            raise BadInput(f'"{face}" is no face of the {die.name}.{advice}', source, faces.places[face])
    (result,) = assess([Sample(die.name, _sides(die), faces.counts)])
    return replace(result, titles=faces.titles[:10])


def of_game(report: Report) -> list[Fairness]:
    """Test each player's dice in one game. A side with no named player is listed under its own name."""
    players = {side.name: side.player or side.name for side in report.state.opened.sides}
    players |= {name: players[side] for name, side in report.state.side_of.items()}
    rules = report.state.opened.rules
    return _assess(
        _Count(players.get(judged.by or ""), judged.die.name, _sides(judged.die), str(face), 1, rules)
        for step in report.steps
        for judged in step.roll_reports
        if judged.die
        for face in (*judged.roll.first, *judged.roll.faces)
    )


@stored
def of_games(warehouse: Warehouse, selection: Selection) -> list[Fairness]:
    return _assess(rows(warehouse, selection, _Count, "faces"))


def _assess(counts: Iterable[_Count]) -> list[Fairness]:
    tallies = defaultdict[tuple[str | None, str | None, str, tuple[str, ...]], Counter[str]](Counter)
    for logged in counts:
        for count in _physical_dice(logged):
            tallies[count.rules, count.player, count.die, count.sides][count.face] += count.times
    samples = [
        Sample(die, sides, tally, player, rules) for (rules, player, die, sides), tally in tallies.items()
    ]
    return assess(sorted(samples, key=lambda sample: (sample.rules or "", sample.player or "", sample.die)))


def _physical_dice(count: _Count) -> list[_Count]:
    """Split a D100 roll into its two ten-sided dice, and drop a face that was not noted."""
    if count.face not in count.sides:
        return []
    if count.sides != _PERCENTILE:
        return [count]
    digits = zip(("tens", "units"), f"{int(count.face) % 100:02}", strict=True)
    return [replace(count, die=f"{count.die} {place}", sides=_DIGITS, face=digit) for place, digit in digits]


def _sides(die: Die) -> tuple[str, ...]:
    return tuple(map(str, die.faces))


def _known_dice() -> dict[str, Die]:
    purposes = (purpose for name in RULESETS for purpose in ruleset_named(name).vocabulary.purposes.values())
    return {fold(purpose.die.name): purpose.die for purpose in purposes}


def _numbered(name: str) -> Die | None:
    sides = _NUMBERED.fullmatch(fold(name))
    return numbered(int(sides[1])) if sides else None


def _is_ten_sided(die: Die) -> bool:
    """Whether it is a D10 or D100, which print their highest face as 0 or 00."""
    return die in (numbered(10), numbered(100))


def _die_named(name: str) -> Die:
    die = _numbered(name) or _known_dice().get(fold(name))
    if die is None:
        raise BadInput(f'there is no die called "{name}".{did_you_mean(name, _known_dice())}')
    return die


def _infer_die(faces: FaceCounts) -> Die:
    """Infer the die from its faces. D6 is the default, so one that never rolls a 6 is not taken for a D5."""
    counts = faces.counts
    if words := {face for face in counts if not face.isdigit()}:
        return max(_known_dice().values(), key=lambda die: len(words.intersection(die.faces)))
    high = sum(count for face, count in counts.items() if int(face) > len(D6.faces))
    # Totals of two dice never show a 1.
    if "1" in counts and high >= max(_LARGER_DIE_ROLLS, _LARGER_DIE_SHARE * sum(counts.values())):
        return numbered(next((sides for sides in _LARGER_DICE if sides >= max(map(int, counts))), 6))
    return D6
