"""The outcomes after an arrow."""

import re
from collections.abc import Sequence

from battlelog_events.formats.notation.names import Cast
from battlelog_events.formats.notation.scanner import Cursor, Words, split, words
from battlelog_schemas import events as ev

_WOUNDS = re.compile(r"(loses|regains) (\d{1,5}|a|one|two|three) wounds?\b", re.I)
_SMALL = {"a": 1, "one": 1, "two": 2, "three": 3}
_SIGNED = re.compile(r"[-+]\d{1,5}\b")
_POSITION = re.compile(r"at [-+.\d?]", re.I)
_COUNT = re.compile(r"\d{1,5}\b")
_FORMS = ("loses 1 wound", "regains 1 wound", "in contact with", "out of contact with", "no longer", "at")


def outcomes(cursor: Cursor, cast: Cast, actor: str | None) -> list[ev.Outcome]:
    if cursor.takes("nothing"):
        return []
    found = [_outcome(cursor, cast, actor)]
    while (cursor.takes(",") or cursor.takes(";")) and cursor.rest:
        found.append(_outcome(cursor, cast, actor))
    return found


def _outcome(cursor: Cursor, cast: Cast, actor: str | None) -> ev.Outcome:
    start = cursor.at
    subjects: list[tuple[str, int, ev.Scope]] = [
        (name, end, "model" if name in cast.models else "unit")
        for name, end in cursor.candidates(cast.pieces)
    ]
    subjects += [(name, end, "side") for name, end in cursor.candidates(cast.sides)]
    for name, end, scope in subjects:
        cursor.advance(end)
        if outcome := _of_subject(cursor, cast, name, scope):
            return outcome
    cursor.at = start
    if cursor.takes("miss") or cursor.takes("misses") or cursor.takes("missed"):
        return ev.Missed()
    # A fighter called Bolt must not hide a bolt pistol.
    carried = next(cursor.candidates(cast.carried(actor)[0]), None)
    if (
        actor in cast.models
        and (carried or not subjects)
        and (outcome := _of_weapon(cursor, cast, actor, surely=False))
    ):
        return outcome
    vocabulary = cast.vocabulary
    if not subjects:
        cursor.at = start
        starts = [*cast.pieces.spellings, *cast.sides.spellings, *cast.carried(actor)[1], "miss"]
        cursor.refuse("an outcome", starts)
    cursor.advance(subjects[0][1])
    known = [*vocabulary.statuses, *vocabulary.conditions, *vocabulary.counters, *_FORMS]
    return cursor.refuse(f"what became of {subjects[0][0]}", known)


def _of_subject(cursor: Cursor, cast: Cast, name: str, scope: ev.Scope) -> ev.Outcome | None:
    vocabulary = cast.vocabulary
    if scope == "model" and (outcome := _of_model(cursor, cast, name)):
        return outcome
    start = cursor.at
    count = cursor.match(_COUNT)
    counters = {spelling: key for key in vocabulary.counters for spelling in (key, f"{key}s")}
    if counter := cursor.find(Words(counters)):
        by = cursor.match(_SIGNED) or count
        return ev.CounterChanged(name, counter, int(by[0]) if by else 1, scope)
    cursor.at = start
    fitting = [
        key for key, its_scope in vocabulary.conditions.items() if (its_scope == "side") == (scope == "side")
    ]
    if switched := _switch(cursor, cast, fitting):
        return ev.ConditionChanged(name, *switched, scope)
    return None


def _of_model(cursor: Cursor, cast: Cast, name: str) -> ev.Outcome | None:
    if cursor.takes("'s"):
        return _of_weapon(cursor, cast, name, surely=True)
    if wounds := cursor.match(_WOUNDS):
        count = _SMALL.get(wounds[2].lower()) or int(wounds[2])
        return ev.WoundsLost(name, count if wounds[1].lower() == "loses" else -count)
    for phrase, on in (("in contact with", True), ("out of contact with", False)):
        if cursor.takes(phrase):
            return ev.ContactChanged(name, cursor.expect(words(cast.models), "a model"), on)
    if _POSITION.match(cursor.rest) and cursor.takes("at"):
        if cursor.takes("?"):
            return ev.Moved(name)
        return ev.Moved(name, (cursor.number("a position, as two numbers"), cursor.number("a second number")))
    cursor.takes("is")
    status = cursor.find(words(cast.vocabulary.statuses, cast.vocabulary.synonyms))
    return ev.StatusChanged(name, status) if status else None


def _of_weapon(cursor: Cursor, cast: Cast, bearer: str, *, surely: bool) -> ev.Outcome | None:
    conditions = cast.vocabulary.weapon_conditions
    spellings = "|".join(map(re.escape, _spellings(cast, conditions).spellings))
    ending = re.search(rf" (?:not )?(?:{spellings})\b", "".join(split(cursor.rest, ",")[:1]), re.I)
    if not ending and not surely and not next(cursor.candidates(cast.carried(bearer)[0]), None):
        return None
    named = Cursor(cursor.rest[: ending.start()] if ending else cursor.rest)
    use = cast.weapon(named, bearer)
    cursor.advance(cursor.at + named.at)
    if not (switched := _switch(cursor, cast, conditions)):
        cursor.refuse(f"what became of the {use.weapon}", conditions)
    return ev.WeaponChanged(bearer, use.weapon, *switched, use.profile)


def _spellings(cast: Cast, conditions: Sequence[str]) -> Words[str]:
    return words([*conditions, *(f"no longer {key}" for key in conditions)], cast.vocabulary.synonyms)


def _switch(cursor: Cursor, cast: Cast, conditions: Sequence[str]) -> tuple[str, bool] | None:
    """A condition, and whether it is gained or lost."""
    negated = cursor.takes("not")
    phrase = cursor.find(_spellings(cast, conditions))
    if phrase is None:
        return None
    condition = phrase.removeprefix("no longer ")
    return condition, (phrase == condition) != negated
