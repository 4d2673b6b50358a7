"""Gives each new record the oldest log format that holds it.

Readers skip fields that they do not know. So an event that uses a later field must say so, and an earlier
release then refuses it instead of misreading it. Every other event stays open to that release.
"""

from collections.abc import Iterable
from typing import TypeVar

from battlelog_schemas import events as ev, tournament as tv
from battlelog_schemas.campaign import CampaignEvent
from battlelog_schemas.envelope import Record
from battlelog_schemas.vocabulary import CONCEDES, DOES, SCORES

E = TypeVar("E", bound=ev.Event)
# An earlier audit would skip these, and then find fault with the turns that follow.
_VERBS_OF_FORMAT_2 = (DOES, SCORES, CONCEDES, "leaves the battlefield")


def new_record(
    seq: int,
    event: E,
    cause: int | None = None,
    derived: str | None = None,
    by: str | None = None,
    at: str | None = None,
) -> Record[E]:
    """A record of a game, a tournament or a campaign. Campaigns began with format 2."""
    newer = _game_needs_2(event) or _tournament_needs_2(event) or isinstance(event, CampaignEvent)
    return Record(2 if newer else 1, seq, event, cause, derived, by, at)


def new_records(
    events: Iterable[E], after: int = 0, by: str | None = None, at: str | None = None
) -> list[Record[E]]:
    """Records for events that follow the one numbered `after`."""
    return [new_record(seq, event, by=by, at=at) for seq, event in enumerate(events, after + 1)]


def _game_needs_2(event: ev.Event) -> bool:
    match event:
        case ev.Rolled():
            return event.total is not None or event.first_total is not None
        case ev.Declared():
            return event.object is not None or event.verb in _VERBS_OF_FORMAT_2
        case ev.Ruled():
            return any(map(_game_needs_2, event.instead))
        case ev.DetailChanged():
            return event.detail == "attacks"
        case ev.GameOpened():
            reserves = any(side.reserve for side in event.sides)
            return bool(reserves or event.campaign or event.scoring or event.detail == "attacks")
    return False


def _tournament_needs_2(event: ev.Event) -> bool:
    match event:
        case tv.TournamentOpened() | tv.PackChanged():
            return event.pack.bye_score is not None
        case tv.PlayerRegistered():
            return event.roster is not None
        case tv.TablePaired():
            return event.stage is not None
        case tv.GameLinked():
            return event.needs_agreement
        case tv.ResultReported():
            return bool(event.game_events) or _result_needs_2(event.result)
        case tv.ResultRecorded():
            return any(_result_needs_2(result) for result in (event.result, event.replaces) if result)
    return isinstance(event, tv.CaseKept)


def _result_needs_2(result: tv.Result) -> bool:
    is_bye = len(result.scores) == 1
    return is_bye or result.ending in ("forfeit", "double loss")
