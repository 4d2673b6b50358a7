"""Casualties of logged attacks, compared with their exact odds. Odds are slow, so only recent games count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.statistics.kit import RANGE_BAND
from battlelog_pipelines.statistics.selection import Kind, Selection, games_behind
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.games import GAME, Game
from battlelog_projections.odds.enumeration import Ending, odds
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import steps
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import Vocabulary

MOST_ATTACKS = 100
MOST_GAMES = 50
_MOST_RUNS = 1500


class Casualties(Struct, frozen=True):
    """Actual and expected casualties for a group of attacks, leaving out later effects such as fire."""

    split: str
    part: str
    attacks: int
    serious_injuries: int
    expected_serious_injuries: float
    out_of_action: int
    expected_out_of_action: float


class _Attack(NamedTuple):
    labels: dict[str, str]
    down: int
    expected_down: float
    lost: int
    expected_lost: float


def casualties_against_odds(
    warehouse: Warehouse, selection: Selection, folder: Path, kind: Kind, name: str
) -> list[Casualties]:
    """Compare casualties with the odds: overall, by range and by target.

    An action with two weapons counts in full for each.
    """
    behind = games_behind(warehouse, selection, kind, name)
    ids = list(dict.fromkeys(game.game_id for game in behind if game.logged))[:MOST_GAMES]
    groups: defaultdict[tuple[str, str], list[_Attack]] = defaultdict(list)
    with Store(folder, create=False) as store:
        # Other clubs' games are in the warehouse but not in the store.
        games = (Reader(store, GAME).load(game) for game in ids if store.stream(game))
        attacks = (attack for game in games for attack in _attacks(game, kind, name.lower()))
        for attack in islice(attacks, MOST_ATTACKS):
            for part in attack.labels.items():
                groups[part].append(attack)
    return [
        Casualties(
            *part,
            len(group),
            sum(attack.down for attack in group),
            sum(attack.expected_down for attack in group),
            sum(attack.lost for attack in group),
            sum(attack.expected_lost for attack in group),
        )
        for part, group in sorted(groups.items(), key=lambda item: (item[0][0], -len(item[1])))
    ]


def _attacks(game: Game, kind: Kind, name: str) -> Iterator[_Attack]:
    ruleset = ruleset_named(game.opened.rules)
    auditor, vocabulary = Auditor(ruleset, game.opened), ruleset.vocabulary
    for step in steps(game.records):
        action, state, judgement = step.marker, auditor.state, auditor.judge(step)
        followed = step.rolls and judgement.explanation and judgement.explanation.certainly_legal
        if followed and isinstance(action, ev.Declared) and name in _names(vocabulary, state, action, kind):
            with suppress(BadInput):  # Too many dice to work out.
                endings = odds(
                    ruleset, _without_bystanders(state, action), auditor.rules_state, action, _MOST_RUNS
                ).endings
                yield _attack(vocabulary, state, action, step.outcomes, endings)
        auditor.advance(step, judgement)


def _members(state: GameState, name: str | None) -> list[str]:
    return [model for model in state.members.get(name or "", (name or "",)) if model in state.models]


def _without_bystanders(state: GameState, action: ev.Declared) -> GameState:
    """Clear bystanders' positions, since their tests and stray shots make the odds far slower."""
    involved = {*_members(state, action.actor), *_members(state, action.target)}
    involved |= {other for name in involved for other in state.models[name].contacts}
    models = {
        name: piece if name in involved else replace(piece, position=None)
        for name, piece in state.models.items()
    }
    return replace(state, models=models)


def _attack(
    vocabulary: Vocabulary,
    state: GameState,
    action: ev.Declared,
    seen: list[ev.Outcome],
    endings: dict[Ending, Fraction],
) -> _Attack:
    targets = _members(state, action.target)

    def felled(outcomes: Iterable[ev.Outcome], statuses: tuple[str, ...]) -> int:
        final = {change.model: change.status for change in outcomes if isinstance(change, ev.StatusChanged)}
        return sum(
            final.get(name) in statuses and state.models[name].status not in statuses for name in targets
        )

    def expected(statuses: tuple[str, ...]) -> float:
        return float(sum(chance * felled(ending.outcomes, statuses) for ending, chance in endings.items()))

    down, lost = vocabulary.down, vocabulary.lost
    return _Attack(
        _group_labels(state, action), felled(seen, down), expected(down), felled(seen, lost), expected(lost)
    )


def _names(vocabulary: Vocabulary, state: GameState, action: ev.Declared, kind: Kind) -> set[str]:
    """The weapons, fighter types or skills behind an attack, in lower case."""
    verb = vocabulary.verbs.get(action.verb)
    if verb is None or verb.role != "attack" or action.target is None:
        return set()
    names: list[str] = []
    for model in (state.profiles[name] for name in _members(state, action.actor)):
        carried = model.weapons_by_key()
        weapons = [
            carried[use.weapon].name if use.weapon in carried else use.weapon for use in action.weapons
        ]
        names += {"weapon": weapons, "type": [model.type], "skill": list(model.skills)}[kind]
    return {name.lower() for name in names}


def _group_labels(state: GameState, action: ev.Declared) -> dict[str, str]:
    target = state.profiles.get(action.target or "")
    band = "Not noted"
    if action.distance is not None:
        near = max(ceil(action.distance / RANGE_BAND) - 1, 0) * RANGE_BAND
        band = f"{near} to {near + RANGE_BAND}"
    return {"All": "", "Range": band, "Target": (target and target.type) or action.target or "Not noted"}
