"""Writes a game in the notation, such that reading it back gives the same events."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from battlelog_events.formats.notation.header import KEYS, SIDE_KEYS
from battlelog_events.formats.notation.header_writer import header
from battlelog_events.formats.notation.names import KEYWORDS, weapons_of
from battlelog_events.formats.notation.play import Line
from battlelog_events.formats.notation.quoting import SAFE_NAME, bare_or_quoted, decimal, quoted
from battlelog_events.formats.text import fold
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import POSITIONS, Vocabulary

_GRAMMAR_WORDS = ("and", "at", "with", "miss", "nothing", "nobody", "on", "by", "side", "draw", "choosing")


class BattleWriter:
    def __init__(self, opened: ev.GameOpened, vocabulary: Vocabulary) -> None:
        self.opened = opened
        self.vocabulary = vocabulary
        models = [model for side in opened.sides for model in side.models]
        names = [fold(n) for n in (*(s.name for s in opened.sides), *(m.name for m in models))]
        names += {fold(model.unit) for model in models if model.unit}
        self.names = set(names)
        self.carried = {(owner, key) for m in models for key in weapons_of(m) for owner in (m.name, m.unit)}
        self.name_prefixes = {
            " ".join(name.split()[:n]) for name in names for n in range(1, len(name.split()))
        }
        self.reserved = {*_GRAMMAR_WORDS, *KEYS, *SIDE_KEYS, *(word.rstrip(":") for word in KEYWORDS)}
        self.reserved |= {str(face) for purpose in vocabulary.purposes.values() for face in purpose.die.faces}
        self.reserved |= {phrase.split()[0] for phrase in (*vocabulary.verbs, *vocabulary.phases)}

    def name(self, name: str) -> str:
        ambiguous = fold(name) in self.name_prefixes or self.reserved.intersection(fold(name).split())
        return quoted(name) if ambiguous else bare_or_quoted(name, SAFE_NAME)

    def battle(self, lines: list[Line], comments: dict[int, str]) -> str:
        """Writes the whole file. A line's `number` keys its comment, and is its tag if one is needed."""
        tagged = {line.refers[0] for line in lines if line.refers}
        written = list(header(self.opened))
        for index, line in enumerate(lines):
            tag = f"[{line.number}] " if index in tagged else ""
            reference = ""
            if line.refers:
                target, offset = line.refers
                reference = f"[{lines[target].number}{f'+{offset}' if offset else ''}]"
            if isinstance(line.marker, ev.RoundStarted) or not index:
                written.append("")
            comment = "".join(filter(str.isprintable, " ".join(comments.get(line.number, "").split())))
            written.append(tag + self.line(line, reference) + (f"  # {comment}" if comment else ""))
            if isinstance(line.marker, ev.Ruled) and line.marker.instead:
                written.append(f"instead: {self.line(_corrected(line.marker))}")
        return "\n".join(written) + "\n"

    def line(self, line: Line, reference: str = "") -> str:
        text = self._marker(line.marker, reference)
        actor = line.marker.actor if isinstance(line.marker, ev.Declared) else None
        if isinstance(line.marker, ev.Declared):
            entries = [*self._rolls(line.marker, line.rolls)]
            entries += [
                f"choosing {bare_or_quoted(c.topic)} = {bare_or_quoted(c.option)}" for c in line.choices
            ]
            text += f": {', '.join(entries)}" if entries else ""
            text += " ..." if line.marker.live else ""
        if line.written:
            text += " -> " + ", ".join(self._outcome(outcome, actor) for outcome in line.written)
        if line.derived is not None:
            derived = ", ".join(self._outcome(outcome, actor) for outcome in line.derived)
            text += f" => {derived or 'nothing'}"
        return text

    def _names(self, names: Iterable[str]) -> str:
        return " and ".join(map(self.name, names))

    def _marker(self, marker: ev.Marker, reference: str) -> str:
        match marker:
            case ev.Declared():
                return POSITIONS if marker.verb == POSITIONS else self._action(marker)
            case ev.RoundStarted(number):
                return f"round {number}"
            case ev.PhaseStarted(phase, side):
                return f"{phase} phase" + (f": {self.name(side)}" if side else "")
            case ev.DetailChanged(detail):
                return f"detail: {detail}"
            case ev.GameEnded():
                return self._result(marker)
            case ev.EffectDeclared(name, subjects, modifiers, lasts):
                changes = ", ".join(f"{key} {by:+}" for key, by in modifiers.items())
                on = f" on {self._names(subjects)}" if subjects else ""
                return f"effect {quoted(name)}{on}, for the {lasts}" + (f": {changes}" if changes else "")
            case ev.Retracted(_, reason):
                return f"retract {reference}" + (f": {quoted(reason)}" if reason else "")
            case ev.Disputed(_, reason, author):
                return f"dispute {reference} by {quoted(author)}: {quoted(reason)}"
            case ev.Ruled(decision, reason, author):
                return f"ruling {f'{decision} {reference}'.strip()} by {quoted(author)}: {quoted(reason)}"
        return "# a second opening event, which changes nothing"

    def _result(self, result: ev.GameEnded) -> str:
        verb = "wins" if len(result.winners) == 1 else "win"
        text = f"result: {self._names(result.winners)} {verb}" if result.winners else "result: draw"
        return ", ".join([text, *(f"{self.name(side)} {score}" for side, score in result.scores.items())])

    def _action(self, action: ev.Declared) -> str:
        verb = self.vocabulary.verbs.get(action.verb)
        parts = [self.name(action.actor)] if action.actor else []
        # Quotes stop a verb that the rules lack from reading back as something that the actor `does`.
        parts += [
            action.verb if verb else quoted(action.verb),
            *([self.name(action.target)] if action.target else []),
        ]
        if action.object:
            parts.append(quoted(action.object))
        if action.weapons:
            weapons = " and ".join(
                self._weapon(action.actor, use.weapon, use.profile) for use in action.weapons
            )
            parts.append(weapons if verb and verb.weapon == "direct" else f"with {weapons}")
        if action.distance is not None:
            parts.append(f'{"" if verb and verb.distance == "direct" else "at "}{decimal(action.distance)}"')
        return ", ".join([" ".join(parts), *map(self._fact, action.facts)])

    def _fact(self, fact: ev.Fact) -> str:
        if self.vocabulary.facts.get(fact.name) == "models":
            return f"{fact.name} {self._names(fact.names) or 'nobody'}"
        return " ".join([fact.name, *map(decimal, fact.numbers), *map(bare_or_quoted, fact.names)])

    def _weapon(self, bearer: str | None, name: str, profile: str | None) -> str:
        # Quotes stop a weapon that is not carried from being read as short for one that is.
        awkward = {"and", "at"}.intersection(name.lower().split()) or (bearer, name) not in self.carried
        written = quoted(name) if awkward else bare_or_quoted(name)
        return f"{written} ({bare_or_quoted(profile)})" if profile else written

    def _rolls(self, action: ev.Declared, rolls: list[ev.Rolled]) -> Iterator[str]:
        # Totals go one to an entry, since "cool 3 4" reads as one roll.
        entries = groupby(
            enumerate(rolls), key=lambda each: (each[1].purpose, each[1].about, each[1].total and each[0] + 1)
        )
        for (purpose, about, _), group in entries:
            start = [] if action.actor is None and purpose == action.verb else [purpose]
            dice = (_dice(roll) for _, roll in group)
            yield " ".join([*start, *([self.name(about)] if about else []), *dice])

    def _outcome(self, outcome: ev.Outcome, actor: str | None) -> str:
        match outcome:
            case ev.WoundsLost(model, count):
                verb = "loses" if count >= 0 else "regains"
                return f"{self.name(model)} {verb} {abs(count)} wound{'' if abs(count) == 1 else 's'}"
            case ev.StatusChanged(model, status):
                return f"{self.name(model)} {status}"
            case ev.ConditionChanged(subject, condition, on):
                return f"{self.name(subject)} {'' if on else 'no longer '}{condition}"
            case ev.CounterChanged(subject, counter, by):
                return f"{self.name(subject)} {counter}" + ("" if by == 1 else f" {by:+}")
            case ev.WeaponChanged(model, weapon, condition, on, profile):
                owner = "" if model == actor and fold(weapon) not in self.names else f"{self.name(model)}'s "
                return (
                    f"{owner}{self._weapon(model, weapon, profile)} {'' if on else 'no longer '}{condition}"
                )
            case ev.ContactChanged(model, other, on):
                return f"{self.name(model)} {'in' if on else 'out of'} contact with {self.name(other)}"
            case ev.Moved(model, to):
                return f"{self.name(model)} at " + (" ".join(map(decimal, to)) if to else "?")
        return "miss"


def _dice(roll: ev.Rolled) -> str:
    throws = ((roll.first_total, roll.first), (roll.total, roll.faces))
    return ">".join(str(total or "+".join(map(str, faces))) for total, faces in throws if faces)


def _corrected(ruling: ev.Ruled) -> Line:
    events = ruling.instead
    return Line(
        0,
        next((event for event in events if isinstance(event, ev.Declared)), ev.Declared(POSITIONS)),
        [event for event in events if isinstance(event, ev.Rolled)],
        [event for event in events if isinstance(event, ev.Chose)],
        [event for event in events if isinstance(event, ev.Outcome)],
    )
