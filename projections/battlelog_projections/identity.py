"""Says when two records are the same game. See "The same game" in docs/reference/results-files.md.

Two records are the same game if they have the same players, something ties them together (an id, a date, a
round of one event), and nothing tells them apart. If they are alike but untied, or tied but in disagreement,
the verdict is "unsure", and a person must decide.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import sha256
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.text import fold
from battlelog_projections.replay.steps import opening, standing
from battlelog_projections.tournament import names
from battlelog_projections.tournament.results import PlayedGame
from battlelog_schemas.envelope import GameRecord, encode
from battlelog_schemas.events import UNNOTED, GameEnded, GameOpened, Rolled
from battlelog_schemas.forces import Model, Side

Verdict = Literal["same", "unsure", "different"]

DAYS_OF_AN_EVENT = 180
"""An event's name may be used again each year, so dates further apart than this are of two events."""
DAYS_OF_A_GAME = 2
"""Within one event, a game may be written down this long after it was played."""
_ROLLS_BEYOND_CHANCE = 10
"""Two games do not roll this many dice alike by chance."""


def days_apart(one: str | None, other: str | None) -> int:
    """0 if either date is unknown."""
    try:
        return abs((date.fromisoformat(one or "") - date.fromisoformat(other or "")).days)
    except ValueError:
        return 0


def same_time(played: str | None, planned: str | None, *, exact: bool) -> bool:
    """Whether a game's date fits a result's. That is `exact` if it is the result's own, not its event's."""
    return days_apart(played, planned) <= (DAYS_OF_A_GAME if exact else DAYS_OF_AN_EVENT)


def differ(one: str | None, other: str | None) -> bool:
    """Whether both are given, and are not the same text."""
    return bool(one and other and fold(one) != fold(other))


def _same_system(one: str | None, other: str | None) -> bool:
    """Whether two rulesets could be one: unknown, or one an edition of the other."""
    return (one or "").startswith(other or "") or (other or "").startswith(one or "")


# A log and a result


class GameKey(Struct, frozen=True):
    """What a logged game and a result are compared by. Anything unknown is empty."""

    players: str
    winners: str
    origin: str = ""
    rules: str = ""
    event: str = ""
    date: str = ""


def game_key(sides: Iterable[tuple[str, bool]], *details: str | None) -> GameKey:
    """`sides` are the players and whether each won. `details` are the rest of the key's fields."""
    seated = sorted((fold(player), won) for player, won in sides)
    players, winners = (name for name, _ in seated), (name for name, won in seated if won)
    return GameKey("\n".join(players), "\n".join(winners), *(fold(detail or "") for detail in details))


def pair_off(logs: Sequence[GameKey], results: Iterable[PlayedGame]) -> list[tuple[int, PlayedGame, Verdict]]:
    """Gives each log, by its index, the one result that is or may be the same game. Best fits go first."""
    by_players = defaultdict(list)
    for at, log in enumerate(logs):
        by_players[log.origin, log.players].append(at)
    fits = []
    for game in results if logs else ():
        sides = ((side.player, side.outcome.endswith("win")) for side in game.sides)
        result = game_key(sides, game.origin, game.rules, game.event, game.date)
        for at in by_players.get((result.origin, result.players), ()) if game.finished else ():
            if (verdict := _log_and_result(logs[at], result, exact=game.dated)) != "different":
                fit = (
                    verdict == "unsure",
                    logs[at].winners != result.winners,
                    days_apart(logs[at].date, game.date),
                )
                fits.append((fit, at, game, verdict))
    paired: list[tuple[int, PlayedGame, Verdict]] = []
    taken: set[int | str] = set()
    for _, at, game, verdict in sorted(fits, key=lambda each: each[0]):
        if taken.isdisjoint((at, game.id)):
            taken |= {at, game.id}
            paired.append((at, game, verdict))
    return paired


def _log_and_result(log: GameKey, result: GameKey, *, exact: bool) -> Verdict:
    if not _same_system(log.rules, result.rules):
        return "different"
    if log.event and log.event == result.event and same_time(log.date, result.date, exact=exact):
        return "same"
    if log.date and log.date == result.date:
        return "same" if log.winners == result.winners else "unsure"
    return "different"


# One battle file, read by two releases


def may_be_same_models(earlier: GameOpened, later: GameOpened) -> bool:
    """Whether a corrected catalogue could explain how two readings of the sides differ.

    It may change any figure, add kit, and make a model of an item that was unknown. It takes nothing away.
    """
    for old, new in zip(earlier.sides, later.sides, strict=False):
        models = {model.name: model for model in new.models}
        for model in old.models:
            now = models.pop(model.name, None)
            if now is None or not _known_names(model) <= _known_names(now) | set(map(fold, now.unknown)):
                return False
        if models and not any(model.unknown for model in old.models):
            return False
    return True


def _known_names(model: Model) -> set[str]:
    kit = [weapon.name for weapon in model.weapons] + [item.name for item in model.gear]
    return set(map(fold, (model.type, *kit, *model.skills)))


def without_models(opened: GameOpened) -> GameOpened:
    return replace(opened, sides=tuple(replace(side, models=()) for side in opened.sides))


# Two logs with different ids


def may_be_one_game(one: GameOpened, other: GameOpened, *, same_file: bool) -> bool:
    """Whether two headers leave it open. In a file imported before, any line may have been mended."""
    if one.origin != "real" or other.origin != "real":
        return False
    if same_file:
        return True
    return _same_system(one.rules, other.rules) and _same_people(one, other) and not _told_apart(one, other)


def _told_apart(one: GameOpened, other: GameOpened) -> bool:
    """Whether two headers give different dates, labels, events or scenarios, spelling aside."""
    pairs = (_own_label(one), _own_label(other)), (one.event, other.event), (one.scenario, other.scenario)
    return differ(one.date, other.date) or any(
        ours and theirs and differ(ours, theirs) and not names.respellings([ours], [theirs])
        for ours, theirs in pairs
    )


def _own_label(game: GameOpened) -> str | None:
    """A game's label, unless it only names the sides, as the recorder's does if it is given none."""
    return None if game.label == " v ".join(side.name for side in game.sides) else game.label


def _same_people(one: GameOpened, other: GameOpened) -> bool:
    """Whether the sides have the same players, give or take a spelling or a `player:` line."""
    if not all(side.player for side in (*one.sides, *other.sides)):
        return {fold(side.name) for side in one.sides} == {fold(side.name) for side in other.sides}
    ours, theirs = ({fold(side.player or "") for side in game.sides} for game in (one, other))
    respelt = names.respellings(ours - theirs, theirs - ours).values()
    return bool(ours & theirs) and theirs - ours == set(respelt)


def two_logs(one: Sequence[GameRecord], other: Sequence[GameRecord]) -> Verdict:
    """Compares two games that `may_be_one_game`. Without one id they are never surely the same."""
    first, second = opening(one), opening(other)
    ours, theirs = _dice(one), _dice(other)
    shared = min(len(ours), len(theirs))
    same_dice = shared if ours[:shared] == theirs[:shared] else 0
    same_label = first.label and fold(first.label) == fold(second.label or "")
    same_date = first.date and first.date == second.date
    alike = same_dice or (not shared and _winning_seats(one) == _winning_seats(other))
    if _told_apart(first, second):
        doubt = same_dice >= _ROLLS_BEYOND_CHANCE or (same_label and alike)
    else:
        doubt = same_dice or same_label or same_date or (alike and _same_people(first, second))
    return "unsure" if doubt else "different"


def is_anonymous(records: Sequence[GameRecord]) -> bool:
    """Whether a rematch could be written in just the same words: it has no label, no date and no dice."""
    opened = opening(records)
    return not (opened.label or opened.date or _dice(records))


def fingerprint(records: Sequence[GameRecord]) -> str | None:
    """A digest of a game's dice, if they are too many for another game to have rolled the same."""
    dice = _dice(records)
    return sha256(encode(dice)).hexdigest()[:16] if len(dice) >= _ROLLS_BEYOND_CHANCE else None


def _dice(records: Sequence[GameRecord]) -> list[object]:
    """What each roll showed. Those that went unnoted are alike in any two games, and so are left out."""
    rolls = (record.event for record in records if isinstance(record.event, Rolled))
    return [roll.total or roll.faces for roll in rolls if roll.total or UNNOTED not in roll.faces]


def winners_of(records: Sequence[GameRecord]) -> tuple[str, ...] | None:
    """The sides that won, by the last result that has not been taken back."""
    results = [record.event.winners for record in standing(records) if isinstance(record.event, GameEnded)]
    return results[-1] if results else None


def _winning_seats(records: Sequence[GameRecord]) -> list[bool] | None:
    opened, winners = opening(records), winners_of(records)
    return None if winners is None else [side.name in winners for side in sorted(opened.sides, key=_person)]


def _person(side: Side) -> str:
    return fold(side.player or side.name)
