"""A campaign's own stream: its events, before any of its games has been read."""

from collections.abc import Sequence

from msgspec import Struct

from battlelog_events.store.streams import History, StreamType
from battlelog_schemas import campaign as ev
from battlelog_schemas.errors import BadInput


class CampaignLog(Struct):
    """`games` maps the id that each game was added with to that of the copy to read."""

    opened: ev.CampaignOpened
    records: Sequence[ev.CampaignRecord]
    games: dict[str, str]

    @classmethod
    def of(cls, records: Sequence[ev.CampaignRecord]) -> "CampaignLog":
        opened = records[0].event if records else None
        if not isinstance(opened, ev.CampaignOpened):
            raise BadInput("a campaign's log starts by opening it", place="event 1")
        games: dict[str, str] = {}
        for record in records[1:]:
            match event := record.event:
                case ev.CampaignOpened():
                    raise BadInput("the campaign is opened a second time", place=f"event {record.seq}")
                case ev.GameAdded():
                    games.setdefault(event.game, event.game)
                case ev.GameReplaced() if event.game in games:
                    games[event.game] = event.copy
        return cls(opened, records, games)


def _from_history(history: History[ev.CampaignEvent], _earlier: CampaignLog | None) -> CampaignLog:
    return CampaignLog.of(history.records)


CAMPAIGN = StreamType("campaign", ev.CAMPAIGN_DECODER, _from_history)
ARCHIVE_LOG = "campaign.jsonl"
"""The campaign's own log, in a zip that also holds its games."""
