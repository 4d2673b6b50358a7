"""Parses what follows a verb: the target, weapons, distance, facts and things, in any order."""

import re
from typing import NoReturn

from msgspec.structs import replace

from battlelog_events.formats.notation import rolls
from battlelog_events.formats.notation.names import AND, ARTICLE, Lexicon
from battlelog_events.formats.notation.scanner import Cursor
from battlelog_events.formats.notation.typos import hint
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput

_END_OF_ITEM = re.compile(r" ?(?:[,:)]|->|=>|\.\.\.)")
_END_OF_OBJECT = re.compile(
    _END_OF_ITEM.pattern + r"| \(|\.$| (?:with|using|then|twice|at(?= \d| short| long))\b"
    r'| (?=[\d.]+ ?(?:"|(?:inch(?:es)?|y(?:ar)?ds?)\b))',
    re.I,
)
_END_OF_ACTION = re.compile(r":|->|=>|\.\.\.|\.?$|#")
_SEPARATOR = re.compile(r"[,()]|-(?= )")
_THEN = re.compile(r"[,;]? ?(?:and then|and|then)\b|[,;]", re.I)
_WITH = re.compile(r"(?:with|using)\b|w/", re.I)
_PAIR = re.compile(r"(?:two|both|twin|dual|2 ?x?)(?= )", re.I)
_TOWARDS = re.compile(r"(?:at|on|against|into|to|with)\b", re.I)
_TOWARDS_THE = re.compile(rf"{_TOWARDS.pattern} {ARTICLE.pattern}", re.I)
TWICE = re.compile(r"(?:twice|x ?2)\b", re.I)
_MODIFIED = re.compile(r"([a-z]+)(?= [-+]\d)", re.I)
_END_OF_STEPS = re.compile(r" ?(?::|->|=>)")
_BEFORE_DISTANCE = re.compile(
    r"(?:(?:at|from|of|range|up to|up|down|forward|back|(?:a )?(?:range|distance)(?: of)?"
    r"|another|a further|(?:a|the) full|about|just|only)\b ?|~)+",
    re.I,
)
_AFTER_DISTANCE = re.compile(r"(?:away|range|more|further)\b", re.I)
_RANGE_BAND = re.compile(r"(?:at )?(?:short|long) range\b", re.I)
_BEFORE_FACT = re.compile(
    r"(?:(?:target|who|is|staying|at|in|into|behind|through|over|across|using|with|on|from|as|and|also"
    r"|for)\b ?)+"
    r"(?:an?\b|the\b)?",
    re.I,
)
_NOTHING_TO_NOTE = re.compile(
    r"(?:no cover|(?:target )?(?:out )?in (?:the )?open|again|instead|too|as well|twin guns(?: blazing)?"
    r"|(?:at )?point[ -]blank(?: range)?|target (?:is )?(?:prone|pinned|engaged|standing)"
    r"|off(?= ?(?:$|:|->|with )))\b",
    re.I,
)
_UNARMED = re.compile(
    r"(?:unarmed|bare-?handed|with (?:\w+ )?(?:bare hands|fists(?= ?(?:$|[:,]|->))))\b", re.I
)
_ROUND_FROM = re.compile(r"(?:an? )?([\w-]+(?: \w+){0,2}?) from\b", re.I)
_BOTH_PISTOLS = re.compile(rf"{_PAIR.pattern} (?:{ARTICLE.pattern} )?(?:pistols|sidearms)\b", re.I)
_PRONOUN = re.compile(r"(?:him|her|it|them)(?= ?(?:$|[:,]|->|(?:off|with|again)\b))", re.I)
GIVES_UP = re.compile(
    r"(?:voluntarily |(?:chooses?|decides?) to )?"
    r"(?:flees?|fled|leaves?|quits?|withdraws?|retreats?|abandons?)"
    r"(?: (?:from )?the (?:battlefield|battle|table|board|field|fight))?(?: voluntarily)?(?= ?(?:\.?$|->))",
    re.I,
)
_PLACE = re.compile(
    r"(?:to|towards?|into|onto|in|on|at|for|from|by|via|with|behind|beside|near|next to|up|down|out|off|away"
    r"|after|across|along|around|over|under|through|past|back|forwards?|closer|left|right|north|south|east|west)\b",
    re.I,
)
_LIST_GOES_ON = re.compile(r", [^:]* and ")
_LONGEST_OBJECT = 200


def second_action_follows(cursor: Cursor, lexicon: Lexicon) -> bool:
    """Consumes the `and` of `Vex aims and shoots Holt`, where a second action follows."""
    after = cursor.ahead()
    if not after.match(_THEN):
        return False
    if not after.sees(lexicon.verbs):
        if gives_up := bool(GIVES_UP.match(after.rest)):
            cursor.position = after.position
        return gives_up
    verb_ends, fact_ends = (
        [end for _, end in after.candidates(known)] for known in (lexicon.verbs, lexicon.facts)
    )
    # "aims" is the verb, though it is also an inflection of the fact "aimed".
    verb = after.text[after.position : verb_ends[0]].lower()
    fact_ends = [end for end in fact_ends if end > verb_ends[0] or verb in lexicon.facts.meanings]
    if fact_ends or rolls.start_here(after, lexicon):
        return False
    cursor.position = after.position
    return True


def with_words(action: ev.Declared, text: str) -> ev.Declared:
    """Adds to the words that an action keeps as they were written."""
    text = f"{action.object} {text}" if action.object else text
    if len(text) > _LONGEST_OBJECT:
        raise BadInput(f"the words of an action may be at most {_LONGEST_OBJECT} characters.")
    return replace(action, object=text)


def refuse_name(cursor: Cursor, what: str, choices: list[str]) -> NoReturn:
    """Names only the first word, so that one unknown name gives one message however often it is used."""
    found = cursor.rest.replace(":", " ").replace(",", " ")
    if not found.split():
        cursor.fail(what)
    word = found.split()[0][:60]
    sharing = [name for name in choices if word in name.split() and word.istitle()]
    if len(sharing) > 1:
        raise BadInput(f'"{word}" could be {" or ".join(sharing[:4])}: write the whole name.')
    raise BadInput(f'expected {what}, but found "{word}".{hint(found, choices)}')


class Parts:
    """Reads what follows the verb. Each `_take` method consumes one part if it comes next."""

    def __init__(self, cursor: Cursor, lexicon: Lexicon, declared: ev.Declared) -> None:
        self.cursor, self.lexicon, self.declared = cursor, lexicon, declared
        self.verb = lexicon.vocabulary.verbs[declared.verb]
        self.others: tuple[str, ...] = ()

    def read(self) -> ev.Declared | None:
        """Returns None for an action on a thing, if the rules know it only as one on a model."""
        cursor, verb = self.cursor, self.verb
        if verb.object == "required":
            self._take_text(_END_OF_ITEM, f"what {self.declared.actor} does")
        if verb.lists_actions and cursor.sees(self.lexicon.verbs):
            steps = re.sub(",(?: then)?", " then", cursor.text_until(_END_OF_STEPS))
            self._took(cursor, facts=(ev.Fact(verb.lists_actions, names=(steps,)),))
        takes = (
            self._take_bare_hands,
            self._take_target,
            self._take_known_weapons,
            self._take_helpers,
            self._take_fact,
            self._take_profile,
            self._take_weapons,
            self._take_distance,
            self._take_object,
            self._skip_range_band,
        )
        while not self._at_end():
            separated = cursor.match(_SEPARATOR) or cursor.match(_NOTHING_TO_NOTE)
            if separated and separated[0] == "," and self._follows_comma():
                continue
            if not separated and not any(take() for take in takes) and not self._take_bare_weapon():
                break
        if verb.target != "none" and self.declared.target is None:
            if self.declared.object:
                return self.declared if verb.object == "optional" else None
            needed = verb.target == "required" and not verb.follows
            if needed or (cursor.rest[:1].isalpha() and not self._at_end()):
                what = f"who {self.declared.actor} {self.declared.verb}"
                refuse_name(cursor, what, self.lexicon.combatants.spellings)
        return self._with_others() if self.others else self.declared

    def _with_others(self) -> ev.Declared:
        """Adds the further targets of `at Holt and Dace`, as the fact that suits the weapon."""
        traits = self.lexicon.traits(self.declared.actor, self.declared.weapons)
        name = next(
            fact for trait, fact in self.verb.others if not trait or any(t.startswith(trait) for t in traits)
        )
        named = self.declared.fact(name)
        fact = ev.Fact(name, names=(*self.others, *(named.names if named else ())))
        return replace(self.declared, facts=(*(each for each in self.declared.facts if each != named), fact))

    def _at_end(self) -> bool:
        cursor, lexicon = self.cursor, self.lexicon
        if _END_OF_ACTION.match(cursor.text, cursor.position) or second_action_follows(
            cursor.ahead(), lexicon
        ):
            return True
        return not cursor.sees(lexicon.facts) and rolls.start_here(cursor, lexicon)

    def _follows_comma(self) -> bool:
        """After a comma a fact comes before all else, since a model may be named like one."""
        return self.cursor.sees(self.lexicon.facts) and self._take_fact()

    def _here_or_after(self, *patterns: re.Pattern[str]) -> list[Cursor]:
        """Cursors at this place, and past each of the patterns that comes next."""
        found = [self.cursor.ahead()]
        for pattern in patterns:
            if (after := self.cursor.ahead()).match(pattern):
                found.append(after)
        return found

    def _took(self, cursor: Cursor, **parts: object) -> bool:
        """Moves on to where `cursor` is, and adds the parts to the action."""
        self.cursor.position = cursor.position
        self.declared = replace(self.declared, **parts)
        return True

    def _take_target(self) -> bool:
        if self.verb.target == "none" or self.declared.target or self.declared.object:
            return False
        for cursor in self._here_or_after(_TOWARDS, ARTICLE, _TOWARDS_THE):
            if self.verb.others and cursor.sees(self.lexicon.combatants):
                names = self.lexicon.listed(cursor, self.lexicon.combatants)
                self.others = names[1:]
                return self._took(cursor, target=names[0])
            if target := cursor.find(self.lexicon.combatants):
                return self._took(cursor, target=target)
        return bool(self.verb.follows and self.cursor.match(_PRONOUN))

    def _take_bare_hands(self) -> bool:
        if not self.cursor.match(_UNARMED):
            return False
        name = self.verb.weapon == "with" and self.lexicon.weapon_name("unarmed")
        weapons = self.declared.weapons or ((ev.WeaponUse(name),) if name else ())
        return self._took(self.cursor, weapons=weapons)

    def _take_weapons(self) -> bool:
        cursor = self.cursor.ahead()
        if self.verb.weapon == "none" or self.declared.weapons:
            return False
        if not cursor.match(_WITH) and (self.verb.weapon != "direct" or cursor.peek_number()):
            return False
        return self._took(cursor, weapons=self._weapons(cursor))

    def _take_known_weapons(self) -> bool:
        """Comes before the facts, so that `with basic attack` is not read as the fact `basic`."""
        try:
            return self._take_weapons()
        except BadInput:
            return False

    def _take_profile(self) -> bool:
        """Reads the `on max` of `with plasma gun on max`."""
        cursor, weapons = self.cursor.ahead(), self.declared.weapons
        if len(weapons) != 1 or cursor.peek_number():
            return False
        use = self.lexicon.with_profile(weapons[0], self.declared.actor, cursor.text_until(_END_OF_OBJECT))
        return bool(use) and self._took(cursor, weapons=(use,))

    def _take_bare_weapon(self) -> bool:
        """Reads the weapon of `throws frag grenade at Holt`."""
        cursor = self.cursor.ahead()
        if self.verb.weapon == "none" or self.declared.weapons:
            return False
        try:
            return self._took(cursor, weapons=self._weapons(cursor))
        except BadInput:
            return False

    def _weapons(self, cursor: Cursor) -> tuple[ev.WeaponUse, ...]:
        lexicon, actor = self.lexicon, self.declared.actor
        if cursor.ahead().match(_BOTH_PISTOLS) and len(pistols := lexicon.pistols(actor)) == 2:
            cursor.match(_BOTH_PISTOLS)
            return pistols
        if launched := self._from_a_launcher(cursor):
            return (launched,)
        weapons: list[ev.WeaponUse] = []
        while True:
            pair = not cursor.sees(lexicon.carried(actor).spellings) and cursor.match(_PAIR)
            weapons += [lexicon.weapon(cursor, actor)] * (2 if pair else 1)
            if second_action_follows(cursor.ahead(), lexicon) or not self._another_weapon(cursor):
                return tuple(weapons)

    def _from_a_launcher(self, cursor: Cursor) -> ev.WeaponUse | None:
        """Reads `a frag grenade from her launcher`."""
        lexicon, actor, after = self.lexicon, self.declared.actor, cursor.ahead()
        if not (round_fired := after.match(_ROUND_FROM)):
            return None
        try:
            use = lexicon.with_profile(lexicon.weapon(after, actor), actor, round_fired[1])
        except BadInput:
            return None
        cursor.position = after.position if use else cursor.position
        return use

    def _another_weapon(self, cursor: Cursor) -> bool:
        """Consumes the comma or the `and` of `with boltguns, pistols and flamer`."""
        if not _LIST_GOES_ON.match(cursor.rest):
            return bool(cursor.match(AND))
        after = cursor.ahead(cursor.position + 1)
        carried = self.lexicon.words(*self.lexicon.carried(self.declared.actor).weapons)
        return after.sees(carried) and not after.sees(self.lexicon.facts) and cursor.accept(",")

    def _take_distance(self) -> bool:
        if self.declared.distance is not None or self.verb.actor != "model":
            return False
        for cursor in self._here_or_after(_BEFORE_DISTANCE):
            if cursor.peek_number() or cursor.peek("½"):
                inches = cursor.inches()
                cursor.match(_AFTER_DISTANCE)
                return self._took(cursor, distance=inches)
        return False

    def _skip_range_band(self) -> bool:
        """In a system with no range bands, `at short range` leaves the range unknown."""
        return self.verb.role == "attack" and bool(self.cursor.match(_RANGE_BAND))

    def _take_fact(self) -> bool:
        named = self.cursor.ahead()
        names_target = named.find(self.lexicon.combatants) == self.declared.target
        about_target = names_target and named.match(_BEFORE_FACT)  # As in `Holt is in cover`.
        lacks_target = self.verb.target == "required" and not (self.declared.target or self.declared.object)
        for cursor in (*self._here_or_after(_BEFORE_FACT), *([named] if about_target else [])):
            if lacks_target and cursor.sees(self.lexicon.objects):
                return False  # The `point` that is shot at is not a victory point.
            if fact := self._fact(cursor) or self._counted_fact(cursor):
                return self._took(cursor, facts=(*self.declared.facts, fact))
        return False

    def _take_helpers(self) -> bool:
        """Reads `Holt and Dace assisting` as a count."""
        cursor, lexicon = self.cursor.ahead(), self.lexicon
        if not cursor.sees(lexicon.combatants):
            return False
        count, name = len(lexicon.listed(cursor, lexicon.combatants)), cursor.find(lexicon.facts)
        if name not in self.verb.facts or lexicon.vocabulary.facts[name] != "number" or cursor.peek_number():
            return False
        return self._took(cursor, facts=(*self.declared.facts, ev.Fact(name, (float(count),))))

    def _counted_fact(self, cursor: Cursor) -> ev.Fact | None:
        """Reads `2 assists`, or the bare number of `scores 2`."""
        if not cursor.peek_number():
            return None
        number, forms = cursor.number("a number"), self.lexicon.vocabulary.facts
        measured = cursor.text[: cursor.position].rstrip().endswith('"') and self.declared.distance is None
        cursor.accept("+")
        name = cursor.find(self.lexicon.facts)
        if name is None and self.verb.actor == "side":
            name = next(iter(self.verb.facts), None)
        counted = name and forms[name] == "number" and not measured and not cursor.peek_number()
        return ev.Fact(name, (number,)) if name and counted else None

    def _fact(self, cursor: Cursor) -> ev.Fact | None:
        lexicon = self.lexicon
        name = cursor.find(lexicon.facts) or self._modifier(cursor)
        if name is None or (lexicon.vocabulary.facts[name] == "models" and self._is_a_count(cursor)):
            return None
        match lexicon.vocabulary.facts[name]:
            case "number":
                return ev.Fact(name, (self._number_of(cursor, name),))
            case "point":
                return ev.Fact(name, (cursor.number("two numbers"), cursor.number("a second number")))
            case "models":
                if not cursor.sees(lexicon.combatants):
                    cursor.match(ARTICLE)
                names = () if cursor.accept("nobody") else lexicon.listed(cursor, lexicon.combatants)
                return ev.Fact(name, names=names)
            case "word":
                return ev.Fact(name, names=(cursor.text_until(_END_OF_ITEM),))
        return ev.Fact(name)

    def _modifier(self, cursor: Cursor) -> str | None:
        """Reads the `range` of `range -10` as the fact `range modifier`."""
        word = _MODIFIED.match(cursor.rest)
        name = word and self.lexicon.facts.get(f"{word[1]} modifier")
        return name if name and cursor.match(_MODIFIED) else None

    def _is_a_count(self, cursor: Cursor) -> bool:
        """Whether a number comes next that begins no name, as in `for 3 VP`."""
        return cursor.peek_number() and not cursor.sees(self.lexicon.combatants)

    def _number_of(self, cursor: Cursor, name: str) -> float:
        """A number, or a count of the models named. On a move, ground of no stated length is 0."""
        if not cursor.peek_number() and cursor.sees(self.lexicon.combatants):
            return float(len(self.lexicon.listed(cursor, self.lexicon.combatants)))
        if not cursor.peek_number() and self.verb.distance == "direct":
            return 0.0
        number = cursor.number(f'a number after "{name}"')
        cursor.accept("+")
        return number

    def _take_object(self) -> bool:
        """Reads a thing such as a door, or words such as `towards the bridge`, which no rule reads."""
        cursor, verb, lexicon = self.cursor, self.verb, self.lexicon
        if cursor.peek('"') and not self.declared.object:
            return self._take_text(_END_OF_OBJECT, "a thing")
        words = cursor.ahead().text_until(_END_OF_OBJECT).split()
        thing = any(lexicon.objects.get(word) for word in words)
        if verb.target != "none":
            if self.declared.target or self.declared.object or not thing or self._weapon_comes_first():
                return False
            cursor.match(_TOWARDS)
        elif verb.weapon == "with" or not (thing or _PLACE.match(cursor.rest) or ARTICLE.match(cursor.rest)):
            return False
        # A second action must not be swallowed: its rolls would then be surplus.
        tail = Cursor(" ".join(words))
        for joint in re.finditer(" and ", tail.text):
            if second_action_follows(tail.ahead(joint.start()), lexicon):
                return self._take_text(re.compile(" and "), "a thing")
        cursor.match(ARTICLE)
        return self._take_text(_END_OF_OBJECT, "a thing")

    def _weapon_comes_first(self) -> bool:
        """Whether a weapon is named before the thing, as in `throws frag grenade at door`."""
        cursor, declared = self.cursor.ahead(), self.declared
        cursor.match(ARTICLE)
        if self.verb.weapon == "none" or declared.weapons or cursor.sees(self.lexicon.objects):
            return False
        try:
            return self._weapons(cursor)[0].weapon in self.lexicon.carried(declared.actor).weapons
        except BadInput:
            return False

    def _take_text(self, stop: re.Pattern[str], what: str) -> bool:
        text = self.cursor.text_until(stop)
        if not text:
            self.cursor.fail(what)
        self.declared = with_words(self.declared, text)
        return True
