"""Parses the lines that follow a battle file's header. Each becomes one step of the game."""

import re
from bisect import bisect_left
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.notation import action_parts, actions, checks, rolls
from battlelog_events.formats.notation.header import detail_named
from battlelog_events.formats.notation.names import Lexicon
from battlelog_events.formats.notation.outcomes import outcomes
from battlelog_events.formats.notation.quoting import quoted
from battlelog_events.formats.notation.scanner import Cursor, Words, words
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Decision, Span
from battlelog_schemas.vocabulary import ARRIVES, CONCEDES, DOES, POSITIONS, SCORES

NUMBERED_ROUND = r"(?:round|turn|(?:game )?cycle|r|t):? ?(\d{1,4})"
_TAG = re.compile(r"\[(\w{1,20})(?: ?\+ ?(\d{1,4}))?\]")
_LIST_MARK = re.compile(r"(?:[-*•]|\d{1,3}[.)]|(?:and )?then,?)(?= \S)", re.I)
_ROUND = re.compile(rf"{NUMBERED_ROUND}(?: begins| starts)?[:.]?$", re.I)
_SIDES_ROUND = re.compile(rf"(?:'s? )?{NUMBERED_ROUND}\b(?: ?[-,:.])?", re.I)
_TURN = re.compile(r"(?:'s? )?turn[:.]?", re.I)
_FURTHER = re.compile(r"(?:and then|and|then|\+) ?(?:another )?(?=\d)", re.I)
_EFFECT = re.compile(r"(?:effect|tactics? card|tactics?|card)\b", re.I)
_PLAYS = re.compile(r"play(?:s|ed)?\b(?: (?:the |a )?(?:tactics? card|tactics?|card)\b:?)?", re.I)
_BOTH_SIDES = re.compile(r"both (?:gangs|sides|players|armies)\b", re.I)
_HOW_IT_ENDED = re.compile(r"VPs?\b|\([^\d()]*\)|by [^\d,]*", re.I)
_WHY_IT_LOST = re.compile(r"[a-z][a-z ]*$", re.I)
_SCORE = re.compile(r"(?:, ?)?\(?(\d{1,5})(?: ?VPs?)? ?(?:[-:]|to) ?(\d{1,5})\)?", re.I)
_DRAWS = ("draw", "a draw", "drawn", "tie", "a tie", "tied")
_WINS = words(("wins", "win", "won", "victory"))
_BEFORE_COLON = re.compile(" ?:")
_BEFORE_ARROW = re.compile(" ?[-=]>")
_END_OF_EFFECT_NAME = re.compile(r" ?[,:]| on | for the (?:action|round|game)| ?->")
_UNREAD = ev.Ruled("uphold", "", "")
_DECISIONS: Words[Decision] = Words({name: name for name in get_args(Decision)})
_SPANS: Words[Span] = Words({f"for the {span}": span for span in get_args(Span)})
_SPANS.allow([("for the battle", "game"), ("for this round", "round"), ("for this action", "action")])


class Line(Struct):
    """One parsed line of play. `written` are the outcomes after `->`, and `derived` those after `=>`.

    `refers` is what a retraction, a dispute or a ruling is about: the index of a line, and how many events
    past that line's marker. It becomes an event number once the lines are numbered.
    """

    number: int
    marker: ev.Marker
    rolls: list[ev.Rolled] = []
    choices: list[ev.Chose] = []
    written: list[ev.Outcome] = []
    derived: list[ev.Outcome] | None = None
    refers: tuple[int, int] | None = None


class PlayReader:
    """Parses the lines of play one at a time, and resolves their references to earlier lines."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.marks_phases = False
        self.lines: list[Line] = []
        self.tags: dict[str, int] = {}
        self.unretracted: list[int] = []

    def add(self, number: int, text: str) -> None:
        cursor, lexicon = Cursor(text), self.lexicon
        if cursor.accept("instead:"):
            self._correction(self.one_line(number, cursor))
            return
        if not cursor.sees(lexicon.combatants) and not cursor.sees(lexicon.sides):
            cursor.match(_LIST_MARK)
            after = cursor.ahead()
            if after.accept("the") and any(
                map(after.sees, (lexicon.combatants, lexicon.kinds, lexicon.sides))
            ):
                cursor = after
        tag = cursor.match(_TAG)
        for line in self._lines(number, cursor):
            self._append(line, tag)
            tag = None

    def skip(self, number: int, text: str) -> None:
        """Stands in for a line that could not be read, so that those which refer to it can be."""
        tag = _TAG.match(text)
        self.tags.setdefault(tag[1].lower() if tag else "", len(self.lines))
        self.unretracted.append(len(self.lines))
        self.lines.append(Line(number, _UNREAD))

    def _append(self, line: Line, tag: re.Match[str] | None) -> None:
        if tag and self.tags.setdefault(tag[1].lower(), len(self.lines)) != len(self.lines):
            raise BadInput(f"the tag [{tag[1]}] is already on an earlier line.")
        self.marks_phases |= isinstance(line.marker, ev.PhaseStarted)
        if isinstance(line.marker, ev.Retracted) and line.refers:
            del self.unretracted[bisect_left(self.unretracted, line.refers[0]) :]
        elif not isinstance(line.marker, ev.Disputed | ev.Ruled):
            self.unretracted.append(len(self.lines))
        self.lines.append(line)

    def _correction(self, line: Line) -> None:
        ruling = self.lines[-1].marker if self.lines else None
        if not isinstance(ruling, ev.Ruled) or not isinstance(line.marker, ev.Declared):
            raise BadInput('"instead:" gives a corrected action, on the line after a ruling.')
        self.lines[-1].marker = replace(
            ruling, instead=(line.marker, *line.rolls, *line.choices, *line.written)
        )

    def one_line(self, number: int, cursor: Cursor) -> Line:
        lines = self._lines(number, cursor)
        if len(lines) != 1:
            raise BadInput("write exactly one action here.")
        return lines[0]

    def _lines(self, number: int, cursor: Cursor) -> list[Line]:
        """Reads a line's steps: usually one, two for `Vex aims and shoots`, and none for a mere heading."""
        lexicon = self.lexicon
        if self._is_heading(cursor.ahead()):
            return []
        if (turn := self._round_of_turn(cursor.ahead())) is not None:
            markers = (self.lines[index].marker for index in reversed(self.unretracted))
            current = next((each.number for each in markers if isinstance(each, ev.RoundStarted)), None)
            return [] if turn == current else [Line(number, ev.RoundStarted(turn))]
        if shared := self._for_each_actor(number, cursor.ahead()):
            return shared
        side = None if cursor.sees(lexicon.combatants) else cursor.ahead().find(lexicon.sides)
        if side and (before := actions.without_giving_up(cursor.rest)) != cursor.rest:
            return [*self._lines(number, Cursor(before)), Line(number, ev.Declared(CONCEDES, side))]
        checks.put_outcome_last(cursor, lexicon)
        if (checked := self._check(number, cursor)) is not None:
            return checked
        keyword = self._keyword_line(number, cursor)
        if keyword is None and self._more_rolls(cursor):
            return []
        if keyword is None and (stated := self._outcomes_alone(number, cursor)) is not None:
            return stated
        lines = [keyword or self._action(number, cursor)]
        if not lines[0].rolls and cursor.match(action_parts.TWICE):
            lines.append(Line(number, lines[0].marker))
        elif isinstance(first := lines[0].marker, ev.Declared) and self._moves_on(first, cursor):
            lines.append(Line(number, ev.Declared(first.verb, first.actor, distance=cursor.inches())))
        while (
            isinstance(last := lines[-1].marker, ev.Declared)
            and last.actor
            and action_parts.second_action_follows(cursor, lexicon)
        ):
            lines.append(self._action(number, cursor, last.actor, last.target))
        action = last if isinstance(last, ev.Declared) else None
        self._add_outcomes(lines[-1], cursor, action)
        if cursor.accept("=>"):
            lines[-1].derived = outcomes(cursor, lexicon, action)
        cursor.accept(".")
        cursor.finish(["with", "at", "->", *lexicon.facts.spellings, *lexicon.purposes.spellings])
        return lines

    def _add_outcomes(self, line: Line, cursor: Cursor, about: ev.Declared | None) -> None:
        """Reads what follows `->`. Words that change no state are kept with the action."""
        if not _outcomes_follow(cursor, self.lexicon):
            return
        remarks: list[str] = []
        found = outcomes(cursor, self.lexicon, about, remarks, after_dice=bool(line.rolls))
        line.written = [*line.written, *found]
        if remarks and isinstance(line.marker, ev.Declared):
            line.marker = action_parts.with_words(line.marker, f"({', '.join(remarks)})")

    def _check(self, number: int, cursor: Cursor) -> list[Line] | None:
        """Reads `Holt cool 3+4` as a die of the attack that caused it, or else as a test of its own."""
        lexicon = self.lexicon
        check = checks.check(cursor, lexicon)
        if check is None or (check.names_an_action and not self._follows_an_injury(check)):
            return None
        name, verb = check.subject, lexicon.verbs.get(f"tests {check.purpose}")
        form = lexicon.vocabulary.verbs.get(verb or "")
        if form and (form.actor == "side") == (name in lexicon.side_of):
            return None
        # A unit's test of morale may be for a whole combat, and not for the last blows struck in it.
        stands_alone = form and form.role == "aftermath"
        cause = None if stands_alone else self._action_that_caused(name, has_a_verb=bool(form))
        if cause is None and verb is None:
            # If the line above was refused, it may have been the cause.
            return [] if self.lines and self.lines[-1].marker is _UNREAD else None
        line = cause or Line(number, ev.Declared(verb or "", name))
        rolled = check.rolls(lexicon)
        line.rolls = [*line.rolls, *(replace(r, about=r.about or name) if cause else r for r in rolled)]
        rolls.check_count(line.rolls)
        line.written = [*line.written, *check.written]
        self._add_outcomes(line, check.dice, ev.Declared(DOES, name))
        check.dice.accept(".")
        check.dice.finish()
        return [] if cause else [line]

    def _follows_an_injury(self, check: checks.Check) -> bool:
        """Whether `Holt cool check: 8` is a check for a friend's injury, and not the End phase's test."""
        lexicon = self.lexicon
        test = lexicon.vocabulary.verbs.get(f"tests {check.purpose}")
        # The form that `export` writes must always read back as the same action.
        is_plain = f"tests {check.purpose}: {check.purpose} " in check.dice.text
        if is_plain or test is None or test.role != "flight":
            return False
        cause = self._action_that_caused(check.subject, has_a_verb=True)
        if not cause or not self.marks_phases or not isinstance(attack := cause.marker, ev.Declared):
            return False
        injures = any(lexicon.vocabulary.purposes[roll.purpose].role == "injury" for roll in cause.rolls)
        return injures and lexicon.side_of[attack.actor] != lexicon.side_of[check.subject]

    def _action_that_caused(self, name: str, *, has_a_verb: bool) -> Line | None:
        """The action that a model's check belongs to. A friend may have run for cover since."""
        side_of = self.lexicon.side_of
        roles = ("attack", "finish") if has_a_verb else ("attack", "finish", "aftermath")
        for line in (self.lines[index] for index in reversed(self.unretracted)):
            if not isinstance(action := line.marker, ev.Declared) or action.actor not in side_of:
                break
            role = self.lexicon.vocabulary.verbs[action.verb].role
            if name in side_of and (role in roles or (action.actor == name and not has_a_verb)):
                return line
            if role or side_of[action.actor] != side_of.get(name):
                break
        return None

    def _moves_on(self, action: ev.Declared, cursor: Cursor) -> bool:
        """Consumes the `and` of `Vex moves 5" and 4"`."""
        form = self.lexicon.vocabulary.verbs.get(action.verb)
        return bool(form and form.distance == "direct" and action.distance and cursor.match(_FURTHER))

    def _round_of_turn(self, cursor: Cursor) -> int | None:
        """The round in a heading for one side's turn: `Red turn 2` or `T2 Red`."""
        side = cursor.find(self.lexicon.sides)
        turn = cursor.match(_SIDES_ROUND)
        side = side or cursor.find(self.lexicon.sides)
        return int(turn[1]) if turn and side and not cursor.rest else None

    def _is_heading(self, cursor: Cursor) -> bool:
        if (after := cursor.ahead()).find(self.lexicon.sides) and _TURN.fullmatch(after.rest):
            return True
        cursor.find(self.lexicon.combatants)
        says_more = "->" in cursor.rest or any(map(str.isdigit, cursor.rest.partition(":")[2]))
        is_action = cursor.sees(self.lexicon.verbs) and not cursor.rest.lower().endswith(("phase", "phase:"))
        starts_as_one = cursor.rest.lower().startswith(self.lexicon.vocabulary.headings)
        return starts_as_one and not says_more and not is_action

    def _for_each_actor(self, number: int, cursor: Cursor) -> list[Line]:
        """Reads `Zeke and Levi arrive`, or `both gangs test bottle`, as a step for each."""
        lexicon = self.lexicon
        if len(lexicon.sides.spellings) == 2 and cursor.match(_BOTH_SIDES):
            names = tuple(lexicon.sides.spellings)
        elif cursor.sees(lexicon.combatants) and not actions.starts_action(cursor, lexicon):
            names = lexicon.listed(cursor, lexicon.combatants)
        else:
            return []
        if len(names) < 2 or not cursor.sees(lexicon.verbs):
            return []
        if ":" in cursor.rest or "->" in cursor.rest:
            raise BadInput(f"give each {lexicon.vocabulary.model}'s dice and outcomes a line of their own.")
        return [self.one_line(number, Cursor(f"{quoted(name)} {cursor.rest}")) for name in names]

    def _action(
        self, number: int, cursor: Cursor, actor: str | None = None, opponent: str | None = None
    ) -> Line:
        declared = actions.action(cursor, self.lexicon, actor)
        form = self.lexicon.vocabulary.verbs[declared.verb]
        if form.follows and declared.target is None:
            declared = replace(declared, target=opponent or self._opponent(declared, form.follows))
        rolling = cursor.accept(":") or rolls.start_here(cursor, self.lexicon)
        start = cursor.position
        try:
            rolled = rolls.read(cursor, self.lexicon, declared) if rolling else ([], [])
        except BadInput:
            if declared.verb not in (DOES, ARRIVES, SCORES):
                raise
            # A scenario's own dice have no purpose in the rules, so they are kept as words.
            cursor.position, rolled = start, ([], [])
            declared = action_parts.with_words(declared, f"({cursor.text_until(_BEFORE_ARROW)})")
        while rolling and rolls.fact_is_next(cursor, self.lexicon):
            declared = action_parts.Parts(cursor, self.lexicon, declared).read() or declared
            more = rolls.read(cursor, self.lexicon, declared)
            rolled = [*rolled[0], *more[0]], [*rolled[1], *more[1]]
            rolls.check_count(rolled[0])
            if not more[0]:
                break
        return Line(number, replace(declared, live=cursor.accept("...")), *rolled)

    def _opponent(self, action: ev.Declared, verbs: tuple[str, ...]) -> str:
        """Who `Holt reacts` is aimed at: the other party to Holt's last action of one of these kinds."""
        name, side_of, unit_of = action.actor, self.lexicon.side_of, self.lexicon.unit_of
        for line in (self.lines[index] for index in reversed(self.unretracted)):
            if not isinstance(earlier := line.marker, ev.Declared) or earlier.verb not in verbs:
                continue
            named = [earlier.target or name, *(each for fact in earlier.facts for each in fact.names)]
            if unit_of(earlier.actor) == unit_of(name) and earlier.target:
                return earlier.target
            is_named = unit_of(name) in map(unit_of, named)
            if earlier.actor and side_of[earlier.actor] != side_of[name] and is_named:
                return unit_of(earlier.actor) or ""
        raise BadInput(f"say who {name} {action.verb}: no earlier line shows it.")

    def _more_rolls(self, cursor: Cursor) -> bool:
        """Adds a line that begins with a roll, such as `nerve Holt 3+4`, to the action above."""
        lexicon, above = self.lexicon, self.lines[-1] if self.lines else None
        if cursor.sees(lexicon.combatants) or cursor.sees(lexicon.sides) or cursor.sees(lexicon.verbs):
            return False
        if not above or not isinstance(above.marker, ev.Declared) or not cursor.sees(lexicon.purposes):
            return False
        rolled, chosen = rolls.read(cursor, lexicon, above.marker)
        above.rolls, above.choices = [*above.rolls, *rolled], [*above.choices, *chosen]
        self._add_outcomes(above, cursor, above.marker)
        cursor.finish()
        rolls.check_count(above.rolls)
        return True

    def _outcomes_alone(self, number: int, cursor: Cursor) -> list[Line] | None:
        """Reads a line such as `Holt pinned`. It ends the action above if that concerns Holt."""
        lexicon, rest = self.lexicon, cursor.ahead()
        above = self.lines[-1] if self.lines else None
        action = above.marker if above and isinstance(above.marker, ev.Declared) else None
        continued = bool(action and rest.accept("->"))
        subject = rest.ahead().find(lexicon.combatants) or rest.ahead().find(lexicon.sides)
        if not continued and (not subject or actions.starts_action(cursor, lexicon)):
            return None
        try:
            written = outcomes(rest, lexicon, action)
            rest.finish()
        except BadInput:
            if continued:
                raise
            return None
        involved = (action.actor, action.target, *(r.about for r in above.rolls)) if above and action else ()
        if above and (continued or subject in involved):
            above.written = [*above.written, *(each for each in written if each not in above.written)]
            return []
        if subject in lexicon.side_of:
            after_name = cursor.ahead()
            after_name.find(lexicon.combatants)
            return [Line(number, ev.Declared(DOES, subject, object=after_name.rest), written=written)]
        return [
            Line(number, ev.EffectDeclared(cursor.rest, (subject or "",), lasts="action"), written=written)
        ]

    def _keyword_line(self, number: int, cursor: Cursor) -> Line | None:
        if actions.starts_action(cursor, self.lexicon):
            return None
        if marker := self._plain_marker(cursor):
            return Line(number, marker)
        if cursor.accept("retract"):
            refers = self._reference(cursor, "retract")
            return Line(number, ev.Retracted(0, _reason(cursor)), refers=refers)
        if cursor.accept("dispute"):
            refers = self._reference(cursor, "dispute")
            author = _author(cursor)
            return Line(number, ev.Disputed(0, _reason(cursor), author), refers=refers)
        if cursor.accept("ruling"):
            decision = cursor.expect(_DECISIONS, "a decision")
            on_a_line = cursor.peek("[") or decision in ("uphold", "correct")
            about = self._reference(cursor, "rule on") if on_a_line else None
            author, reason = _author(cursor), _reason(cursor)
            if not author or not reason:
                raise BadInput('a ruling needs an author and a reason: "ruling uphold [a] by NAME: REASON".')
            return Line(number, ev.Ruled(decision, reason, author), refers=about)
        return None

    def _plain_marker(self, cursor: Cursor) -> ev.Marker | None:
        if started := cursor.match(_ROUND):
            return ev.RoundStarted(int(started[1]))
        if (alone := cursor.rest.lower().rstrip(":.")) in self.lexicon.vocabulary.phases:
            cursor.advance(len(cursor.text))
            return ev.PhaseStarted(alone)
        if phase := cursor.find(self.lexicon.phases):
            cursor.accept(":")
            return ev.PhaseStarted(phase, cursor.find(self.lexicon.sides))
        if marker := self._named_first(cursor):
            return marker
        if cursor.accept("detail:") or cursor.accept("detail :"):
            return ev.DetailChanged(detail_named(cursor.text_until(_BEFORE_ARROW)))
        if cursor.accept("result:") or cursor.accept("result :"):
            return self._result(cursor)
        if cursor.accept(POSITIONS):
            return ev.Declared(POSITIONS)
        if cursor.match(_EFFECT):
            return self._effect(cursor)
        if cursor.accept("round"):
            cursor.fail("the number of the round")
        return None

    def _named_first(self, cursor: Cursor) -> ev.Marker | None:
        """Reads `Ash shooting phase`, `Ash wins` and `Ash plays "Card"`."""
        lexicon, after = self.lexicon, cursor.ahead()
        side = after.find(lexicon.sides)
        if side and after.ahead().find(_WINS):
            return self._result(cursor)
        after.accept("'s")
        if side and (phase := after.find(lexicon.phases)):
            cursor.position = after.position
            return ev.PhaseStarted(phase, side)
        does = side not in lexicon.side_of and side and after.accept(DOES)
        if (player := side or after.find(lexicon.combatants)) and (does or after.match(_PLAYS)):
            cursor.position = after.position
            effect = self._effect(cursor)
            return effect if effect.subjects else replace(effect, subjects=(player,))
        return None

    def _reference(self, cursor: Cursor, verb: str) -> tuple[int, int]:
        if tag := cursor.match(_TAG):
            if tag[1].lower() not in self.tags:
                raise BadInput(f"no earlier line begins with the tag [{tag[1]}].")
            return self.tags[tag[1].lower()], int(tag[2] or 0)
        if not self.unretracted:
            raise BadInput(f"there is no play to {verb} yet.")
        return self.unretracted[-1], 0

    def _result(self, cursor: Cursor) -> ev.GameEnded:
        sides = self.lexicon.sides
        winners: tuple[str, ...] = ()
        if next(cursor.candidates(sides), None) and cursor.rest.lower() not in _DRAWS:
            winners = self.lexicon.listed(cursor, sides)
            cursor.expect(_WINS, '"wins"')
        else:
            results = words([*_DRAWS, *(f"{side} wins" for side in sides.spellings)])
            cursor.expect(results, "a winner or a draw")
        scores: dict[str, int] = {}
        if score := cursor.match(_SCORE):
            scores = _two_scores(sides.spellings, winners, int(score[1]), int(score[2]))
        cursor.match(_HOW_IT_ENDED)
        while cursor.accept(","):
            side = cursor.expect(sides, "a side")
            if cursor.match(_WHY_IT_LOST):
                continue
            if side in scores:
                raise BadInput(f"{side} is given two scores.")
            scores[side] = cursor.integer(f"the score of {side}")
            cursor.match(_HOW_IT_ENDED)
        if len(set(winners)) < len(winners):
            raise BadInput("a winner is named twice.")
        return ev.GameEnded(winners, scores)

    def _effect(self, cursor: Cursor) -> ev.EffectDeclared:
        lexicon, vocabulary = self.lexicon, self.lexicon.vocabulary
        cursor.accept(":")
        name = cursor.text_until(_END_OF_EFFECT_NAME)
        if not name:
            cursor.fail("the name of the effect")
        anyone = words([*lexicon.combatants.spellings, *lexicon.sides.spellings])
        anyone.allow(lexicon.combatants.meanings.items())
        subjects = lexicon.listed(cursor, anyone) if cursor.accept("on") else ()
        stated = cursor.accept(",") or cursor.sees(_SPANS)
        lasts = cursor.expect(_SPANS, "how long it lasts") if stated else "round"
        keys = words(
            [*vocabulary.purposes, *vocabulary.characteristics, *vocabulary.other_modifiers],
            vocabulary.synonyms,
        )
        modifiers: dict[str, int] = {}
        while cursor.accept(",") if modifiers else cursor.accept(":"):
            if span := cursor.find(_SPANS):
                lasts = span
                break
            by = cursor.integer("a modifier such as +1") if cursor.peek_number() else None
            cursor.accept("to")
            key = cursor.expect(keys, "a roll or a characteristic")
            modifiers[key] = cursor.integer("a modifier such as +1") if by is None else by
        return ev.EffectDeclared(name, subjects, modifiers, lasts)


def _outcomes_follow(cursor: Cursor, lexicon: Lexicon) -> bool:
    """Consumes `->`, or a dash in its place. A closing `, passes` or `, broken` needs neither."""
    after_dash = cursor.text[: cursor.position].endswith(" - ")
    has_mark = cursor.accept("->") or (cursor.peek("- ") and cursor.accept("-"))
    return has_mark or (after_dash and bool(cursor.rest)) or rolls.verdict_is_next(cursor, lexicon)


def _author(cursor: Cursor) -> str:
    return cursor.text_until(_BEFORE_COLON) if cursor.accept("by") else ""


def _reason(cursor: Cursor) -> str:
    return cursor.text_until(_BEFORE_ARROW) if cursor.accept(":") else ""


def _two_scores(sides: list[str], winners: tuple[str, ...], first: int, second: int) -> dict[str, int]:
    """Gives `5-2` to the two sides. The winner's score is first, unless the first score is the lower."""
    if len(sides) != 2:
        raise BadInput(
            'with other than two sides, name each score: "result: Ash wins, Ash 5, Iron 2, Rust 0".'
        )
    swapped = winners == (sides[1],) and first >= second
    return dict(zip(sides, (second, first) if swapped else (first, second), strict=True))
