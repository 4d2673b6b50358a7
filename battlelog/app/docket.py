"""Lists what waits for a referee: disputes, conflicting reports, findings and games that may count twice."""

from functools import lru_cache
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from battlelog.app.disputes import breaks_in
from battlelog.app.game_index import by_origin
from battlelog.app.game_repository import GameRepository
from battlelog.app.repeats import Repeat, repeats
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Reader, readable
from battlelog_events.store.sqlite import Store
from battlelog_projections.disputes.cases import disputes_in, subject_of, unruled_findings
from battlelog_projections.disputes.review import Review
from battlelog_projections.replay.describe import describe_event, plural, title_of
from battlelog_projections.tournament.fold import TOURNAMENT
from battlelog_projections.tournament.state import Tournament

GAMES_AUDITED = 30
Kind = Literal["damaged", "dispute", "reports", "repeat", "violation", "checked", "query", "settled"]


class Entry(Struct, frozen=True):
    """One matter. `stream` is its game or tournament, and `seq` is the event concerned, if one is."""

    kind: Kind
    stream: str
    seq: int | None
    title: str
    subject: str
    text: str
    simulated: bool = False
    running: bool = False


class Docket(Struct, frozen=True):
    """The matters, those of the `running` event first. `unread` older games were not audited."""

    entries: list[Entry]
    running: str | None
    unread: int


def docket(folder: Path, latest: int = GAMES_AUDITED) -> Docket:
    """Lists every dispute and disagreement, and the findings of the running event and the `latest` games."""
    real = by_origin(folder)["real"]
    with Store(folder, create=False) as store:
        tournaments, ledger = TournamentRepository(store), read_ledger(store)
        # These are read without their games, which is quick. Only events in play need those.
        counted = list(readable(Reader(store, TOURNAMENT).load, tournaments.counted_ids()))
        unfinished = [event.id for event in counted if event.rounds and not event.finished]
        events = list(readable(tournaments.load_in_play, unfinished))
        current = tournaments.current() if len(events) > 1 else None
        running = next((event for event in events if current in (None, event.id)), None)
        tables = running.tables() if running else []
        in_play = {table.link.game: table.title for table in tables if table.link and table.link.game}
        audited = {*in_play, *real[:latest]}
        entries = [entry for event in events for entry in _disagreements(event, event is running)]
        entries += [*_kept_cases(counted, running), *map(_repeat, repeats(folder))]
        for game in dict.fromkeys([*store.disputed(), *in_play, *real[:latest]]):
            if (stream := store.stream(game)) and ledger.counts(stream):
                found = _entries(folder, game, stream.head, audit=game in audited)
                at_table = (replace(e, running=True, subject=f"{in_play[game]}: {e.subject}") for e in found)
                entries += at_table if game in in_play else found
    entries.sort(key=lambda entry: (not entry.running, get_args(Kind).index(entry.kind)))
    return Docket(entries, running.label if running else None, len(set(real) - audited))


def _kept_cases(events: list[Tournament], running: Tournament | None) -> list[Entry]:
    """The plays that were checked without a log and kept, the latest first."""
    return [
        Entry(
            "checked",
            event.id,
            None,
            f"{event.label}, {table.title}",
            f"{table.title}: {table.versus}",
            "\n".join(
                filter(None, [case.play, *case.dice, case.verdict, case.note and f"Note: {case.note}"])
            ),
            event.simulated,
            running is not None and event.id == running.id,
        )
        for event in reversed(events)
        for table, case in reversed(event.cases)
    ]


def _repeat(pair: Repeat) -> Entry:
    text = f"It may be the same game as an imported file: {'; '.join(pair.about_imported)}."
    return Entry("repeat", pair.recorded, None, "Say which to count", pair.about_recorded[0].strip('"'), text)


def _disagreements(event: Tournament, running: bool) -> list[Entry]:
    return [
        Entry(
            "reports",
            event.id,
            None,
            f"{event.label}, {table.title}",
            table.versus,
            table.describe_claims(),
            event.simulated,
            running,
        )
        for table in event.tables()
        if table.disputed
    ]


@lru_cache(maxsize=20_000)
def _entries(folder: Path, game: str, _head: bytes, *, audit: bool) -> list[Entry]:
    """A game's disputes and, with `audit`, its first waiting violation and query. Kept until it grows."""
    with Store(folder, create=False) as store:
        review = next(readable(lambda each: Review(GameRepository(store).load(each)), [game]), None)
        if review is None:
            return [Entry("damaged", game, None, "", "", text) for text in breaks_in(store, [game])]
    opened, disputes = review.game.opened, disputes_in(review)

    def entry(kind: Kind, seq: int, step: str, text: str) -> Entry:
        return Entry(
            kind, game, seq, f"{title_of(opened)}, event {seq}", step, text, opened.origin == "simulated"
        )

    found = [
        entry(
            "dispute" if d.status == "open" else "settled",
            d.about,
            d.step,
            f"{d.author or 'A player'}: {d.reason}",
        )
        for d in disputes
    ]
    disputed = {subject_of(review, review.index_of(d.seq)) for d in disputes if d.status == "open"}
    waiting = [index for index in unruled_findings(review) if index not in disputed] if audit else []
    kind: Kind
    for kind in ("violation", "query"):
        if steps := [index for index in waiting if (index in review.violations) == (kind == "violation")]:
            step, message = review.steps[steps[0]], review.findings(steps[0])[0].message
            more = f" And {plural(len(steps) - 1, 'more step')} in this game." if steps[1:] else ""
            told = describe_event(step.marker, review.ruleset.vocabulary.distances)
            found.append(entry(kind, step.seq, told, message + more))
    return found
