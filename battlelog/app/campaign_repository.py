"""Finds, loads and changes stored campaigns, and gives each game its place in one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from cachetools import LRUCache

from battlelog.app import clock
from battlelog_events.formats.files import from_system, read_club_file
from battlelog_events.formats.text import fold
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Cache, Reader, readable
from battlelog_events.store.repository import Repository
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_projections.campaign.battles import PLAYED_GAME, PlayedGame
from battlelog_projections.campaign.fold import project
from battlelog_projections.campaign.log import CAMPAIGN, CampaignLog
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.campaign.state import Campaign
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.campaign import CampaignEvent, CampaignRecord, GameAdded, GameReplaced
from battlelog_schemas.errors import BadInput, NotFound, did_you_mean
from battlelog_schemas.events import GameEvent, GameOpened
from battlelog_schemas.log_formats import new_records

Decision = Callable[[Campaign, CampaignRules], Sequence[CampaignEvent]]
"""Makes the events to append from a campaign as it stands, or refuses."""
_played: Cache[GameEvent, PlayedGame] = LRUCache(500)


class CampaignRepository(Repository[CampaignEvent, CampaignLog]):
    def __init__(self, store: Store) -> None:
        super().__init__(store, CAMPAIGN)

    def streams(self) -> list[Stream]:
        """The campaigns that are not withdrawn."""
        return read_ledger(self.store).listed(super().streams())

    def named(self, name: str) -> Stream | None:
        return next(
            (each for each in self.streams() if each.id == name or fold(each.label or "") == fold(name)), None
        )

    def find(self, reference: str) -> Stream:
        if (stream := self.named(from_system(reference))) is None:
            hint = did_you_mean(reference, [each.label for each in self.streams() if each.label])
            raise NotFound(f'no campaign is stored as "{reference}".{hint}')
        return stream

    def refuse_namesake(self, name: str) -> None:
        """Battle files name their campaign, so no two that are counted may share a name."""
        if self.named(name):
            raise BadInput(f'another campaign is called "{name}". Withdraw that one first.')

    def rules(self, log: CampaignLog, folder: Path) -> CampaignRules:
        return ruleset_named(log.opened.rules).with_club(read_club_file(folder)).campaign_rules()

    def stored_copy(self, copy: str) -> Stream | None:
        """A game's stream. A copy that came in an export is stored under the id of its original."""
        streams = (self.store.stream(name) for name in (copy, copy.rpartition("-")[0]))
        return next((stream for stream in streams if stream and stream.kind == PLAYED_GAME.kind), None)

    def standing(self, log: CampaignLog, rules: CampaignRules, until: str | None = None) -> Campaign:
        """Works out a campaign from its games. A damaged game is refused, and can be withdrawn."""
        withdrawn, reader = read_ledger(self.store).withdrawn, Reader(self.store, PLAYED_GAME, _played)
        games: dict[str, PlayedGame | Literal["withdrawn"]] = {}
        for copy in log.games.values():
            if stream := self.stored_copy(copy):
                games[copy] = "withdrawn" if stream.id in withdrawn else reader.load(stream.id)
        return project(log, games, rules, until)

    def append(self, campaign: str, events: Sequence[CampaignEvent], by: str | None = None) -> None:
        self.change(campaign, lambda log: new_records(events, len(log.records), by, clock.now()))

    def decide(
        self, campaign: str, folder: Path, decision: Decision, by: str, expected: int | None = None
    ) -> Campaign:
        """Decides and appends in one transaction, so that two phones cannot cross."""

        def records(log: CampaignLog) -> list[CampaignRecord]:
            rules = self.rules(log, folder)
            return new_records(decision(self.standing(log, rules), rules), len(log.records), by, clock.now())

        with self.store.transaction():
            log = self.change(campaign, records, expected=expected).state
            # If the new events cannot be applied, this raises, and they are not committed.
            return self.standing(log, self.rules(log, folder))

    def add_game(self, campaign: str, game: GameOpened, by: str | None = None) -> str | None:
        """Adds a game, unless it is there already. Returns why it cannot be added, if it cannot."""
        log = self.load(campaign)
        if game.rules != log.opened.rules:
            return f'{log.opened.label} is played with the rules "{log.opened.rules}", and this game is not.'
        if game.origin != log.opened.origin:
            return f"{log.opened.label} is of {log.opened.origin} games, and this one is {game.origin}."
        if game.id not in (*log.games, *log.games.values()):
            self.append(campaign, [GameAdded(game.id)], by)
        return None

    def link_new_game(self, game: GameOpened) -> tuple[str, ...]:
        """Adds a game that has just been stored to the campaign that it names. Returns any notice."""
        if game.campaign is None:
            return ()
        stream = self.named(game.campaign)
        refusal = self.add_game(stream.id, game) if stream else f'No campaign is called "{game.campaign}".'
        return (f"{refusal} It is stored, but is in no campaign.",) if refusal else ()

    def move_link(self, old: str, new: str) -> None:
        """Gives a replaced game's place to the copy that replaces it."""
        for log in readable(self.load, (stream.id for stream in super().streams())):
            moves = [GameReplaced(game, new) for game, copy in log.games.items() if copy == old]
            self.append(log.opened.id, moves)
