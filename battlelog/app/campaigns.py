"""Opens and lists campaigns, and does everything within one. Pages and commands both come through here."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from battlelog.app import campaign_files, clock, lobbies, tokens
from battlelog.app.campaign_repository import CampaignRepository, Decision
from battlelog.app.game_repository import GameRepository
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.text import fold, unique_names
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_projections.campaign import commands, common_steps, gangs, views
from battlelog_projections.campaign.commands import Draft, Offer
from battlelog_projections.campaign.dice import Roller
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import Campaign, Chapter, Gang
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.lobby import Lobby
from battlelog_projections.rulesets import DEFAULT_RULES, RULESETS, ruleset_named
from battlelog_schemas.campaign import CampaignEvent, CampaignOpened
from battlelog_schemas.envelope import FORMAT_VERSION, Record
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameEnded, GameEvent, GameOpened, Origin
from battlelog_schemas.forces import Model, Side
from battlelog_schemas.log_formats import new_records
from battlelog_schemas.roster import Roster


class Listed(Struct, frozen=True):
    id: str
    name: str
    events: int


class Table(Struct, frozen=True):
    """A player's game that has no result yet. Until it has `begun`, it is a lobby."""

    game: str
    title: str
    side: str
    begun: bool


def editions() -> list[str]:
    """The rules with which a campaign can be run."""
    found = []
    for name in RULESETS:
        with suppress(BadInput):
            found.append(ruleset_named(name).campaign_rules().ruleset.name)
    return found


def campaigns(folder: Path) -> list[Listed]:
    with Store(folder, create=False) as store:
        return [
            Listed(each.id, each.label or each.id, each.events)
            for each in CampaignRepository(store).streams()
        ]


def campaign_of(folder: Path, game: str) -> str | None:
    """The id of the campaign that counts a stored game, if any does."""
    with Store(folder, create=False) as store:
        stored = CampaignRepository(store)
        logs = readable(stored.load, (each.id for each in stored.streams()))
        return next((log.opened.id for log in logs if game in (*log.games, *log.games.values())), None)


def new(
    folder: Path, name: str, rules: str = DEFAULT_RULES, budget: int | None = None, origin: Origin = "real"
) -> "CampaignService":
    """Opens a campaign. `budget` is a new gang's credits, if not the edition's usual."""
    ruleset = ruleset_named(rules)
    usual = ruleset.campaign_rules().tables.budget
    if not (name := clean_name(name)):
        raise BadInput("a campaign needs a name.")
    if budget is not None and budget < 0:
        raise BadInput("the budget cannot be negative.")
    opened = CampaignOpened(lobbies.new_id(), name, ruleset.name, usual if budget is None else budget, origin)
    with Store(folder) as store, store.transaction():
        if CampaignRepository(store).named(name):
            raise BadInput(f'there is already a campaign called "{name}".')
        CampaignRepository(store).create(
            opened.id, new_records([opened], 0, str(ORGANISER), clock.now()), label=name
        )
    return CampaignService(folder, opened.id)


def roll_die(sides: int) -> int:
    return secrets.randbelow(sides) + 1


class CampaignService:
    """One campaign, as one person sees it. `campaign` is as it stood when this was made or last wrote.

    The organiser is its arbitrator. A player's grant has the campaign's id and the player's name.
    """

    def __init__(self, folder: Path, name: str, grant: Grant = ORGANISER) -> None:
        self.folder, self.grant = folder, grant
        self._load(name)

    def _load(self, name: str) -> None:
        with self._repository() as stored:
            log = stored.load(stored.find(name).id)
            self.rules = stored.rules(log, self.folder)
            self.campaign = stored.standing(log, self.rules)

    @contextmanager
    def _repository(self) -> Iterator[CampaignRepository]:
        with Store(self.folder, create=False) as store:
            yield CampaignRepository(store)

    def _decide(self, decision: Decision, expected: int | None = None) -> Chapter:
        with self._repository() as stored:
            self.campaign = stored.decide(self.campaign.id, self.folder, decision, str(self.grant), expected)
        return self.campaign.story[-1]

    # Reading

    def table(self) -> list[views.Standing]:
        return views.table(self.campaign, self.rules)

    def territories(self) -> list[views.Holding]:
        return views.territories(self.campaign, self.rules)

    def gang(self, player: str) -> views.GangSheet:
        return views.gang_sheet(self.campaign, self.rules, self.campaign.gang(player))

    def cards(self, player: str) -> list[Model]:
        """The living fighters with their weapons' profiles, as a game would take them today."""
        return [gangs.model_of(self.campaign, self.rules, each) for each in self.campaign.gang(player).living]

    def spreadsheet(self, player: str) -> bytes:
        return gangs.spreadsheet(self.campaign.gang(player))

    def archive(self) -> bytes:
        """The campaign and its games as a zip, which `import` reads."""
        with self._repository() as stored:
            return campaign_files.archive(stored.store, self.campaign.id)

    # Joining

    def join(self, player: str, roster: Roster, credits: int | None = None) -> Chapter:
        commands.permit(self.campaign, self.grant, player)
        return self._decide(lambda now, rules: [gangs.join(now, rules, player, roster, credits)])

    def found(self, player: str, house: str, name: str | None = None, credits: int | None = None) -> Chapter:
        """Enters a gang with the budget and no fighters. The steps "hire" and "buy" fill it."""
        return self.join(player, gangs.empty_roster(self.rules, house, name), credits)

    def player_named(self, typed: str) -> str:
        """A player's name as the campaign spells it, or would if they joined."""
        name = clean_name(typed)
        return next((player for player in self.campaign.gangs if fold(player) == fold(name)), name)

    def invite(self, player: str) -> str:
        """A new token in place of a player's earlier ones. With it, a newcomer can enter their own gang."""
        commands.permit(self.campaign, self.grant)
        if not (player := self.player_named(player)):
            raise BadInput("a player needs a name.")
        self._revoke(player)
        return tokens.issue(self.folder, Grant("player", self.campaign.id, player))

    def grant_of(self, player: str) -> Grant:
        return Grant("player", self.campaign.id, self.campaign.gang(player).player)

    def token(self, player: str) -> str:
        """A new token with which a player acts for their own gang."""
        commands.permit(self.campaign, self.grant)
        return tokens.issue(self.folder, self.grant_of(player))

    def revoke(self, player: str) -> int:
        """Ends a player's tokens, and their hold on the recorder in each of their games."""
        commands.permit(self.campaign, self.grant)
        return self._revoke(self.campaign.gang(player).player)

    def _revoke(self, player: str) -> int:
        self._load(self.campaign.id)
        sides = {(table.game, table.side) for table in self.tables(player)}
        for battle in self.campaign.battles.values():
            sides |= {(battle.copy, side) for side, whose in battle.players.items() if whose == player}
        grants = [Grant("player", self.campaign.id, player), *(Grant("side", *side) for side in sides)]
        return sum(tokens.revoke_grant(self.folder, grant) for grant in grants)

    # Between games. A `player` of None is for the arbitrator's steps that concern no one gang.

    def offers(self, player: str | None) -> list[Offer]:
        return list(commands.offers(self.campaign, self.rules, _gang(self.campaign, player), self.grant))

    def draft(self, player: str | None, step: str, answers: Mapping[str, str]) -> Draft:
        """A step's next question or, once there is none, what it would do. Nothing is stored or rolled."""
        return commands.draft(self.campaign, self.rules, _gang(self.campaign, player), step, answers)

    def take(
        self,
        player: str | None,
        step: str,
        answers: Mapping[str, str],
        *,
        roller: Roller | None = None,
        expected: int | None = None,
    ) -> Chapter:
        """Takes a step. With `roller=roll_die`, the app rolls the dice that are not among the answers.

        It is a `Conflict` if the campaign's last event is not `expected`.
        """
        return self._decide(
            lambda now, rules: [
                commands.take(now, rules, self.grant, _gang(now, player), step, answers, roller)
            ],
            expected,
        )

    def skip(self, player: str, task: str, reason: str) -> Chapter:
        return self._decide(
            lambda now, rules: [commands.skip(now, rules, self.grant, now.gang(player), task, reason)]
        )

    def undo(self, seq: int, reason: str) -> Chapter:
        with self._repository() as stored:
            log = stored.load(self.campaign.id)
        return self._decide(lambda now, _: [commands.undo(now, log, self.grant, seq, reason)])

    def let_stand(self, seq: int, reason: str) -> Chapter:
        """Clears the notices about an event."""
        return self._decide(lambda now, _: [commands.let_stand(now, self.grant, seq, reason)])

    def end_cycle(self, expected: int | None = None) -> Chapter:
        return self._decide(lambda now, _: [commands.end_cycle(now, self.grant)], expected)

    # Games

    def tables(self, player: str) -> list[Table]:
        campaign = self.campaign
        in_play = [
            Table(battle.copy, battle.title, side, begun=True)
            for battle in campaign.battles.values()
            for side, its_player in battle.players.items()
            if (battle.status, its_player) == ("in play", player)
        ]
        return in_play + [
            Table(each.opened.id, each.opened.label or "A game", player, begun=False)
            for each in lobbies.waiting(self.folder)
            if each.opened.campaign == campaign.label and player in each.seats
        ]

    def close_table(self, player: str, game: str) -> None:
        """Calls off one of a player's games, for which the crews are still being picked."""
        commands.permit(self.campaign, self.grant, player)
        if not any(table.game == game and not table.begun for table in self.tables(player)):
            raise BadInput("that game has begun, or was called off already.")
        lobbies.discard(self.folder, game)

    def open_game(
        self, players: Sequence[str], scenario: str | None = None, stake: str | None = None
    ) -> Lobby:
        """Opens a lobby in which each gang, as it stands, picks its crew. Its sides are the players."""
        made = self._lobby(players, scenario)
        sides = [gangs.side_of(self.campaign, self.rules, self.campaign.gang(player)) for player in players]
        # Names are made distinct across the whole gangs, so that a numbered one is no other fighter's.
        names = iter(unique_names([model.name for side in sides for model in side.models]))
        for side in sides:
            gang = self.campaign.gang(side.name)
            named = [
                (each, replace(model, name=next(names)))
                for each, model in zip(gang.fighters.values(), side.models, strict=True)
            ]
            living = tuple(model for each, model in named if not each.gone)
            resting = tuple(
                model.name for each, model in named if not each.gone and each.name in side.reserve
            )
            seat = replace(
                made.seats[side.name], side=replace(side, models=living, reserve=()), resting=resting
            )
            made = replace(made, seats=made.seats | {side.name: seat})
        if stake:
            self._decide(lambda now, _: self._staking(now, made.opened.id, stake))
        return lobbies.create(self.folder, made)

    def report_result(
        self,
        players: Sequence[str],
        winner: str | None,
        scenario: str | None = None,
        stake: str | None = None,
    ) -> Chapter:
        """Stores a game that has only a result. No winner is a draw. Each gang then enters the rest."""
        opened = self._lobby(players, scenario).opened
        campaign = self.campaign
        playing = [campaign.gang(player) for player in players]
        if winner and campaign.gang(winner) not in playing:
            raise BadInput(f"{winner} did not play in this game.")
        sides = tuple(Side(gang.player, gang.player, gang.house, rating=gang.rating) for gang in playing)
        opened = lobby.with_scenario_frozen(
            replace(opened, sides=sides, detail="result"), read_club_file(self.folder)
        )
        events: list[GameEvent] = [opened, GameEnded((campaign.gang(winner).player,) if winner else ())]
        records = [
            Record(FORMAT_VERSION, seq, each, by=str(self.grant), at=clock.now())
            for seq, each in enumerate(events, 1)
        ]
        with self._repository() as stored, stored.store.transaction():
            stored.append(campaign.id, self._staking(campaign, opened.id, stake), str(self.grant))
            GameRepository(stored.store).create(opened.id, records, label=opened.label)
            return self._add(stored, opened)

    def add_game(self, game: str) -> Chapter:
        """Adds a stored game that does not name this campaign, or was stored before it."""
        commands.permit(self.campaign, self.grant)
        with self._repository() as stored, stored.store.transaction():
            games = GameRepository(stored.store)
            return self._add(stored, games.filed_opening(games.stored_id(game)))

    def _add(self, stored: CampaignRepository, game: GameOpened) -> Chapter:
        if refusal := stored.add_game(self.campaign.id, game, str(self.grant)):
            raise BadInput(refusal)
        self.campaign = stored.standing(stored.load(self.campaign.id), self.rules)
        battle = next(each for each in self.campaign.battles.values() if game.id in (each.game, each.copy))
        return next(chapter for chapter in self.campaign.story if chapter.seq == battle.seq)

    def _lobby(self, players: Sequence[str], scenario: str | None) -> Lobby:
        self._load(self.campaign.id)
        campaign = self.campaign
        names = [campaign.gang(player).player for player in players]
        commands.permit(campaign, self.grant, self.grant.name if self.grant.name in names else None)
        label = f"{campaign.label}, game {len(campaign.battles) + 1}: {' v '.join(names)}"[:200]
        scenario = clean_name(scenario or "") or None
        made = lobby.new_lobby(
            lobbies.new_id(),
            date.today().isoformat(),
            campaign.opened.rules,
            names,
            label=label,
            scenario=scenario,
        )
        return replace(
            made, opened=replace(made.opened, campaign=campaign.label, origin=campaign.opened.origin)
        )

    def _staking(self, campaign: Campaign, game: str, stake: str | None) -> list[CampaignEvent]:
        if not stake:
            return []
        form = Form(campaign, self.rules, None, None, {"territory": stake})
        common_steps.stake_on(form, game)
        return [commands.taken(form, "stake", "A stake is agreed")]


def _gang(campaign: Campaign, player: str | None) -> Gang | None:
    return None if player is None else campaign.gang(player)
