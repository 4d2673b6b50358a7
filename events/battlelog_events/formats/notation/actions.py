"""Parses an action and its rolls: `ACTOR VERB TARGET with WEAPON at N", FACTS: ROLLS`."""

import re

from battlelog_events.formats.notation.names import Lexicon
from battlelog_events.formats.notation.scanner import Cursor
from battlelog_events.formats.text import fold
from battlelog_schemas import events as ev, limits
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.vocabulary import Purpose

_DICE = r"[\w?]+(?: ?\+ ?[\w?]+)*"
_ROLL = re.compile(rf"({_DICE})(?: ?> ?({_DICE}))?")
_END_OF_ITEM = re.compile(r" ?(?:[,:]|->|=>|\.\.\.)")
_NAME_AHEAD = re.compile(r'(?!(?:with|at)\b)[^\W\d]|"', re.I)
_REST_OF_FACE = {"flesh": "wound", "serious": "injury", "out": "of action"}
_EQUALS = re.compile(" ?=")


def starts_action(cursor: Cursor, lexicon: Lexicon) -> bool:
    for known in (lexicon.combatants, lexicon.sides):
        for _, end in cursor.candidates(known):
            after = Cursor(cursor.text[end:].lstrip())
            if after.find(lexicon.verbs) and not after.peek("("):
                return True
    return False


def action(cursor: Cursor, lexicon: Lexicon) -> ev.Declared:
    actor, name = _actor_and_verb(cursor, lexicon)
    verb = lexicon.vocabulary.verbs[name]
    target = None
    if verb.target == "required":
        target = cursor.expect(lexicon.combatants, f"who {actor} {name}")
    elif verb.target == "optional":
        target = cursor.find(lexicon.combatants)
        if target is None and _NAME_AHEAD.match(cursor.rest) and not _peek_fact(cursor, lexicon):
            cursor.fail(f"who {actor} {name}", lexicon.combatants.spellings)

    weapons: list[ev.WeaponUse] = []
    distance = None
    if verb.weapon == "direct" and cursor.rest and not cursor.peek(":", ",", "->", "=>"):
        weapons.append(lexicon.weapon(cursor, actor))
    if verb.distance == "direct" and (cursor.peek_number() or cursor.peek("½")):
        distance = cursor.inches()
    facts: list[ev.Fact] = []
    while True:
        comma = cursor.accept(",")
        if verb.weapon == "with" and not weapons and cursor.accept("with"):
            weapons.append(lexicon.weapon(cursor, actor))
            while cursor.accept("and"):
                weapons.append(lexicon.weapon(cursor, actor))
        elif (
            verb.distance == "at"
            and distance is None
            and not _peek_fact(cursor, lexicon)
            and cursor.accept("at")
        ):
            distance = cursor.inches()
        elif comma or _peek_fact(cursor, lexicon):
            facts.append(_fact(cursor, lexicon))
        else:
            return ev.Declared(name, actor, target, tuple(weapons), distance, tuple(facts))


def _peek_fact(cursor: Cursor, lexicon: Lexicon) -> bool:
    return next(cursor.candidates(lexicon.facts), None) is not None


def _actor_and_verb(cursor: Cursor, lexicon: Lexicon) -> tuple[str | None, str]:
    """Reads the actor and the verb together, since only the verb tells a side from a model of its name."""
    start = cursor.position
    actors = [(name, end, "model") for name, end in cursor.candidates(lexicon.combatants)]
    actors += [(name, end, "side") for name, end in cursor.candidates(lexicon.sides)]
    for name, end, kind in actors:
        cursor.advance(end)
        if (verb := cursor.find(lexicon.verbs)) and lexicon.vocabulary.verbs[verb].actor == kind:
            return name, verb
    cursor.position = start
    if (verb := cursor.find(lexicon.verbs)) and lexicon.vocabulary.verbs[verb].actor == "nobody":
        return None, verb
    if not actors:
        cursor.position = start
        cursor.fail("a fighter, a side or a keyword", lexicon.line_starts)
    name, end, kind = actors[0]
    cursor.advance(end)
    verbs = [word for word, form in lexicon.vocabulary.verbs.items() if form.actor == kind]
    return cursor.fail(f"what {name} does", verbs)


def _fact(cursor: Cursor, lexicon: Lexicon) -> ev.Fact:
    name = cursor.expect(lexicon.facts, "a fact")
    match lexicon.vocabulary.facts[name]:
        case "number":
            number = cursor.number(f'a number after "{name}"')
            cursor.accept("+")
            return ev.Fact(name, (number,))
        case "point":
            return ev.Fact(name, (cursor.number("two numbers"), cursor.number("a second number")))
        case "models":
            names = () if cursor.accept("nobody") else lexicon.listed(cursor, lexicon.combatants)
            return ev.Fact(name, names=names)
        case "word":
            return ev.Fact(name, names=(cursor.text_until(_END_OF_ITEM),))
    return ev.Fact(name)


def rolls(cursor: Cursor, lexicon: Lexicon, declared: ev.Declared) -> tuple[list[ev.Rolled], list[ev.Chose]]:
    """Reads the rolls and choices after the colon. A roll-off names only sides: its verb is the purpose."""
    rolled: list[ev.Rolled] = []
    choices: list[ev.Chose] = []
    implied = (
        declared.verb if declared.actor is None and declared.verb in lexicon.vocabulary.purposes else None
    )
    while cursor.rest and not cursor.peek("->", "=>", "..."):
        if cursor.accept("choosing"):
            topic = cursor.text_until(_EQUALS)
            cursor.accept("=")
            choices.append(ev.Chose(topic, cursor.text_until(_END_OF_ITEM)))
        elif implied:
            rolled += _faces(cursor, lexicon, implied, cursor.expect(lexicon.sides, "a side"))
        else:
            purpose = cursor.expect(lexicon.purposes, "what a roll is for")
            rolled += _faces(cursor, lexicon, purpose, _roll_subject(cursor, lexicon, purpose))
        if len(rolled) > limits.DICE_IN_AN_ACTION:
            raise BadInput(f"an action may have at most {limits.DICE_IN_AN_ACTION:,} rolls.")
        if not cursor.accept(",") and not cursor.accept(";"):
            break
    return rolled, choices


def _roll_subject(cursor: Cursor, lexicon: Lexicon, purpose: str) -> str | None:
    """Reads whom a roll is about, if it says. A name that is also a face of the die must be in quotes."""
    start = _ROLL.match(cursor.text, cursor.position)
    if start and start[0].lower() in map(str, lexicon.vocabulary.purposes[purpose].die.faces):
        return None
    for name, end in (*cursor.candidates(lexicon.combatants), *cursor.candidates(lexicon.sides)):
        if cursor.text.startswith(" ", end) and _ROLL.match(cursor.text, end + 1):
            cursor.advance(end)
            return name
    return None


def _faces(cursor: Cursor, lexicon: Lexicon, name: str, about: str | None) -> list[ev.Rolled]:
    purpose = lexicon.vocabulary.purposes[name]
    rolled = []
    while found := cursor.match(_ROLL):
        first, second = (_dice(text, lexicon, name, purpose) if text else () for text in found.groups())
        rolled.append(ev.Rolled(name, second or first, about, first if second else ()))
        if tail := _REST_OF_FACE.get(found[0].lower()):
            cursor.accept(tail)
    if not rolled:
        cursor.fail(f"the {name} dice, or ? for one that was not noted")
    return rolled


def _dice(text: str, lexicon: Lexicon, name: str, purpose: Purpose) -> tuple[ev.Face, ...]:
    parts = [part.strip() for part in text.split("+")]
    if parts != [ev.UNNOTED] and len(parts) not in purpose.dice:
        example = "+".join(map(str, (purpose.die.faces * purpose.dice[0])[2 : 2 + purpose.dice[0]]))
        count = " or ".join(map(str, purpose.dice))
        raise BadInput(
            f'"{text}" is not one {name} roll, which takes {count} of its dice, as in "{name} {example}".'
        )
    return tuple(_face(part, lexicon, name, purpose) for part in parts)


def _face(text: str, lexicon: Lexicon, name: str, purpose: Purpose) -> ev.Face:
    word = lexicon.vocabulary.synonyms.get(text.lower(), text.lower())
    face: ev.Face = int(word) if word.isdecimal() and len(word) < 5 else word
    if text == "00":
        face = 100
    if face == ev.UNNOTED or face in purpose.die.faces:
        return face
    if text.lower() in purpose.die.faces:
        return text.lower()
    if fold(text) in lexicon.purposes.meanings or fold(text) in lexicon.sides.meanings:
        raise BadInput(f'put a comma before "{text}".')
    shown = [str(face) for face in dict.fromkeys(purpose.die.faces)]
    listed = ", ".join(shown) if len(shown) <= 6 else f"{shown[0]} to {shown[-1]}"
    known = shown + lexicon.combatants.spellings + lexicon.purposes.spellings
    hint = "" if isinstance(face, int) else did_you_mean(text, known)
    raise BadInput(f'the {name} die has no face "{text}": it shows {listed}.{hint}')
