"""An action's line: `ACTOR VERB TARGET with WEAPON at N", FACTS: ROLLS -> OUTCOMES`."""

import re

from battlelog_events.formats.notation.names import Cast
from battlelog_events.formats.notation.scanner import Cursor
from battlelog_events.formats.text import fold
from battlelog_schemas import events as ev
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.vocabulary import Purpose, Verb

_DICE = r"[\w?]+(?: ?\+ ?[\w?]+)*"
_ROLL = re.compile(rf"({_DICE})(?: ?> ?({_DICE}))?")
_END_OF_ITEM = re.compile(r" ?(?:[,:]|->|=>|\.\.\.)")
_NAME_AHEAD = re.compile(r'(?!(?:with|at)\b)[^\W\d]|"', re.I)
_REST_OF_FACE = {"flesh": "wound", "serious": "injury", "out": "of action"}
_EQUALS = re.compile(" ?=")


def starts_action(cursor: Cursor, cast: Cast) -> bool:
    for known in (cast.pieces, cast.sides):
        for _, end in cursor.candidates(known):
            after = Cursor(cursor.text[end:].lstrip())
            if after.find(cast.verbs) and not after.sees("("):
                return True
    return False


def action(cursor: Cursor, cast: Cast) -> ev.Declared:
    actor, name = _actor_and_verb(cursor, cast)
    verb = cast.vocabulary.verbs[name]
    target = None
    if verb.target == "required":
        target = cursor.expect(cast.pieces, f"who {actor} {name}")
    elif verb.target == "optional":
        target = cursor.find(cast.pieces)
        if target is None and _NAME_AHEAD.match(cursor.rest) and not _sees_fact(cursor, cast):
            cursor.refuse(f"who {actor} {name}", cast.pieces.spellings)

    weapons: list[ev.WeaponUse] = []
    distance = None
    if verb.weapon == "direct" and cursor.rest and not cursor.sees(":", ",", "->", "=>"):
        weapons.append(cast.weapon(cursor, actor))
    if verb.distance == "direct" and (cursor.sees_number() or cursor.sees("½")):
        distance = cursor.inches()
    facts: list[ev.Fact] = []
    while True:
        comma = cursor.takes(",")
        if verb.weapon == "with" and not weapons and cursor.takes("with"):
            weapons.append(cast.weapon(cursor, actor))
            while cursor.takes("and"):
                weapons.append(cast.weapon(cursor, actor))
        elif (
            verb.distance == "at" and distance is None and not _sees_fact(cursor, cast) and cursor.takes("at")
        ):
            distance = cursor.inches()
        elif comma or _sees_fact(cursor, cast):
            facts.append(_fact(cursor, cast))
        else:
            return ev.Declared(name, actor, target, tuple(weapons), distance, tuple(facts))


def _sees_fact(cursor: Cursor, cast: Cast) -> bool:
    return next(cursor.candidates(cast.facts), None) is not None


def _actor_and_verb(cursor: Cursor, cast: Cast) -> tuple[str | None, str]:
    """A side may share its name with a model, and one name may begin another, so the verb decides."""
    start = cursor.at
    actors = [(name, end, "model") for name, end in cursor.candidates(cast.pieces)]
    actors += [(name, end, "side") for name, end in cursor.candidates(cast.sides)]
    for name, end, kind in actors:
        cursor.advance(end)
        if (verb := cursor.find(cast.verbs)) and cast.vocabulary.verbs[verb].actor == kind:
            return name, verb
    cursor.at = start
    if (verb := cursor.find(cast.verbs)) and cast.vocabulary.verbs[verb].actor == "nobody":
        return None, verb
    if not actors:
        cursor.at = start
        cursor.refuse("a fighter, a side or a keyword", cast.line_starts)
    name, end, kind = actors[0]
    cursor.advance(end)
    return cursor.refuse(f"what {name} does", _verbs_of(cast, kind))


def _verbs_of(cast: Cast, kind: str) -> list[str]:
    verbs: dict[str, Verb] = cast.vocabulary.verbs
    return [name for name, verb in verbs.items() if verb.actor == kind]


def _fact(cursor: Cursor, cast: Cast) -> ev.Fact:
    name = cursor.expect(cast.facts, "a fact")
    match cast.vocabulary.facts[name]:
        case "number":
            number = cursor.number(f'a number after "{name}"')
            cursor.takes("+")
            return ev.Fact(name, (number,))
        case "point":
            return ev.Fact(name, (cursor.number("two numbers"), cursor.number("a second number")))
        case "models":
            return ev.Fact(name, names=() if cursor.takes("nobody") else cast.listed(cursor, cast.pieces))
        case "word":
            return ev.Fact(name, names=(cursor.text_until(_END_OF_ITEM),))
    return ev.Fact(name)


def rolls(cursor: Cursor, cast: Cast, declared: ev.Declared) -> tuple[list[ev.Rolled], list[ev.Chose]]:
    """In a roll-off the verb is the purpose, and only the sides are named."""
    rolled: list[ev.Rolled] = []
    choices: list[ev.Chose] = []
    implied = declared.verb if declared.actor is None and declared.verb in cast.vocabulary.purposes else None
    while cursor.rest and not cursor.sees("->", "=>", "..."):
        if cursor.takes("choosing"):
            topic = cursor.text_until(_EQUALS)
            cursor.takes("=")
            choices.append(ev.Chose(topic, cursor.text_until(_END_OF_ITEM)))
        elif implied:
            rolled += _faces(cursor, cast, implied, cursor.expect(cast.sides, "a side"))
        else:
            purpose = cursor.expect(cast.purposes, "what a roll is for")
            rolled += _faces(cursor, cast, purpose, _named(cursor, cast, purpose))
        if len(rolled) > limits.DICE_IN_AN_ACTION:
            raise BadInput(f"an action may have at most {limits.DICE_IN_AN_ACTION:,} rolls.")
        if not cursor.takes(",") and not cursor.takes(";"):
            break
    return rolled, choices


def _named(cursor: Cursor, cast: Cast, purpose: str) -> str | None:
    """A fighter called 2, or Flesh, must be quoted here."""
    start = _ROLL.match(cursor.text, cursor.at)
    if start and start[0].lower() in map(str, cast.vocabulary.purposes[purpose].die.faces):
        return None
    for name, end in (*cursor.candidates(cast.pieces), *cursor.candidates(cast.sides)):
        if cursor.text.startswith(" ", end) and _ROLL.match(cursor.text, end + 1):
            cursor.advance(end)
            return name
    return None


def _faces(cursor: Cursor, cast: Cast, name: str, about: str | None) -> list[ev.Rolled]:
    purpose = cast.vocabulary.purposes[name]
    rolled = []
    while found := cursor.match(_ROLL):
        first, second = (_dice(text, cast, name, purpose) if text else () for text in found.groups())
        rolled.append(ev.Rolled(name, second or first, about, first if second else ()))
        if tail := _REST_OF_FACE.get(found[0].lower()):
            cursor.takes(tail)
    if not rolled:
        cursor.refuse(f"the {name} dice, or ? for one that was not noted")
    return rolled


def _dice(text: str, cast: Cast, name: str, purpose: Purpose) -> tuple[ev.Face, ...]:
    parts = [part.strip() for part in text.split("+")]
    if parts != [ev.UNNOTED] and len(parts) not in purpose.dice:
        example = "+".join(
            str(face) for face in (purpose.die.faces * purpose.dice[0])[2 : 2 + purpose.dice[0]]
        )
        count = " or ".join(map(str, purpose.dice))
        raise BadInput(
            f'"{text}" is not one {name} roll, which takes {count} of its dice, as in "{name} {example}".'
        )
    return tuple(_face(part, cast, name, purpose) for part in parts)


def _face(text: str, cast: Cast, name: str, purpose: Purpose) -> ev.Face:
    word = cast.vocabulary.synonyms.get(text.lower(), text.lower())
    face: ev.Face = int(word) if word.isdecimal() and len(word) < 5 else word
    if text == "00":
        face = 100
    if face == ev.UNNOTED or face in purpose.die.faces:
        return face
    if text.lower() in purpose.die.faces:
        return text.lower()
    if fold(text) in cast.purposes.meanings or fold(text) in cast.sides.meanings:
        raise BadInput(f'put a comma before "{text}".')
    shown = [str(face) for face in dict.fromkeys(purpose.die.faces)]
    listed = ", ".join(shown) if len(shown) <= 6 else f"{shown[0]} to {shown[-1]}"
    hint = (
        ""
        if isinstance(face, int)
        else did_you_mean(text, shown + cast.pieces.spellings + cast.purposes.spellings)
    )
    raise BadInput(f'the {name} die has no face "{text}": it shows {listed}.{hint}')
