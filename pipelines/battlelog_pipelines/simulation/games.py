"""Plays one simulated game, which is the same for the same seed on every machine."""

from collections.abc import Sequence
from hashlib import sha256
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from battlelog_events.formats.notation.sides import with_distinct_names
from battlelog_projections.bots import bots_for
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.envelope import GameRecord, encode
from battlelog_schemas.events import GameOpened
from battlelog_schemas.forces import Side

SIDE_NAMES = ("Red", "Blue")
_PLAYERS = 16


def random_sides(rules: str, seed: str) -> list[Side]:
    rng = Random(f"sides {seed}")
    bots = bots_for(rules)
    forces, players = rng.sample(bots.forces(), 2), rng.sample(range(1, _PLAYERS + 1), 2)
    return [
        replace(bots.recruit(force, name, rng), player=f"Bot {player:02}")
        for force, name, player in zip(forces, SIDE_NAMES, players, strict=True)
    ]


def play_game(
    rules: str,
    seed: str,
    sides: Sequence[Side] | None = None,
    *,
    label: str | None = None,
    date: str | None = None,
    event: str | None = None,
    scenario: str | None = None,
) -> list[GameRecord]:
    """A whole game's log, between the sides given or two random ones."""
    ruleset, rng = ruleset_named(rules), Random(f"whim {seed}")
    bots = bots_for(rules)
    named = with_distinct_names(list(sides or random_sides(rules, seed)))
    opened = GameOpened("", ruleset.name, ruleset.version, named, label, date, event, scenario)
    opened = replace(opened, origin="simulated", settings=bots.settings(), board=bots.board(rng))
    opened = bots.with_crews(opened, rng)
    opened = replace(opened, id=sha256(seed.encode() + encode(opened)).hexdigest()[:20])
    match = SeededGame(ruleset, GameState.opening(opened), Random(f"dice {seed}"))
    bots.play_on(match, rng)
    return match.log.records


def play_out(state: GameState, rules_state: Any, seed: str) -> GameState:
    """Has bots play a game to its end from an auditor's `state` and `rules_state`.

    Where the log has no board or no positions, the bots make them up.
    """
    ruleset, rng = ruleset_named(state.opened.rules), Random(f"whim {seed}")
    bots = bots_for(ruleset.name)
    opened = replace(state.opened, board=state.opened.board or bots.board(rng))
    start = replace(state, opened=opened, detail="every roll", result=None, void=False)
    match = SeededGame(ruleset, start, Random(f"dice {seed}"), rules_state, strict=False)
    bots.play_on(match, rng)
    return match.state


class Played(NamedTuple):
    id: str
    label: str
    bodies: list[bytes]


def numbered_game(rules: str, seed: int, number: int, scenario: str | None = None) -> Played:
    """Game N of a seed is the same however many games are asked for."""
    label = f"sim-{rules}-{seed}-{number}" + (f" {scenario}" if scenario else "")
    records = play_game(rules, f"{seed} {number}", label=label, scenario=scenario)
    return Played(opening(records).id, label, list(map(encode, records)))
