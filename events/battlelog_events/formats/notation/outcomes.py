"""Parses the outcomes that follow `->` or `=>` on a line."""

import re
from collections.abc import Sequence

from battlelog_events.formats.notation.names import Lexicon
from battlelog_events.formats.notation.scanner import Cursor, Words, split, words
from battlelog_schemas import events as ev

_WOUNDS = re.compile(r"(loses|regains) (\d{1,5}|a|one|two|three) wounds?\b", re.I)
_NUMBER_WORDS = {"a": 1, "one": 1, "two": 2, "three": 3}
_SIGNED = re.compile(r"[-+]\d{1,5}\b")
_POSITION = re.compile(r"at [-+.\d?]", re.I)
_COUNT = re.compile(r"\d{1,5}\b")
_FORMS = ("loses 1 wound", "regains 1 wound", "in contact with", "out of contact with", "no longer", "at")


def outcomes(cursor: Cursor, lexicon: Lexicon, actor: str | None) -> list[ev.Outcome]:
    if cursor.accept("nothing"):
        return []
    found = [_outcome(cursor, lexicon, actor)]
    while (cursor.accept(",") or cursor.accept(";")) and cursor.rest:
        found.append(_outcome(cursor, lexicon, actor))
    return found


def _outcome(cursor: Cursor, lexicon: Lexicon, actor: str | None) -> ev.Outcome:
    start = cursor.position
    subjects: list[tuple[str, int, ev.Scope]] = [
        (name, end, "model" if name in lexicon.models else "unit")
        for name, end in cursor.candidates(lexicon.combatants)
    ]
    subjects += [(name, end, "side") for name, end in cursor.candidates(lexicon.sides)]
    for name, end, scope in subjects:
        cursor.advance(end)
        if outcome := _subject_outcome(cursor, lexicon, name, scope):
            return outcome
    cursor.position = start
    if cursor.accept("miss") or cursor.accept("misses") or cursor.accept("missed"):
        return ev.Missed()
    # A fighter called Bolt must not hide a bolt pistol.
    carried = next(cursor.candidates(lexicon.carried(actor)[0]), None)
    bearer = actor if actor in lexicon.models and (carried or not subjects) else None
    if bearer and (outcome := _weapon_outcome(cursor, lexicon, bearer, required=False)):
        return outcome
    vocabulary = lexicon.vocabulary
    if not subjects:
        cursor.position = start
        starts = [*lexicon.combatants.spellings, *lexicon.sides.spellings, *lexicon.carried(actor)[1], "miss"]
        cursor.fail("an outcome", starts)
    cursor.advance(subjects[0][1])
    known = [*vocabulary.statuses, *vocabulary.conditions, *vocabulary.counters, *_FORMS]
    return cursor.fail(f"what became of {subjects[0][0]}", known)


def _subject_outcome(cursor: Cursor, lexicon: Lexicon, name: str, scope: ev.Scope) -> ev.Outcome | None:
    vocabulary = lexicon.vocabulary
    if scope == "model" and (outcome := _model_outcome(cursor, lexicon, name)):
        return outcome
    start = cursor.position
    count = cursor.match(_COUNT)
    counters = {spelling: key for key in vocabulary.counters for spelling in (key, f"{key}s")}
    if counter := cursor.find(Words(counters)):
        by = cursor.match(_SIGNED) or count
        return ev.CounterChanged(name, counter, int(by[0]) if by else 1, scope)
    cursor.position = start
    fitting = [
        key for key, its_scope in vocabulary.conditions.items() if (its_scope == "side") == (scope == "side")
    ]
    if change := _condition_change(cursor, lexicon, fitting):
        return ev.ConditionChanged(name, *change, scope)
    return None


def _model_outcome(cursor: Cursor, lexicon: Lexicon, name: str) -> ev.Outcome | None:
    if cursor.accept("'s"):
        return _weapon_outcome(cursor, lexicon, name, required=True)
    if wounds := cursor.match(_WOUNDS):
        count = _NUMBER_WORDS.get(wounds[2].lower()) or int(wounds[2])
        return ev.WoundsLost(name, count if wounds[1].lower() == "loses" else -count)
    for phrase, on in (("in contact with", True), ("out of contact with", False)):
        if cursor.accept(phrase):
            return ev.ContactChanged(name, cursor.expect(words(lexicon.models), "a model"), on)
    if _POSITION.match(cursor.rest) and cursor.accept("at"):
        if cursor.accept("?"):
            return ev.Moved(name)
        return ev.Moved(name, (cursor.number("a position, as two numbers"), cursor.number("a second number")))
    cursor.accept("is")
    status = cursor.find(words(lexicon.vocabulary.statuses, lexicon.vocabulary.synonyms))
    return ev.StatusChanged(name, status) if status else None


def _weapon_outcome(cursor: Cursor, lexicon: Lexicon, bearer: str, *, required: bool) -> ev.Outcome | None:
    conditions = lexicon.vocabulary.weapon_conditions
    spellings = "|".join(map(re.escape, _spellings(lexicon, conditions).spellings))
    ending = re.search(rf" (?:not )?(?:{spellings})\b", "".join(split(cursor.rest, ",")[:1]), re.I)
    if not ending and not required and not next(cursor.candidates(lexicon.carried(bearer)[0]), None):
        return None
    named = Cursor(cursor.rest[: ending.start()] if ending else cursor.rest)
    use = lexicon.weapon(named, bearer)
    cursor.advance(cursor.position + named.position)
    if not (change := _condition_change(cursor, lexicon, conditions)):
        cursor.fail(f"what became of the {use.weapon}", conditions)
    return ev.WeaponChanged(bearer, use.weapon, *change, use.profile)


def _spellings(lexicon: Lexicon, conditions: Sequence[str]) -> Words[str]:
    return words([*conditions, *(f"no longer {key}" for key in conditions)], lexicon.vocabulary.synonyms)


def _condition_change(cursor: Cursor, lexicon: Lexicon, conditions: Sequence[str]) -> tuple[str, bool] | None:
    """Reads a condition, and whether it is gained (True) or lost (False)."""
    negated = cursor.accept("not")
    phrase = cursor.find(_spellings(lexicon, conditions))
    if phrase is None:
        return None
    condition = phrase.removeprefix("no longer ")
    return condition, (phrase == condition) != negated
