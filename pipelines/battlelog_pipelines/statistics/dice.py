"""The samples that fairness is tested on: a file of rolls, one game, or every selected game."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from battlelog_events.dice_files import Faces, read_faces
from battlelog_events.text import fold
from battlelog_pipelines.statistics.fairness import Fairness, Sample, assess
from battlelog_pipelines.statistics.selection import Selection, rows
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.kernel.report import Report
from battlelog_projections.systems import SYSTEMS, system_named
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.vocabulary import D6, Die, numbered

_NUMBERED = re.compile(r"d?([2-9]|[1-9][0-9]|100)")
_LARGER_DICE = (8, 10, 12, 20, 100)
_NO_SLIP_SHARE, _NO_SLIP_ROLLS = 0.1, 5


class _Count(NamedTuple):
    player: str | None
    die: Die
    face: str
    times: int


class _StoredCount(Struct):
    rules: str
    player: str | None
    die: str
    face: str
    count: int


def of_file(data: bytes, source: str, die_name: str | None = None) -> Fairness:
    """Without a `die_name` the faces show which die it is, and a stray face is refused, not guessed about."""
    words = {face for die in _dice(SYSTEMS).values() for face in die.faces if isinstance(face, str)}
    faces = read_faces(data, source, words)
    die = _die_named(die_name) if die_name else _die_shown(faces)
    if _is_ten_sided(die) and "0" in faces.counts:
        faces.counts[str(len(die.faces))] = faces.counts.pop("0") + faces.counts.get(str(len(die.faces)), 0)
    for face in faces.counts:
        if face not in _sides(die):
            advice = "" if die_name else " If this is another kind of die, name it, as in --die d10."
            raise BadInput(f'"{face}" is no face of the {die.name}.{advice}', source, faces.places[face])
    return assess([Sample(die.name, _sides(die), faces.counts)])[0]


def of_game(report: Report) -> list[Fairness]:
    """A side with no named player goes by its own name."""
    state = report.state
    players = {side.name: side.player or side.name for side in state.opened.sides}
    return _assess(
        _Count(players.get(state.side_of.get(throw.by or "", throw.by or "")), throw.die, str(face), 1)
        for step in report.steps
        for throw in step.throws
        if throw.die
        for face in (*throw.roll.first, *throw.roll.faces)
    )


def of_games(warehouse: Warehouse, selection: Selection) -> list[Fairness]:
    stored = rows(warehouse, selection, _StoredCount, "faces")
    dice = {rules: _dice([rules]) for rules in SYSTEMS}
    return _assess(
        _Count(count.player, die, count.face, count.count)
        for count in stored
        if (die := dice.get(count.rules, {}).get(fold(count.die)) or _numbered(count.die))
    )


def _assess(counts: Iterable[_Count]) -> list[Fairness]:
    tallies: defaultdict[tuple[str | None, Die], Counter[str]] = defaultdict(Counter)
    for player, die, face, times in counts:
        if face in _sides(die):
            tallies[player, die][face] += times
    samples = [Sample(die.name, _sides(die), tally, player) for (player, die), tally in tallies.items()]
    return assess(sorted(samples, key=lambda sample: (sample.player or "", sample.die)))


def _sides(die: Die) -> list[str]:
    return [str(face) for face in die.faces]


def _dice(systems: Iterable[str]) -> dict[str, Die]:
    purposes = (purpose for name in systems for purpose in system_named(name).vocabulary.purposes.values())
    return {fold(purpose.die.name): purpose.die for purpose in purposes}


def _numbered(name: str) -> Die | None:
    sides = _NUMBERED.fullmatch(fold(name))
    return numbered(int(sides[1])) if sides else None


def _is_ten_sided(die: Die) -> bool:
    """Such dice print their highest face as 0 or 00."""
    return die in (numbered(10), numbered(100))


def _die_named(name: str) -> Die:
    known = {key.removesuffix(" dice").removesuffix(" die"): die for key, die in _dice(SYSTEMS).items()}
    die = _numbered(name) or known.get(fold(name).removesuffix(" dice").removesuffix(" die"))
    if die is None:
        raise BadInput(f'there is no die called "{name}".{did_you_mean(name, known)}')
    return die


def _die_shown(faces: Faces) -> Die:
    """A D6 unless the file plainly shows another die: one that never rolls a 6 must not pass as a D5."""
    counts = faces.counts
    if words := {face for face in counts if not face.isdigit()}:
        return max(_dice(SYSTEMS).values(), key=lambda die: len(words.intersection(die.faces)))
    high = sum(count for face, count in counts.items() if int(face) > len(D6.faces))
    # Totals of two dice never show a 1.
    if "1" in counts and high >= max(_NO_SLIP_ROLLS, _NO_SLIP_SHARE * sum(counts.values())):
        return numbered(next((sides for sides in _LARGER_DICE if sides >= max(map(int, counts))), 6))
    return D6
