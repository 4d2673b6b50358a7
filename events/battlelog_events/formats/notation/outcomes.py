"""Parses the outcomes that follow `->` or `=>` on a line."""

import re
from collections.abc import Sequence

from battlelog_events.formats.notation.names import AND, Lexicon
from battlelog_events.formats.notation.scanner import Cursor, Words, split
from battlelog_events.formats.notation.stems import shortens
from battlelog_events.formats.notation.typos import hint, slip_of
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput

_NUMBER_WORDS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4}
_AMOUNT = rf"\d{{1,5}}|{'|'.join(_NUMBER_WORDS)}"
_WOUNDS = re.compile(
    rf"(?:(loses?|lost|takes?|suffers?|regains?|heals?) |-)({_AMOUNT}) (?:wounds?|damage(?: points?)?|W)\b",
    re.I,
)
_COUNT = re.compile(rf"\+?({_AMOUNT})\b(?: more\b)?", re.I)
_THE_LAST = re.compile(r"(?:the )?last\b", re.I)
_FOR_TURNS = re.compile(rf"(?:for )?({_AMOUNT}) turns?\b", re.I)
_LOSES_MODELS = re.compile(rf"(?:loses?|lost) ({_AMOUNT})(?: models?\b|(?=,|$))", re.I)
_SIGNED = re.compile(r"[-+]\d{1,5}\b")
_POSITION = re.compile(r"at [-+.\d?]", re.I)
_LINK = re.compile(
    r"(?:(?:(?:goes|went|falls|is) down(?= (?!and\b)\w)|is|are|was|has|gets?|goes|becomes?|takes?"
    r"|were|got|went|became|took"
    r"|suffers?|gains?|scores?|stays?|remains?|now|still|another|second|also|both|all|with|they"
    r"|falls?(?= (?!short|back|down)\w))\b ?)+",
    re.I,
)
_MISS = re.compile(
    r"(?:(?:(?:all|both|a|shot|it|just) )?miss(?:es|ed)?|(?:falls|fell) short"
    r"|(?:nobody|no[ -]one|nothing) (?:is )?hit"
    r"|(?:hits|catches) (?:nobody|no[ -]one|nothing)|no hits?|(?:goes|scatters) wide"
    r"|scatters (?:off|away)(?=,|$)|out of range)\b",
    re.I,
)
# Words for a roll that changed nothing. The dice already say as much.
_NO_CHANGE = re.compile(
    r"(?:nothing|no (?:effect|wounds?|damage|change|casualties)|(?:armou?r )?save[sd]|unharmed|unhurt"
    r"|pass(?:e[sd])?|holds|fail(?:s|ed)?|stays|hits?|success|ok|(?:goes )?first"
    r"|(?:has |wins |takes )?priority|wounded|(?:stays )?down|not pinned"
    r"|(?:neither|nobody|no[ -]one) (?:catches fire|(?:is )?(?:hurt|wounded|pinned)))"
    r"(?= ?(?:[,;.]|=>|$|and\b|but\b))",
    re.I,
)
_THE_WEAPON = re.compile(r"(?:(?:the|gun|weapon|is|now|still|goes)\b ?)+", re.I)
_WOUNDS_LEFT = re.compile(rf"(?:{_AMOUNT}) wounds? (?:left|remaining)$")
_JOINT = re.compile(rf"{AND.pattern}|(?:but|then|so|with)\b", re.I)
_END_OF_REMARK = re.compile(r" ?(?:[,;]|=>)| (?:and|but|with)\b")
_END_OF_ITEM = re.compile(r" ?(?:[,;]|=>)")
# Lost Wounds or a position, however they are spelt.
_CLAIM = re.compile(rf"^(?:loo?se|lost|regain|at |(?:takes?|suffers?) (?:{_AMOUNT}) (?:w|dam))")
_FORMS = ("loses 1 wound", "regains 1 wound", "in contact with", "out of contact with", "no longer", "at")

Subject = tuple[str, ev.Scope]


def outcomes(
    cursor: Cursor,
    lexicon: Lexicon,
    action: ev.Declared | None,
    remarks: list[str] | None = None,
    *,
    after_dice: bool = False,
) -> list[ev.Outcome]:
    """Reads a list of outcomes. One that names nobody is about the last named, or the target or actor.

    What became of a thing, such as `door destroyed`, is no outcome. It is added to `remarks`.
    `after_dice`, words such as `knocked back` that claim no change of state are remarks too.
    """
    reader = _Reader(cursor, lexicon, action or ev.Declared(""), remarks, after_dice)
    found = reader.next()
    cursor.accept("again")
    while (cursor.accept(",") or cursor.accept(";") or cursor.ahead().match(_JOINT)) and cursor.rest:
        cursor.match(_JOINT)
        found += reader.next()
        cursor.accept("again")
    hurt = {_who_is_hurt(outcome, lexicon) for outcome in found}
    return found + [ev.WoundsLost(name, 0) for name in dict.fromkeys(reader.saved) if name not in hurt]


def _who_is_hurt(outcome: ev.Outcome, lexicon: Lexicon) -> str | None:
    """Who may have lost a Wound by this outcome. `saved` beside it is about another hit."""
    if isinstance(outcome, ev.StatusChanged):
        is_down = outcome.status in (*lexicon.vocabulary.down, *lexicon.vocabulary.gone)
        return outcome.model if is_down else None
    if isinstance(outcome, ev.ConditionChanged | ev.CounterChanged):
        return outcome.subject
    return outcome.model if isinstance(outcome, ev.WoundsLost) else None


def _amount(text: str) -> int:
    return _NUMBER_WORDS.get(text.lower()) or int(text)


class _Reader:
    """Reads one outcome at a time. `subject` is whom an outcome that names nobody is about."""

    def __init__(
        self,
        cursor: Cursor,
        lexicon: Lexicon,
        action: ev.Declared,
        remarks: list[str] | None,
        after_dice: bool,
    ) -> None:
        self.after_dice = after_dice
        self.cursor, self.lexicon, self.action, self.remarks = cursor, lexicon, action, remarks
        implied = action.target or action.actor
        self.subject = self._named(implied) if implied else None
        self.saved: list[str] = []
        """The models said to have saved, and so to have lost no Wound."""

    def _named(self, name: str) -> Subject:
        lexicon = self.lexicon
        return name, "model" if name in lexicon.models else "unit" if name in lexicon.units else "side"

    def next(self) -> list[ev.Outcome]:
        cursor, lexicon, actor = self.cursor, self.lexicon, self.action.actor
        start = cursor.position
        named = [(self._named(name), end) for name, end in cursor.candidates(lexicon.combatants)]
        named += [((name, "side"), end) for name, end in cursor.candidates(lexicon.sides)]
        for subject, end in named:
            cursor.advance(end)
            if (found := self._of_several(subject)) is not None:
                return found
        cursor.position = start
        if cursor.match(_MISS):
            return [ev.Missed()]
        if not named and self._remark_on_a_thing(starts_with_a_thing=True):
            return []
        # A fighter called Bolt must not hide a bolt pistol.
        armed = actor in lexicon.models and (cursor.sees(lexicon.carried(actor).spellings) or not named)
        if armed and (outcome := self._of_weapon(actor or "", required=False)):
            return [outcome]
        if self._no_change(self.subject):
            return []
        if not named and self.subject and (found := self._of(*self.subject)) is not None:
            return found
        if not named:
            cursor.position = start
            if self._remark_on_a_thing(starts_with_a_thing=False) or self._remark_in_passing(start):
                return []
            names = [*lexicon.combatants.spellings, *lexicon.sides.spellings]
            cursor.fail("an outcome", [*names, *lexicon.carried(actor).weapons, "miss"])
        (name, _), end = named[0]
        cursor.advance(end)
        if self._remark_in_passing(start):
            return []
        vocabulary = lexicon.vocabulary
        cursor.match(_LINK)
        known = [*vocabulary.statuses, *vocabulary.conditions, *vocabulary.counters, *_FORMS]
        return cursor.fail(f"what became of {name}", known)

    def _remark_in_passing(self, start_of_item: int) -> bool:
        """Takes as a remark lower-case words in which no outcome, or slip of one, appears."""
        lexicon, vocabulary, after = self.lexicon, self.lexicon.vocabulary, self.cursor.ahead()
        text = after.text_until(_END_OF_REMARK)
        if self.remarks is None or not self.after_dice or not text.islower() or _CLAIM.search(text):
            return False
        states = (*vocabulary.statuses, *vocabulary.conditions, *vocabulary.counters)
        known = lexicon.words(*states, *vocabulary.weapon_conditions)
        if any(shortens(text, status) or slip_of(text, [status[:-2]]) for status in vocabulary.statuses):
            return False
        parts = text.split()
        spellings = [*states, "miss", "missed", *(each for each in known.spellings if len(each) > 4)]
        for start in range(len(parts)):
            phrases = (" ".join(parts[start : start + count]) for count in (1, 2, 3))
            if not _WOUNDS_LEFT.match(text) and any(known.get(p) or slip_of(p, spellings) for p in phrases):
                return False
        self.remarks.append(self.cursor.text[start_of_item : after.position].strip())
        self.cursor.position = after.position
        return True

    def _remark_on_a_thing(self, *, starts_with_a_thing: bool) -> bool:
        """Takes `door destroyed`, or any words on an action about a thing that are no mistyped name."""
        cursor, lexicon, action = self.cursor, self.lexicon, self.action
        about_a_thing = action.object or any(map(lexicon.objects.get, action.verb.split()))
        if self.remarks is None or action.target or not about_a_thing or not cursor.rest:
            return False
        if starts_with_a_thing and (
            not cursor.sees(lexicon.objects) or cursor.sees(lexicon.carried(action.actor).spellings)
        ):
            return False
        if slip_of(cursor.rest.split()[0], lexicon.combatants.spellings):
            return False
        self.remarks.append(cursor.text_until(_END_OF_ITEM))
        return True

    def _of_several(self, first: Subject) -> list[ev.Outcome] | None:
        """Reads `Holt pinned`, or `Holt and Dace pinned`."""
        cursor, subjects = self.cursor, [first]
        while (after := cursor.ahead()).match(AND) and (name := after.find(self.lexicon.combatants)):
            subjects.append(self._named(name))
            cursor.position = after.position
        start, found = cursor.position, []
        for subject in subjects:
            cursor.position = start
            if (each := self._of(*subject)) is None:
                return None
            found += each
        self.subject = subjects[-1]
        return found

    def _of(self, name: str, scope: ev.Scope) -> list[ev.Outcome] | None:
        cursor = self.cursor
        start = cursor.position
        for linked in (False, True):
            cursor.position = start
            if linked and not cursor.match(_LINK):
                break
            after_link = cursor.position
            for read in (self._of_model, self._counter, self._condition, self._casualties):
                cursor.position = after_link
                if outcome := read(name, scope):
                    return [outcome]
        cursor.position = start
        subject = name, scope
        return [] if self._no_change(subject) or (cursor.match(_LINK) and self._no_change(subject)) else None

    def _no_change(self, subject: Subject | None) -> bool:
        words = self.cursor.match(_NO_CHANGE)
        if words and subject and subject[1] == "model" and words[0].lower().endswith(("saved", "saves")):
            self.saved.append(subject[0])
        return bool(words)

    def _of_model(self, name: str, scope: ev.Scope) -> ev.Outcome | None:
        cursor, lexicon = self.cursor, self.lexicon
        if scope != "model":
            return None
        if cursor.accept("'s"):
            is_counter = cursor.sees(lexicon.counters) and not self._weapon_is_next(name)
            return self._counter(name, scope) if is_counter else self._of_weapon(name, required=True)
        if wounds := cursor.match(_WOUNDS):
            healed = (wounds[1] or "").lower().startswith(("regain", "heal"))
            amount, total = _amount(wounds[2]) * (-1 if healed else 1), lexicon.vocabulary.damage_total
            if total and "damage" in wounds[0].lower():
                return ev.CounterChanged(name, total, amount, scope)
            return ev.WoundsLost(name, amount)
        for phrase, on in (("in contact with", True), ("out of contact with", False)):
            if cursor.accept(phrase):
                other = cursor.ahead().find(lexicon.combatants)
                if other not in lexicon.models:
                    cursor.fail("a model", lexicon.models)
                return ev.ContactChanged(name, cursor.expect(lexicon.combatants, "a model"), on)
        if _POSITION.match(cursor.rest) and cursor.accept("at"):
            if cursor.accept("?"):
                return ev.Moved(name)
            return ev.Moved(
                name, (cursor.number("a position, as two numbers"), cursor.number("a second number"))
            )
        if status := cursor.find(lexicon.statuses):
            return ev.StatusChanged(name, status)
        return self._of_weapon(name, required=False) if self._weapon_is_next(name) else None

    def _counter(self, name: str, scope: ev.Scope) -> ev.Outcome | None:
        cursor = self.cursor
        count = cursor.match(_COUNT)
        if not (counter := cursor.find(self.lexicon.counters)):
            return None
        by, count = cursor.match(_SIGNED), count or cursor.match(_FOR_TURNS)
        return ev.CounterChanged(
            name, counter, int(by[0]) if by else _amount(count[1]) if count else 1, scope
        )

    def _condition(self, name: str, scope: ev.Scope) -> ev.Outcome | None:
        conditions = self.lexicon.vocabulary.conditions
        fitting = [key for key, its_scope in conditions.items() if (its_scope == "side") == (scope == "side")]
        change = self._change(fitting)
        return ev.ConditionChanged(name, *change, scope) if change else None

    def _casualties(self, name: str, scope: ev.Scope) -> ev.Outcome | None:
        """Reads `Rebels 2 killed` as a count named after the status. Which models is settled later."""
        cursor = self.cursor
        lost = cursor.match(_LOSES_MODELS)
        count = lost or cursor.match(_COUNT)
        last = not count and cursor.match(_THE_LAST)
        kind = None
        if (count or last) and not lost:
            # "2 Guards killed" names its own unit, or else the kind of model that fell.
            is_a_unit = cursor.ahead().find(self.lexicon.combatants) in self.lexicon.units
            kind = None if is_a_unit else cursor.find(self.lexicon.kinds)
            name, scope = self._named(kind or cursor.find(self.lexicon.combatants) or name)
        status = self.lexicon.vocabulary.lost[0] if lost else cursor.find(self.lexicon.statuses)
        if (scope != "unit" and not kind) or status not in self.lexicon.vocabulary.gone:
            return None
        number = _amount(count[1]) if count else 1 if last else len(self.lexicon.models)
        return ev.CounterChanged(name, status, number, scope)

    def _weapon_is_next(self, bearer: str) -> bool:
        conditions = self._spellings(self.lexicon.vocabulary.weapon_conditions)
        own = bearer == self.action.actor and self.cursor.sees(conditions)
        return own or self.cursor.sees(self.lexicon.carried(bearer).spellings)

    def _of_weapon(self, bearer: str, *, required: bool) -> ev.Outcome | None:
        cursor, lexicon = self.cursor, self.lexicon
        conditions = lexicon.vocabulary.weapon_conditions
        if (after := cursor.ahead()).match(_THE_WEAPON) and after.sees(self._spellings(conditions)):
            cursor.position = after.position
        if bearer == self.action.actor and cursor.sees(self._spellings(conditions)):
            use = self._weapon_in_use(bearer)
        else:
            spellings = "|".join(map(re.escape, self._spellings(conditions).spellings))
            item = "".join(split(cursor.rest, ",")[:1])
            ending = re.search(rf" (?:is )?(?:not )?(?:{spellings})\b", item, re.I) if conditions else None
            if not ending and not required and not cursor.sees(lexicon.carried(bearer).spellings):
                return None
            named = Cursor(cursor.rest[: ending.start()] if ending else cursor.rest)
            use = lexicon.weapon(named, bearer)
            cursor.advance(cursor.position + named.position)
            cursor.accept("is")
        if not (change := self._change(conditions)):
            cursor.fail(f"what became of the {use.weapon}", conditions)
        return ev.WeaponChanged(bearer, use.weapon, *change, use.profile)

    def _weapon_in_use(self, bearer: str) -> ev.WeaponUse:
        """The weapon that a bare `out of ammo` is about: the one named, or else the only one carried."""
        keys = [use.weapon for use in self.action.weapons] or [*self.lexicon.carried(bearer).weapons]
        if len(keys) != 1:
            condition = self.cursor.ahead().text_until(_END_OF_REMARK)[:60]
            raise BadInput(f'name the weapon of {bearer} before "{condition}".{hint("", keys)}')
        return ev.WeaponUse(keys[0])

    def _spellings(self, conditions: Sequence[str]) -> Words[str]:
        return self.lexicon.words(*conditions, *(f"no longer {key}" for key in conditions))

    def _change(self, conditions: Sequence[str]) -> tuple[str, bool] | None:
        """Reads a condition, and whether it is gained (True) or lost (False)."""
        negated = self.cursor.accept("not")
        phrase = self.cursor.find(self._spellings(conditions))
        if phrase is None:
            return None
        condition = phrase.removeprefix("no longer ")
        return condition, (phrase == condition) != negated
