"""Stores a game that may be stored already, in whole or in part."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from msgspec.structs import replace

from battlelog.app import withdrawals
from battlelog.app.campaign_repository import CampaignRepository
from battlelog.app.game_repository import GameRepository
from battlelog.app.overlaps import Answer, Outcome, Stored, describe_game, settle_results
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.text import fold
from battlelog_events.store import chain
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_projections import identity, notation_codec
from battlelog_projections.games import Game, game_from_bytes
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.steps import group_into_steps
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord, encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.ledger import FileImported, Restored

_COPY = re.compile(r"-[0-9a-f]{8}$")
_VERSION_LINE = re.compile(r"^version: .*", re.MULTILINE)
_ID_KEPT = 55
"""An id has at most 64 characters, and another copy's adds nine."""
_OLDER_MODELS = (
    "It was stored under older rules, and keeps the models that it had then. To take them as this file "
    "gives them today, import it as a replacement."
)


def store_game(store: Store, game: Game, answer: Answer = Answer()) -> Stored:  # noqa: B008  (it is frozen)
    ruleset_named(game.opened.rules)
    with store.transaction():
        importer = _GameImport(store, game, answer)
        stored = importer.run()
        if game.battle and game.opened.origin == "real" and not importer.same_file(stored.id):
            withdrawals.record(store, [FileImported(stored.id, importer.file)])
        return stored


class _GameImport:
    def __init__(self, store: Store, game: Game, answer: Answer) -> None:
        self.store, self.game, self.answer = store, game, answer
        self.games, self.ledger = GameRepository(store), read_ledger(store)
        self.file = PurePath(game.source).name
        first = store.stream(game.opened.id)
        if first and first.kind != "game":
            raise BadInput(f'its id "{first.id}" belongs to a {first.kind}.', game.source)
        copies = store.starting(f"{game.opened.id[:_ID_KEPT]}-")
        self.versions = [first, *(copy for copy in copies if _COPY.search(copy.id))] if first else []

    def same_file(self, stream_id: str) -> bool:
        return self.file in self.ledger.files.get(stream_id, ())

    def run(self) -> Stored:
        """Looks for the game among those with its id, then those from its file, then any that is like it."""
        additions = (
            (stream, _continuation(self.games.load(stream.id), self.game)) for stream in self.versions
        )
        fitting = [(stream, more) for stream, more in additions if more is not None]
        # A replaced version is never extended: what is added to it would not be counted.
        fitting = [
            (each, more) for each, more in fitting if not more or self.ledger.successor(each.id) == each.id
        ]
        fit = min(fitting, key=lambda each: self._rank(*each), default=None)
        may_be_rematch = fit and self._anonymous() and not self._may_be_its_file(fit[0].id)
        if fit and self.ledger.counts(fit[0]) and not may_be_rematch:
            return self._again(*fit)
        if (old := self._earlier_edition()) and not (fit and fit[0].id == old):
            return self._settle("a game from a file of this name is stored, and it differs from this.", old)
        if fit and may_be_rematch:
            doubt = "a game that reads the same is stored, and no date or label tells a rematch from it."
            choice = self.answer.settle(doubt, *self._both(fit[0].id))
            return self._add("stored") if choice == "separate" else self._again(*fit)
        if fit:
            return self._again(*fit)
        if self.versions:
            return self._beside(self.ledger.successor(self.versions[0].id))
        if self.game.opened.origin == "real" and (
            old := self._resembling(self.games.openings(real_only=True))
        ):
            return self._settle("this may be a stored game under another header.", old)
        return self._add("stored")

    def _may_be_its_file(self, stream_id: str) -> bool:
        """Version 1 noted no file, so a game under older rules takes the first that fits for its own."""
        if stream_id in self.ledger.files:
            return self.same_file(stream_id)
        opened = self.games.filed_opening(stream_id)
        return opened.rules_version != ruleset_named(opened.rules).version

    def _anonymous(self) -> bool:
        return self.game.battle is not None and identity.is_anonymous(self.game.records)

    def _rank(self, stream: Stream, more: list[bytes]) -> tuple[bool, ...]:
        """Sorts the stored versions that agree with the file, the best fit first."""
        return (
            not self.ledger.counts(stream),
            bool(more),
            not self.same_file(stream.id),
            not self._is_separate(stream),
        )

    def _is_separate(self, stream: Stream) -> bool:
        return stream.id != self.game.opened.id and self.same_file(stream.id)

    def _again(self, stream: Stream, more: list[bytes]) -> Stored:
        """Stores a file that agrees with a stored version of the game."""
        notices: tuple[str, ...] = ()
        if self._anonymous() and self.ledger.counts(stream):
            if self.answer.forced == "separate" and not self._is_separate(stream):
                return self._add("stored")
            notices = ('If this is a rematch, give it a "date:" or "game:" line, and import it as separate.',)
        if self.ledger.counts(stream) and _has_older_models(self.games.load(stream.id), self.game):
            if self.answer.forced == "replace":
                return self._add("replaced", replacing=stream.id)
            notices += (_OLDER_MODELS,)
        self.games.append_encoded(stream.id, more, expected=stream.events)
        outcome: Outcome = "extended" if more else "unchanged"
        if not self.ledger.counts(stream):
            if self.answer.forced == "replace":
                withdrawals.restore(self.store, stream)
                return Stored(stream.id, stream.label, "replaced")
            notices = (withdrawals.why_uncounted(self.store, stream),)
        return Stored(stream.id, stream.label, outcome, notices)

    def _beside(self, old: str) -> Stored:
        """Stores a game that has a stored one's id, and disagrees with it."""
        if old in self.ledger.withdrawn:
            return self._add("stored", replacing=old)
        if self.game.battle is None and not self.answer.choice:
            # Two logs with one id are surely one game, and the second may be evidence in a dispute.
            copy = self._append()
            return Stored(copy.id, copy.label, "diverging", (withdrawals.why_uncounted(self.store, copy),))
        return self._settle("a game with the same header is stored, and it differs from this.", old)

    def _resembling(self, headers: Iterable[ev.GameOpened]) -> str | None:
        """The latest of these games that this one may be."""
        alike = [
            other.id
            for other in headers
            if identity.may_be_one_game(self.game.opened, other, same_file=self.same_file(other.id))
        ]
        logs = readable(self.games.load, reversed(alike))
        return next(
            (log.id for log in logs if identity.two_logs(self.game.records, log.records) == "unsure"), None
        )

    def _earlier_edition(self) -> str | None:
        """The counted game that came from a file of this name, if this may be that game."""
        own = [
            game for game in self.ledger.files if self.same_file(game) and game not in self.ledger.withdrawn
        ]
        with_this_id = [stream.id for stream in self.versions if stream.id in own]
        return with_this_id[-1] if with_this_id else self._resembling(readable(self.games.filed_opening, own))

    def _settle(self, doubt: str, old: str) -> Stored:
        log = self.games.load(old)
        # A beast that older rules took for kit gives the same file another id.
        if _read_by_older_rules(log, self.game) and _continuation(log, self.game) == []:
            return self._again(self.games.stream(old), [])
        if self.answer.settle(doubt, *self._both(old)) == "replace":
            return self._add("replaced", replacing=old)
        stored = self._add("stored")
        if self.game.battle is None:  # Or `repeats` would take this log for a recorded game, and ask again.
            withdrawals.restore(self.store, self.games.stream(stored.id))
        return stored

    def _both(self, old: str) -> tuple[list[str], list[str]]:
        """Describes the stored game and this one, with the first event in which they differ."""
        stored = self.games.load(old)
        both = describe_game(stored), describe_game(self.game)
        both[0][0] += "".join(f", from {file}" for file in sorted(self.ledger.files.get(old, ()))[:1])
        for ours, theirs in zip(stored.records[1:], self.game.records[1:], strict=False):
            if (told := describe_event(ours.event)) != (retold := describe_event(theirs.event)):
                return [*both[0], f"Event {ours.seq}: {told}"], [*both[1], f"Event {theirs.seq}: {retold}"]
        return both

    def _add(self, outcome: Outcome, replacing: str | None = None) -> Stored:
        stream = self._append()
        if stream.diverges_from:
            withdrawals.record(self.store, [Restored(stream.id)])
        notices: tuple[str, ...] = ()
        if replacing:
            withdrawals.supersede(self.store, replacing, stream.id, f"Replaced by {self.file}.")
            if any(b'"type":"ruled"' in body for body in self.store.read(replacing).bodies):
                notices = ("The replaced copy has rulings, which stay with it.",)
        TournamentRepository(self.store).link_new_game(self.games.filed_opening(stream.id))
        notices += CampaignRepository(self.store).link_new_game(self.games.filed_opening(stream.id))
        settle_results(self.store, self.answer, game=replace(self.game, id=stream.id))
        return Stored(stream.id, stream.label, outcome, notices)

    def _append(self) -> Stream:
        """Stores the game. If its id is taken, a battle file gets another, and a log is filed as a copy."""
        opened, bodies = self.game.opened, self.game.bodies
        stream_id, original = opened.id, None
        if self.versions:
            digest = chain.head([*bodies, b"%d" % len(self.versions)])
            stream_id = f"{opened.id[:_ID_KEPT] if self.game.battle else opened.id}-{digest.hex()[:8]}"
            if self.game.battle:
                first = replace(self.game.records[0], event=replace(opened, id=stream_id))
                bodies = [encode(first), *bodies[1:]]
            else:
                original = opened.id
        self.games.append_encoded(stream_id, bodies, label=opened.label, diverges_from=original)
        return self.games.stream(stream_id)


def _continuation(stored: Game, game: Game) -> list[bytes] | None:
    """What the game adds to a stored version of itself, or None if the two disagree."""
    shared = min(len(stored.bodies), len(game.bodies))
    if stored.bodies[:shared] == game.bodies[:shared] and (game.battle is None or _ends_a_step(game, shared)):
        return game.bodies[shared:]
    if game.battle is None:
        return None
    # A battle file has no bytes of its own to match: it is the same game if people entered the same things.
    old, new = _entered(stored.records), _entered(game.records)
    older = _read_by_older_rules(stored, game)

    def agrees(log: Game) -> bool:
        same_play = _entered(log.records)[: len(new)] == new[: len(old)]
        return same_play and _same_opening(log.opened, game.opened, older=older)

    if len(new) <= len(old):
        return [] if any(map(agrees, _readings(stored, older=older))) else None
    if not agrees(stored) or _names(stored.opened) != _names(game.opened):
        return None
    records, _ = notation_codec.to_records(game.battle, stored.records)
    return list(map(encode, records[len(stored.records) :]))


def _readings(stored: Game, *, older: bool) -> Iterator[Game]:
    """A stored game as it is, as its export reads, and if it is `older`, as it would read if typed today."""
    yield stored
    text = notation_codec.to_text(stored.records)
    yield game_from_bytes(text.encode(), stored.id)
    if older:
        yield game_from_bytes(_VERSION_LINE.sub("", text).encode(), stored.id)


def _same_opening(stored: ev.GameOpened, read: ev.GameOpened, *, older: bool) -> bool:
    if older and identity.may_be_same_models(stored, read):
        stored, read = identity.without_models(stored), identity.without_models(read)
    return _folded(replace(stored, id=read.id, rules_version=read.rules_version)) == _folded(read)


def _read_by_older_rules(stored: Game, game: Game) -> bool:
    return game.battle is not None and stored.opened.rules_version != game.opened.rules_version


def _has_older_models(stored: Game, game: Game) -> bool:
    return _read_by_older_rules(stored, game) and _folded(stored.opened.sides) != _folded(game.opened.sides)


def _names(opened: ev.GameOpened) -> list[str]:
    return [model.name for side in opened.sides for model in side.models]


def _folded(value: object) -> str:
    return fold(encode(value).decode())


def _ends_a_step(game: Game, count: int) -> bool:
    return count == len(game.records) or isinstance(game.records[count].event, ev.Marker)


def _entered(records: Sequence[GameRecord]) -> list[str]:
    """What people entered in each step after the opening."""
    entered = []
    for step in group_into_steps(records)[1:]:
        marker = replace(step.marker, live=False) if isinstance(step.marker, ev.Declared) else step.marker
        entered.append(_folded((marker, step.rolls, step.choices, step.written)))
    return entered
