"""Replay, appends and size, on the same simulated games."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

import battlelog
from battlelog_events.formats import jsonl
from battlelog_events.store import segments
from battlelog_events.store.sqlite import Store
from battlelog_projections.replay.fold import replay
from battlelog_schemas.envelope import GAME_DECODER, GameRecord, decode_all, encode
from benchmarks.measuring import Figure, check_equal, side_by_side, whole_process
from benchmarks.peer import Peer

Games = dict[str, list[GameRecord]]
_GAMES_APPENDED_EVENT_BY_EVENT = 5


def replay_figures(games: Games, built: Path, scratch: Path, repeats: int) -> Iterator[Figure]:
    """`built` is a data folder that holds these games and has been built."""
    files = sorted((built / "segments").glob(f"*{segments.SUFFIX}"))
    bodies = [[encode(record) for record in records] for records in games.values()]
    events = sum(map(len, bodies))

    def stored() -> Iterator[tuple[str, list[GameRecord]]]:
        for file in files:
            for entry, joined in segments.read(file.read_bytes(), str(file)).games():
                yield entry.id, decode_all(entry.bodies(joined), GAME_DECODER)

    def decoded() -> None:
        for log in bodies:
            list(map(GAME_DECODER.decode, log))

    def replayed() -> object:
        return {game: replay(records).models for game, records in stored()}

    with closing(Peer(scratch / "peer.sqlite")) as peer:
        for game, records in games.items():
            peer.append(game, records)

        def by_peer() -> object:
            return {game: replay(peer.read(game)).models for game in games}

        check_equal("the final states", replayed(), by_peer())
        ours, theirs, decoding = side_by_side(repeats, replayed, by_peer, decoded)

    def rate(seconds: float) -> str:
        return f"{events / seconds:,.0f} events/s"

    yield Figure(
        "Verified replay ÷ the peer's, speed", theirs / ours, "at least", 2.2, f"{rate(ours)}, {rate(theirs)}"
    )
    yield Figure(
        "Verified replay ÷ decoding, time", ours / decoding, "at most", 5, f"decoding {rate(decoding)}"
    )
    size = sum(file.stat().st_size for file in files)
    yield Figure(
        "Bytes an event in a segment",
        size / events,
        "at most",
        25,
        f"{events / len(games):.0f} events a game",
    )


def append_figures(games: Games, scratch: Path, repeats: int) -> Iterator[Figure]:
    few = dict(list(games.items())[:_GAMES_APPENDED_EVENT_BY_EVENT])
    singly = [(game, [record]) for game, records in few.items() for record in records]
    yield _append_figure("an event", 1, few, singly, scratch, repeats)
    yield _append_figure("a game", 1.5, games, list(games.items()), scratch, repeats)


def _append_figure(
    unit: str,
    target: float,
    games: Games,
    commits: list[tuple[str, list[GameRecord]]],
    scratch: Path,
    repeats: int,
) -> Figure:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder, our_runs, their_runs = Path(name), count(), count()

        def by_us() -> None:
            with Store(folder / str(next(our_runs))) as store:
                for game, records in commits:
                    store.append(game, list(map(encode, records)), expected=records[0].seq - 1)

        def by_peer() -> None:
            with closing(Peer(folder / f"{next(their_runs)}.sqlite")) as peer:
                for game, records in commits:
                    peer.append(game, records)

        ours, theirs = side_by_side(repeats, by_us, by_peer)
        with Store(folder / "0") as store, closing(Peer(folder / "0.sqlite")) as peer:
            for game, records in games.items():
                check_equal(game, records, decode_all(store.read(game).bodies, GAME_DECODER), peer.read(game))
    events = sum(len(records) for _, records in commits)
    basis = f"{events / ours:,.0f} events/s, {events / theirs:,.0f} events/s"
    return Figure(f"Append, {unit} a commit ÷ the peer's, speed", theirs / ours, "at least", target, basis)


def startup_figures(games: Games, scratch: Path, repeats: int) -> Iterator[Figure]:
    """The game of median length as a log file, and as a battle file."""
    records = sorted(games.values(), key=len)[len(games) // 2]
    log = scratch / "game.jsonl"
    log.write_bytes(jsonl.write([encode(record) for record in records]))
    battle = scratch / "game.battle"
    battle.write_bytes(battlelog.export(log, format="battle", data=scratch))
    rivals = [
        lambda: whole_process("-c", "import msgspec, typer, rich.console"),
        lambda: whole_process("-m", "battlelog", "audit", log),
        lambda: whole_process("-m", "battlelog", "audit", battle),
    ]
    side_by_side(1, *rivals)
    floor, *times = side_by_side(repeats * 3, *rivals)
    for file, seconds in zip((log, battle), times, strict=True):
        basis = f"{seconds:.2f} s, {floor:.2f} s, {len(records)} events"
        yield Figure(
            f"`audit` of a {file.suffix} file ÷ bare imports, time", seconds / floor, "at most", 3, basis
        )
