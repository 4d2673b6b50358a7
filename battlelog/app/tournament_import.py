"""Stores results files and exported tournament logs, so that no game is counted twice."""

from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from battlelog.app import withdrawals
from battlelog.app.game_repository import GameRepository
from battlelog.app.overlaps import Answer, Choice, Outcome, Stored, settle_results
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.store import chain
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import intact
from battlelog_projections.tournament import game_links, importing
from battlelog_projections.tournament.file_comparison import Comparison, compare
from battlelog_projections.tournament.from_results import ParsedEvent, ParsedResults
from battlelog_projections.tournament.results import played_games, result_row
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.ledger import Renamed, Restored, Withdrawn

_DOUBT = "this may be a stored event, in whole or in part."


def store_results(store: Store, parsed: ParsedResults, answer: Answer = Answer()) -> list[Stored]:  # noqa: B008
    """Stores each event of a file. The file's own notices go with the first."""
    tournaments, stored = TournamentRepository(store), []
    answer = replace(answer, alone=answer.alone and len(parsed.events) == 1)
    with store.transaction():
        known = {event.id: event for event in tournaments.counted()}
        events = [event.tournament() for event in parsed.events]
        similar = importing.similar_names(events, list(known.values()))
        before = {game.id for event in known.values() for game in played_games(event)}
        logged, new = GameRepository(store).openings(), []
        for event in parsed.events:
            one = _store_event(tournaments, event, list(known.values()), answer, PurePath(parsed.source).name)
            # The file itself says that its events are different ones.
            known = {key: each for key, each in known.items() if key != one.id and _counts(store, key)}
            if one.outcome != "unchanged":
                now = tournaments.decide(one.id, lambda now: game_links.link_matching(now, logged))
                new += [game for game in played_games(now) if game.id not in before]
                one = replace(one, notices=(*one.notices, *_without_rules(now)))
            stored.append(one)
        settle_results(store, answer, results=new)
        if any(one.outcome == "replaced" for one in stored):
            similar = importing.similar_names(events, list(known.values()))
    return [replace(stored[0], notices=(*parsed.notices, *similar, *stored[0].notices)), *stored[1:]]


def _counts(store: Store, stream_id: str) -> bool:
    return stream_id not in read_ledger(store).withdrawn


def _without_rules(event: Tournament) -> list[str]:
    if event.pack.rules:
        return []
    return [
        f'"{event.label}" names no rules, so its games are kept apart from those of other events in seasons '
        "and statistics. To join them, import it again and say which rules were played."
    ]


def _comparisons(store: Store, event: ParsedEvent, known: Sequence[Tournament]) -> list[Comparison]:
    """The stored events that are, or may be, this one. The best fit is first."""

    def misfit(each: Comparison) -> tuple[object, ...]:
        held = each.verdict == "same" and not each.new
        return not (each.same_name and each.shared), not held, -each.shared, len(each.absent), each.verdict

    found = (compare(event, each, TournamentRepository(store).stream(each.id).label or "") for each in known)
    return sorted((each for each in found if each.verdict != "different"), key=misfit)


def _store_event(
    tournaments: TournamentRepository,
    event: ParsedEvent,
    known: Sequence[Tournament],
    answer: Answer,
    file: str,
) -> Stored:
    store = tournaments.store
    best = next(iter(_comparisons(store, event, known)), None)
    earlier = store.stream(event.opened.id)
    matched = best and (best.verdict == "same" or best.same_name)
    set_aside = earlier and earlier.label == event.opened.label and not read_ledger(store).counts(earlier)
    if earlier and set_aside and not (matched or answer.forced):
        return Stored(earlier.id, earlier.label, "unchanged", (withdrawals.why_uncounted(store, earlier),))
    if best is None:
        return _open(tournaments, event, "stored")
    # The games that this file adds to one stored event may be those of another.
    rest = replace(event, games=best.new)
    unmatched = [each for each in known if each is not best.stored and best.new]
    others = [each for each in _comparisons(store, rest, unmatched) if each.shared]
    choice = _choice(event, best, answer, doubt_elsewhere=bool(others))
    if choice == "separate":
        return _open(tournaments, event, "stored")
    if choice == "replace":
        stored = _open(tournaments, importing.replacement(event, best), "replaced")
        return _absorb(store, _supersede(store, best, stored, file), others, file)
    absorbs = others and answer.settle(_DOUBT, *importing.both_versions(rest, others[0])) == "replace"
    return _absorb(store, _extend(tournaments, event, best), others if absorbs else [], file)


def _choice(event: ParsedEvent, best: Comparison, answer: Answer, *, doubt_elsewhere: bool) -> Choice | None:
    """What to do with the stored event that fits best. None is to extend it."""
    if best.verdict != "same":
        return answer.settle(_DOUBT, *importing.both_versions(event, best))
    if answer.forced == "separate" and not doubt_elsewhere and not (best.identical and best.same_name):
        return "separate"
    return "replace" if answer.forced == "replace" and best.absent else None


def _extend(tournaments: TournamentRepository, event: ParsedEvent, found: Comparison) -> Stored:
    added = importing.additions(event, found)
    tournaments.decide(found.stored.id, lambda _: added)
    kept = f"Stored games that this file lacks are kept, unless it is to replace them: {len(found.absent):,}."
    return Stored(
        found.stored.id,
        found.stored.label,
        "extended" if added else "unchanged",
        (kept,) * bool(found.absent),
    )


def _open(tournaments: TournamentRepository, event: ParsedEvent, outcome: Outcome) -> Stored:
    opened = event.opened
    while tournaments.store.stream(opened.id):
        opened = replace(opened, id=chain.head([opened.id.encode()]).hex()[:32])
    tournaments.open(opened, event.events())
    return Stored(opened.id, opened.label, outcome)


def _absorb(store: Store, new: Stored, others: list[Comparison], file: str) -> Stored:
    """Withdraws the further events that a file holds whole."""
    notices = []
    for other in others:
        if other.absent or other.elsewhere:
            shared = f"may share {other.shared:,} of these games"
            notices.append(
                f'"{other.stored.label}" has other games too, so it is still counted, and {shared}.'
            )
        else:
            withdrawals.record(store, [Withdrawn(other.stored.id, f"Its games are in {file}.")])
            notices.append(f'It replaces "{other.stored.label}".')
    return replace(new, notices=(*new.notices, *notices))


def _supersede(store: Store, best: Comparison, new: Stored, file: str) -> Stored:
    """Withdraws the event that a file replaces, and says what was kept of it."""
    old, notices = best.stored, []
    withdrawals.supersede(store, old.id, new.id, f"Replaced by {file}.")
    if name := read_ledger(store).names.get(old.id):
        withdrawals.record(store, [Renamed(new.id, name)])
    if best.absent:
        notices.append(f"Games that only the replaced event has are not counted: {len(best.absent):,}.")
    if best.elsewhere:
        notices.append(f"Games of rounds or dates that this file lacks were kept: {len(best.elsewhere):,}.")
    if old.bonuses or any(table.corrections or table.link for table in old.tables()):
        notices.append(
            "The replaced event's bonuses, corrections and links made by hand were not carried over."
        )
    return Stored(new.id, name or new.label, new.outcome, tuple(notices))


def store_log(store: Store, log: importing.TournamentLog, answer: Answer = Answer()) -> Stored:  # noqa: B008
    opened, bodies, tournaments = log.tournament.opened, log.bodies, TournamentRepository(store)
    with store.transaction():
        stream_id, outcome = _place_for(tournaments, opened.id, bodies)
        replaced = _settle_log(store, log.tournament, answer) if outcome == "stored" else None
        held = found.events if (found := store.stream(stream_id)) else 0
        original = opened.id if outcome == "diverging" else None
        tournaments.append_encoded(
            stream_id, bodies[held:], expected=held, label=opened.label, diverges_from=original
        )
        stream, choice = tournaments.stream(stream_id), answer.choice if original else answer.forced
        if replaced:
            withdrawals.supersede(store, replaced, stream_id, "Replaced by an exported log.")
            outcome = "replaced"
        elif choice == "replace" and not read_ledger(store).counts(stream):
            withdrawals.restore(store, stream)
            outcome = "replaced"
        elif choice == "separate" and original:
            withdrawals.record(store, [Restored(stream_id)])
            outcome = "stored"
        notices = [] if read_ledger(store).counts(stream) else [withdrawals.why_uncounted(store, stream)]
    notices += game_links.lacking_games(log.tournament, store.stream)
    return Stored(stream_id, stream.label, outcome, tuple(notices))


def _settle_log(store: Store, new: Tournament, answer: Answer) -> str | None:
    """Asks about a log whose games came before in a results file. Returns the event that it replaces."""
    event = ParsedEvent(
        replace(new.opened, pack=new.pack), [result_row(new, table) for table in new.tables()]
    )
    known = TournamentRepository(store).counted() if event.games else []
    for found in _comparisons(store, event, known):
        if found.shared:
            choice = answer.settle(_DOUBT, *importing.both_versions(event, found))
            return found.stored.id if choice == "replace" else None
    return None


def _place_for(tournaments: TournamentRepository, original: str, bodies: list[bytes]) -> tuple[str, Outcome]:
    first = tournaments.store.stream(original)
    if first is None:
        return original, "stored"
    if first.kind != "tournament":
        raise BadInput(f"a {first.kind} is already stored under this tournament's id, {original}")
    for stream in (first, *tournaments.store.copies(original)):
        held = intact(tournaments.log(stream.id), stream.id)
        if held[: len(bodies)] == bodies[: len(held)]:
            return stream.id, "extended" if len(bodies) > len(held) else "unchanged"
    return f"{original}~{chain.head(bodies).hex()[:8]}", "diverging"
