"""Parses the actor and verb of an action, and refuses a verb that the rules do not know."""

import re

from battlelog_events.formats.notation import rolls
from battlelog_events.formats.notation.action_parts import GIVES_UP, TWICE, Parts, refuse_name
from battlelog_events.formats.notation.names import ARTICLE, Lexicon
from battlelog_events.formats.notation.scanner import Cursor
from battlelog_events.formats.notation.stems import ARTICLES
from battlelog_events.formats.notation.typos import hint, slip_of
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import CONCEDES, DOES

_TRIES = re.compile(
    r"(?:(?:(?:try|tries|tried|has|have|go|goes|(?:attempt|fail|choose|decide)s?) to"
    r"|(?:attempt|perform|deliver|administer|make|take|declare|fail)s?"
    r"|then|also|now|again|finally|immediately|successfully|just|an?|the|free)\b ?)+",
    re.I,
)
_GIVES = re.compile(r"(?:gives?|gave|deals?|dealt|delivers?)\b", re.I)
_BARE_DICE = re.compile(
    r"(\()?(\d{1,2}(?: ?[+> ] ?\d{1,2}){0,9})(?(1)\))(?= ?(?:->|- |,|\.?$|(?:ok|pass|fail)))", re.I
)
_ASIDE = re.compile(r" \(([^()\"]*)\)(?= ?(?::|->|$))")
_A_TEST = re.compile(
    r"(?:(?:pass|fail)(?:e?s|ed)(?: [\w-]+){1,3} (?:test|check|roll)|(?:holds|held) \w+ nerve)\b", re.I
)


def starts_action(cursor: Cursor, lexicon: Lexicon) -> bool:
    for known in (lexicon.combatants, lexicon.sides):
        for _, end in cursor.candidates(known):
            after = cursor.ahead(end)
            runs_dry = after.sees(lexicon.words(*lexicon.vocabulary.weapon_conditions))
            if runs_dry or after.sees(lexicon.phases):
                continue
            if after.find(lexicon.verbs) is not None and not after.peek("("):
                return True
    return False


def action(cursor: Cursor, lexicon: Lexicon, actor: str | None = None) -> ev.Declared:
    """Reads an action, up to its rolls. `actor` is given for the second action of a line."""
    _drop_aside(cursor, lexicon)
    starts = [(actor, cursor.position)] if actor else _actors(cursor, lexicon)
    for name, start in starts:
        _put_verb_first(cursor, start, lexicon)
        for verb, end in _verbs(cursor.ahead(start), lexicon):
            rest = Cursor(cursor.text)
            rest.advance(end)
            if phrase := lexicon.vocabulary.phrases.get(verb):
                verb, _, facts = phrase.partition(", ")
                rest.text = f"{cursor.text[:end]} {facts}{cursor.text[end:]}"
                rest.advance(end)
            if (who := _actor_of(verb, name, lexicon)) == "":
                continue
            bare = ev.Declared(verb, who)
            _mark_bare_dice(rest, lexicon, bare)
            repeats = TWICE.match(rest.rest) and lexicon.vocabulary.verbs[verb].weapon == "direct"
            declared = bare if repeats else Parts(rest, lexicon, bare).read()
            if declared is None:
                return _other_action(cursor, lexicon, name or "", start)
            cursor.text, cursor.position = rest.text, rest.position
            return declared
    name, start = starts[0]
    if name is None and (kind := cursor.ahead().find(lexicon.kinds)):
        unit = lexicon.unit_of(kind)
        raise BadInput(f'for some models of {unit}, name the unit and then their weapon, after "with".')
    if name is None:
        refuse_name(cursor, f"a {lexicon.vocabulary.model}, a side or a keyword", lexicon.line_starts)
    if name not in lexicon.side_of and (gives_up := GIVES_UP.match(cursor.ahead(start).rest)):
        cursor.advance(cursor.ahead(start).position + gives_up.end())
        return ev.Declared(CONCEDES, name)
    _refuse_unknown_verb(cursor.ahead(start), lexicon, name)
    return _other_action(cursor, lexicon, name, start)


def _drop_aside(cursor: Cursor, lexicon: Lexicon) -> None:
    """Removes a heading in brackets, such as `(group activation with Holt)`, which says nothing."""
    for aside in _ASIDE.finditer(cursor.text, cursor.position):
        if aside[1].lower().startswith(lexicon.vocabulary.headings):
            cursor.text = cursor.text[: aside.start()] + cursor.text[aside.end() :]
            return


def _mark_bare_dice(cursor: Cursor, lexicon: Lexicon, action: ev.Declared) -> None:
    """Gives `rallies (7)` and `cool check 5+3` their colon, so that the dice are not read as a distance."""
    dice = _BARE_DICE.match(cursor.text, cursor.position)
    form = lexicon.vocabulary.verbs[action.verb]
    if dice and form.distance == "none" and rolls.implied_purpose(action, lexicon):
        cursor.text = f"{cursor.text[: dice.start()]}: {dice[2]}{cursor.text[dice.end() :]}"


def _put_verb_first(cursor: Cursor, start: int, lexicon: Lexicon) -> None:
    """Rewrites `gives Holt the coup de grace` as `coup de grace Holt`."""
    after = cursor.ahead(start)
    if after.sees(lexicon.verbs) or not after.match(_GIVES):
        return
    begins = after.position
    target = after.find(lexicon.combatants) and after.text[begins : after.position].strip()
    after.match(ARTICLE)
    for verb, end in after.candidates(lexicon.verbs) if target else ():
        if (form := lexicon.vocabulary.verbs.get(verb)) and form.target != "none":
            cursor.text = f"{cursor.text[:start].rstrip()} {verb} {target}{cursor.text[end:]}"
            return


def without_giving_up(text: str) -> str:
    """Drops the ending of `Iron bottles out and flees`."""
    return re.sub(rf",? (?:and then|and|then) {GIVES_UP.pattern}\.?$", "", text, flags=re.I)


def _verbs(cursor: Cursor, lexicon: Lexicon) -> list[tuple[str, int]]:
    """The verbs that come next, perhaps after `tries to`. In `passes nerve check`, "passes" is none."""
    found = list(cursor.candidates(lexicon.verbs))
    if test := _A_TEST.match(cursor.text, cursor.position):
        return [(verb, end) for verb, end in found if end >= test.end()]
    return list(cursor.candidates(lexicon.verbs)) if not found and cursor.match(_TRIES) else found


def _actors(cursor: Cursor, lexicon: Lexicon) -> list[tuple[str | None, int]]:
    named = [*cursor.candidates(lexicon.combatants), *cursor.candidates(lexicon.sides)]
    return [*named, (None, cursor.position)]


def _actor_of(verb: str, name: str | None, lexicon: Lexicon) -> str | None:
    """Who takes the action, or "" if the name cannot. A model may score or concede for its side."""
    match lexicon.vocabulary.verbs[verb].actor:
        case "model":
            return name if name and name in lexicon.side_of else ""
        case "side" if name:
            return name if name in lexicon.sides.exact else lexicon.side_of[name]
        case "nobody" if name is None:
            return None
    return ""


def _refuse_unknown_verb(cursor: Cursor, lexicon: Lexicon, name: str) -> None:
    """Refuses an unknown verb unless it acts on a thing, so that no slip or attack goes unchecked."""
    verbs = lexicon.vocabulary.verbs
    kind = "model" if name in lexicon.side_of else "side"
    known = [
        word for word, verb in lexicon.verbs.exact.items() if verb in verbs and verbs[verb].actor == kind
    ]
    words = re.split(":|[-=]>", cursor.rest)[0].split()
    on_scenario = lexicon.is_scenario_action(" ".join(words))
    if kind == "side" and on_scenario:
        raise BadInput(f"name the {lexicon.vocabulary.model} of {name} who {' '.join(words)[:60]}.")
    if kind == "side" or not words or not words[0][0].isalpha():
        cursor.fail(f"what {name} does", [word for word in known if word in verbs])
    if on_scenario:
        return
    for count in (3, 2, 1):
        meant = slip_of(" ".join(words[:count]), known)
        if meant and _reads_as(lexicon.verbs.exact[meant], name, " ".join(words[count:]), lexicon):
            cursor.fail(f"what {name} does", [meant])
    attack_rolls = [key for key, purpose in lexicon.vocabulary.purposes.items() if purpose.role == "hit"]
    dice = cursor.rest.partition(":")[2].lower()
    if any(re.search(rf"\b{key} [\d?]", dice) for key in attack_rolls):
        attacks = [word for word, verb in verbs.items() if verb.role == "attack" and verb.weapon == "with"]
        raise BadInput(
            f'"{words[0]}" is not an attack that these rules know. Write one of: {", ".join(attacks)}.'
        )
    on_a_thing = any(lexicon.objects.get(word.strip(",.")) or word.lower() in ARTICLES for word in words[1:])
    if not on_a_thing and not _A_TEST.match(cursor.rest):
        raise BadInput(
            f'"{words[0]}" is not an action that these rules know.{hint(cursor.rest, known)} '
            f'For any other action, write: {name} does "{" ".join(words)[:60]}"'
        )


def _reads_as(verb: str, actor: str, rest: str, lexicon: Lexicon) -> bool:
    """Whether the rest of a line suits a verb. If not, a word close to that verb is a word of its own."""
    cursor = Cursor(rest)
    try:
        declared = Parts(cursor, lexicon, ev.Declared(verb, actor)).read()
    except BadInput:
        return False
    if declared is None or declared.object or cursor.rest:
        return False
    return declared.distance is None or lexicon.vocabulary.verbs[verb].distance != "none"


def _other_action(cursor: Cursor, lexicon: Lexicon, actor: str, start: int) -> ev.Declared:
    """Reads `Seth defiles relic` as `Seth does "defiles relic"`."""
    cursor.advance(start)
    declared = Parts(cursor, lexicon, ev.Declared(DOES, actor)).read()
    return declared or cursor.fail(f"what {actor} does")
