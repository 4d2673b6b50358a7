"""Parses the rolls and choices of an action: `hit 3, nerve Holt 3+2, choosing follow up = False`."""

import re

from msgspec.structs import replace

from battlelog_events.formats.notation.names import Lexicon
from battlelog_events.formats.notation.scanner import Cursor
from battlelog_events.formats.notation.stems import ARTICLES, stems
from battlelog_events.formats.notation.typos import hint
from battlelog_schemas import events as ev, limits
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import Purpose

_FACE = re.compile(r"[\w?]+")
_NUMBER = re.compile(r"(?:\d+|\?)(?![\w\"])")
_AGAIN = r"(?:re-?roll(?:ed|s)?|parried|parry)(?: to)?"
_REROLLED = re.compile(rf">|{_AGAIN}\b(?= [\w?])|\({_AGAIN}(?= [\w+]+\))", re.I)
_REMARK = re.compile(
    r"\((?!re-?roll)[^()]*\)|= ?\d+|\"(?!\w)|"
    r"(?:inch(?:es)?|y(?:ar)?ds?|ok|(?:and )?(?:pass(?:ed|es)?|fail(?:ed|s)?))\b"
    r"|, [-+]\d (?:for|from) [^,;:>]*?(?= ?(?:[,;]|->|=>|$))",
    re.I,
)
_TO = re.compile(r"(?:to|rolls?)\b", re.I)
_ROLLED_A = re.compile(r"(?:roll(?:s|ed)? )?(?:an? )?(?=[\d?])", re.I)
_BEFORE_PURPOSE = re.compile(
    rf"(?:(?:to|for|(?:roll|fail)(?:s|ed)?|passe[sd]|makes?|made|{'|'.join(ARTICLES)})\b ?)+", re.I
)
# "on" is left out, and so is the plus of "4+ to hit": both give the number needed, and not the die.
_BEFORE_DICE = re.compile(r"(?:(?:(?:roll|check|test|dice|die)s?|rolled|with|of|was|an?)\b ?)+|=", re.I)
_DIE = r"(?:\d{1,3}|\?)"
_DICE_FIRST = re.compile(rf"({_DIE}(?:(?: ?[+>] ?|, | | and ){_DIE}){{0,99}}) (?:to|for)(?: the)? ", re.I)
_NOT_ROLLED = re.compile(r"(?:none|n/a|-(?!>))", re.I)
_END_OF_ITEM = re.compile(r" ?(?:[,:]|->|=>|\.\.\.)")
_NEXT_ROLL = re.compile(r"[,;]? ?(?:and then|and|then)\b|[,;]|(?:vs?\b\.?|\.)(?= \w| \")", re.I)
_EQUALS = re.compile(" ?=")
_VERDICT = re.compile(r"(?:pass(?:e[sd])?|fail(?:s|ed)?|ok|stays|holds|saved|miss(?:es|ed)?)\.?$", re.I)
_SCATTER, _DISTANCE = "scatter", "distance"


def start_here(cursor: Cursor, lexicon: Lexicon) -> bool:
    """Whether a roll comes next, which lets a line leave out its colon."""
    after = cursor.ahead()
    # Only a comma tells `, 4 to hit` from the distance of `moves 4 to fall back`.
    if cursor.text[: cursor.position].endswith(", ") and _dice_first(cursor.ahead(), lexicon):
        return True
    return bool((purpose := after.find(lexicon.purposes)) and face_is_next(after, lexicon, purpose))


def fact_is_next(cursor: Cursor, lexicon: Lexicon) -> bool:
    """Whether a fact such as `catching Dace` comes next among the dice."""
    is_a_roll = cursor.sees(lexicon.purposes) or _names_someone(cursor, lexicon) or cursor.peek("choosing")
    return cursor.sees(lexicon.facts) and not is_a_roll and not _reroll_word(cursor.ahead(), lexicon)


def verdict_is_next(cursor: Cursor, lexicon: Lexicon, purpose: str | None = None) -> bool:
    """Whether the line ends with a word such as `passed` or `broken`, which is no face of this die."""
    if purpose and face_is_next(cursor, lexicon, purpose):
        return False
    states = lexicon.words(*lexicon.vocabulary.statuses, *lexicon.vocabulary.conditions)
    return bool(_VERDICT.match(cursor.rest) or states.get(cursor.rest.removesuffix(".")))


def check_count(rolled: list[ev.Rolled]) -> None:
    if len(rolled) > limits.DICE_IN_AN_ACTION:
        raise BadInput(f"an action may have at most {limits.DICE_IN_AN_ACTION:,} rolls.")


def read(cursor: Cursor, lexicon: Lexicon, declared: ev.Declared) -> tuple[list[ev.Rolled], list[ev.Chose]]:
    """Reads the rolls and choices after the colon. A roll-off names only sides: its verb is the purpose."""
    rolled: list[ev.Rolled] = []
    choices: list[ev.Chose] = []
    roll_off = declared.actor is None and declared.verb in lexicon.vocabulary.purposes
    # Bare dice belong to the roll before them, or else to the one that the verb names: "tests cool: 3+4".
    purpose, about = implied_purpose(declared, lexicon), None
    while cursor.rest and not cursor.peek("->", "=>", "..."):
        if cursor.accept("choosing"):
            topic = cursor.text_until(_EQUALS)
            cursor.accept("=")
            choices.append(ev.Chose(topic, cursor.text_until(_END_OF_ITEM)))
        elif roll_off:
            side = cursor.expect(lexicon.sides, "a side")
            cursor.match(_TO)
            rolled += _rolls(cursor, lexicon, declared.verb, side)
        elif again := _reroll_word(cursor, lexicon):
            _reroll(rolled, _rolls(cursor, lexicon, again, None))
        elif dice := _dice_first(cursor, lexicon):
            if purpose and rolled and re.search(",|and", dice):
                raise BadInput(f'some of "{dice}" could be more {purpose} dice. Put each purpose first.')
            name, whose = (
                cursor.expect(lexicon.purposes, "what a roll is for"),
                cursor.find(lexicon.combatants),
            )
            faces = Cursor(dice.replace(",", ""))
            rolled += _rolls(faces, lexicon, name, whose)
            faces.finish()
            cursor.match(_REMARK)
            purpose = None
        elif purpose and _is_distance(cursor, lexicon, purpose):
            rolled += _rolls(cursor, lexicon, _DISTANCE, about)
        elif not _skip_absent(cursor, lexicon):
            if not _names_someone(cursor, lexicon):
                cursor.match(_ROLLED_A)
            if not purpose or cursor.sees(lexicon.purposes) or not face_is_next(cursor, lexicon, purpose):
                purpose, about = _purpose_and_subject(cursor, lexicon)
                purpose = purpose if rolled else _as_first_roll(purpose, declared, lexicon)
                purpose = lexicon.own_die(purpose, declared.actor)
            more, looked_up = _rolls_and_result(cursor, lexicon, purpose, about)
            rolled, choices = [*rolled, *more], [*choices, *looked_up]
        check_count(rolled)
        goes_on = cursor.match(_NEXT_ROLL)
        if not goes_on or verdict_is_next(cursor, lexicon, purpose) or fact_is_next(cursor, lexicon):
            break
    return rolled, choices


def _rolls_and_result(
    cursor: Cursor, lexicon: Lexicon, purpose: str, about: str | None
) -> tuple[list[ev.Rolled], list[ev.Chose]]:
    """Reads the dice of one purpose and, as in `93 (chest)`, what the players read off a table for them."""
    results, after = lexicon.vocabulary.purposes[purpose].results, cursor.ahead()
    die, bracket = after.match(_NUMBER), after.accept("(")
    result = after.find(lexicon.words(*results))
    if result is None or (bracket and not after.accept(")")):
        return [] if cursor.match(_NOT_ROLLED) else _rolls(cursor, lexicon, purpose, about), []
    cursor.position = after.position
    return _rolls(Cursor(die[0]), lexicon, purpose, about) if die else [], [ev.Chose(purpose, result)]


def _dice_first(cursor: Cursor, lexicon: Lexicon) -> str | None:
    """Consumes the `rolled a 4 to` of `rolled a 4 to hit`, and returns the dice."""
    after = cursor.ahead()
    if after.match(_ROLLED_A) and (found := after.match(_DICE_FIRST)) and after.sees(lexicon.purposes):
        cursor.position = after.position
        return found[1]
    return None


def _as_first_roll(purpose: str, declared: ev.Declared, lexicon: Lexicon) -> str:
    """An attack that begins `hits 4` means its hit roll, even in rules that have a roll called "hits"."""
    vocabulary = lexicon.vocabulary
    hit_rolls = (name for name, each in vocabulary.purposes.items() if each.role == "hit")
    if vocabulary.purposes[purpose].role or vocabulary.verbs[declared.verb].role != "attack":
        return purpose
    return next((name for name in hit_rolls if stems(name) == stems(purpose)), purpose)


def implied_purpose(declared: ev.Declared, lexicon: Lexicon) -> str | None:
    """What an action's dice are for, if they are written with no purpose."""
    named = map(lexicon.purposes.get, f"{declared.verb} {declared.object or ''}".split())
    return lexicon.vocabulary.verbs[declared.verb].roll or next(filter(None, named), None)


def _reroll_word(cursor: Cursor, lexicon: Lexicon) -> str | None:
    """Consumes the `parry` of `parry 2` or `Holt parries 2`, and returns the roll that it is about."""
    rerolls, after = lexicon.vocabulary.rerolls, cursor.ahead()
    after.find(lexicon.combatants)
    if cursor.sees(lexicon.purposes) or not (word := after.find(lexicon.words(*rerolls))):
        return None
    after.match(_TO)
    cursor.position = after.position
    return rerolls[word]


def _reroll(rolled: list[ev.Rolled], again: list[ev.Rolled]) -> None:
    """Puts each die in place of the one that it names, as in `parry 4>2`, or else of the highest."""
    for new in again:
        fitting = {
            at: old.faces[0]
            for at, old in enumerate(rolled)
            if old.purpose == new.purpose and not old.first and new.first in ((), old.faces)
        }
        if not fitting:
            raise BadInput(f'no {new.purpose} die before it fits that re-roll. Write "{new.purpose} 5>2".')
        at = max(fitting, key=lambda index: face if isinstance(face := fitting[index], int) else 0)
        rolled[at] = replace(rolled[at], faces=new.faces, first=rolled[at].faces)


def _skip_absent(cursor: Cursor, lexicon: Lexicon) -> bool:
    """Consumes `no save` and the like."""
    after, rerolls = cursor.ahead(), lexicon.words(*lexicon.vocabulary.rerolls)
    if absent := bool(after.accept("no") and (after.find(lexicon.purposes) or after.find(rerolls))):
        cursor.position = after.position
    return absent


def _purpose_and_subject(cursor: Cursor, lexicon: Lexicon) -> tuple[str, str | None]:
    """Reads `nerve Holt` or `Holt nerve`. A name that is also a face of the die must be in quotes."""
    about = None
    if not cursor.sees(lexicon.purposes):
        about = cursor.find(lexicon.combatants)
        cursor.accept("'s")
    if not cursor.sees(lexicon.purposes):
        cursor.match(_BEFORE_PURPOSE)
    purpose = cursor.expect(lexicon.purposes, 'what a roll is for, or "->" and the outcome')
    if not face_is_next(cursor, lexicon, purpose) and not _names_someone(cursor, lexicon):
        cursor.match(_BEFORE_DICE)
    cursor.accept(":")
    if about or face_is_next(cursor, lexicon, purpose):
        return purpose, about
    for name, end in (*cursor.candidates(lexicon.combatants), *cursor.candidates(lexicon.sides)):
        if cursor.text.startswith(" ", end) and _FACE.match(cursor.text, end + 1):
            cursor.advance(end)
            return purpose, name
    return purpose, None


def _names_someone(cursor: Cursor, lexicon: Lexicon) -> bool:
    return cursor.sees(lexicon.combatants) or cursor.sees(lexicon.sides)


def _is_distance(cursor: Cursor, lexicon: Lexicon, name: str) -> bool:
    """Whether a number comes next that the Scatter die cannot show."""
    purposes = lexicon.vocabulary.purposes
    has_arrows = name == _SCATTER and _DISTANCE in purposes and "arrow" in purposes[name].die.faces
    return has_arrows and cursor.peek_number()


def _named_face(cursor: Cursor, lexicon: Lexicon, name: str) -> str | None:
    faces = lexicon.vocabulary.purposes[name].die.faces
    named = [face for face in faces if isinstance(face, str)]
    return cursor.find(lexicon.words(*named)) if named and not cursor.peek('"') else None


def face_is_next(cursor: Cursor, lexicon: Lexicon, name: str) -> bool:
    return bool(cursor.ahead().match(_NUMBER) or _named_face(cursor.ahead(), lexicon, name))


def _rolls(cursor: Cursor, lexicon: Lexicon, name: str, about: str | None) -> list[ev.Rolled]:
    purpose = lexicon.vocabulary.purposes[name]
    written: list[tuple[tuple[ev.Face, ...], tuple[ev.Face, ...]]] = []
    while _FACE.match(cursor.text, cursor.position) and not cursor.ahead().match(_NEXT_ROLL):
        if written and verdict_is_next(cursor, lexicon, name):
            break
        if _is_distance(cursor, lexicon, name):
            # `scatter arrow 4"` is two dice.
            arrows = [ev.Rolled(name, faces, about, first) for first, faces in written]
            distance = _rolls(cursor, lexicon, _DISTANCE, about)
            return [*(arrows or [ev.Rolled(name, (ev.UNNOTED,), about)]), *distance]
        first: tuple[ev.Face, ...] = ()
        faces = _dice(cursor, lexicon, name)
        if again := cursor.match(_REROLLED):
            first, faces = faces, _dice(cursor, lexicon, name)
            if again[0].startswith("("):
                cursor.accept(")")
        written.append((first, faces))
        while cursor.match(_REMARK):
            pass
        _skip_and(cursor, lexicon, name)
    if not written:
        cursor.fail(f"the {name} dice, or ? for one that was not noted")
    singles = [faces[0] for first, faces in written if not first and len(faces) == 1]
    if purpose.dice == (len(written),) == (len(singles),) and set(singles) <= set(purpose.die.faces):
        # "cool 3 4" is one roll of two dice, not two totals.
        written = [((), tuple(singles))]
    rolled = []
    for first, faces in written:
        first, first_total = _faces_or_total(first, name, purpose)
        faces, total = _faces_or_total(faces, name, purpose)
        rolled.append(ev.Rolled(name, faces, about, first, total, first_total))
    return rolled


def _skip_and(cursor: Cursor, lexicon: Lexicon, name: str) -> None:
    """Consumes the `and` of `hit 4 and 5`, but not one that leads to another purpose."""
    after = cursor.ahead()
    if after.accept("and") and face_is_next(after, lexicon, name) and not _dice_first(after.ahead(), lexicon):
        cursor.position = after.position


def _dice(cursor: Cursor, lexicon: Lexicon, name: str) -> tuple[ev.Face, ...]:
    faces = [_face(cursor, lexicon, name)]
    while cursor.accept("+"):
        faces.append(_face(cursor, lexicon, name))
    return tuple(faces)


def _face(cursor: Cursor, lexicon: Lexicon, name: str) -> ev.Face:
    if face := _named_face(cursor, lexicon, name):
        return face
    found = cursor.match(_FACE) or cursor.fail(f"the {name} dice")
    text = found[0]
    if text.isdecimal() and len(text) < 5:
        return 100 if text == "00" else int(text)
    if text == ev.UNNOTED:
        return text
    if lexicon.purposes.get(text) or lexicon.sides.get(text):
        raise BadInput(f'put a comma before "{text}".')
    purpose = lexicon.vocabulary.purposes[name]
    known = [*map(str, purpose.die.faces), *lexicon.combatants.spellings, *lexicon.purposes.spellings]
    raise BadInput(_no_such_face(text, name, purpose) + hint(text, known))


def _faces_or_total(
    faces: tuple[ev.Face, ...], name: str, purpose: Purpose
) -> tuple[tuple[ev.Face, ...], int | None]:
    """Returns a roll's faces, and its total if that is all that was written."""
    strange = [face for face in faces if face != ev.UNNOTED and face not in purpose.die.faces]
    if faces in ((), (ev.UNNOTED,)) or (len(faces) in purpose.dice and not strange):
        return faces, None
    if len(faces) == 1 and isinstance(total := faces[0], int) and max(purpose.dice) > 1:
        least, most = min(purpose.dice), max(purpose.dice) * len(purpose.die.faces)
        if not least <= total <= most:
            raise BadInput(f"the {name} dice total {least} to {most}, not {total}.")
        return (ev.UNNOTED,), total
    if strange:
        raise BadInput(_no_such_face(strange[0], name, purpose))
    example = "+".join(map(str, (purpose.die.faces * purpose.dice[0])[2 : 2 + purpose.dice[0]]))
    count, text = " or ".join(map(str, purpose.dice)), "+".join(map(str, faces))
    raise BadInput(
        f'"{text}" is not one {name} roll, which takes {count} of its dice, as in "{name} {example}".'
    )


def _no_such_face(face: ev.Face, name: str, purpose: Purpose) -> str:
    shown = [str(each) for each in dict.fromkeys(purpose.die.faces)]
    listed = ", ".join(shown) if len(shown) <= 6 else f"{shown[0]} to {shown[-1]}"
    return f'the {name} die has no face "{face}": it shows {listed}.'
