"""Lists the fighters of an event, a campaign or a stored game, for an attack between two of them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from battlelog.app import game_index
from battlelog.app.campaigns import CampaignService
from battlelog.app.tournament_service import TournamentService
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.text import unique_names
from battlelog_projections.odds.attack import Attack, Fighter
from battlelog_projections.odds.duel import Choices, Duel, NoDuels
from battlelog_projections.odds.duel_game import attack_of
from battlelog_projections.rulesets import DEFAULT_RULES, RULESETS, ruleset_named
from battlelog_schemas.errors import BadInput


class FighterList(Struct, frozen=True):
    """Fighters by a distinct label, and the house rules that they play under.

    `opponents` are those whom each player faces now. `problems` say whose roster could not be used.
    """

    rules: str
    fighters: dict[str, Fighter]
    settings: dict[str, str] = {}
    opponents: dict[str, list[str]] = {}
    problems: list[str] = []


def catalogues(folder: Path) -> dict[str, Choices]:
    """The fighters and kit of each ruleset that can set up an attack outside a game."""
    club, offered = read_club_file(folder), {}
    for rules in RULESETS:
        with suppress(NoDuels):
            offered[rules] = ruleset_named(rules).with_club(club).duel_choices()
    return offered


def from_catalogue(folder: Path, rules: str, duel: Duel) -> Attack:
    return attack_of(duel, ruleset_named(rules).with_club(read_club_file(folder)))


def of_event(folder: Path, stream: str) -> FighterList:
    event = TournamentService(folder, stream).state_in_play()
    rules, fighters, problems = event.pack.rules or DEFAULT_RULES, [], []
    club = read_club_file(folder)
    for player in event.players.values():
        if not player.roster:
            continue
        try:
            ruleset = ruleset_named(rules).with_club(club)
            checked = ruleset.check_roster(ruleset.accept_roster(player.roster))
            fighters += [Fighter(model, checked.gang, player.name) for model in checked.models]
        except BadInput as error:
            problems.append(f"{player.name}'s fighters are left out: {error}")
    tables = event.tables(event.round)
    opponents = {
        p.name: [other.name for other in table.opponents(p)] for table in tables for p in table.players
    }
    return FighterList(rules, _labelled(fighters), event.pack.settings, opponents, problems)


def of_campaign(folder: Path, stream: str) -> FighterList:
    service = CampaignService(folder, stream)
    gangs = service.campaign.gangs.values()
    fighters = (
        Fighter(card, gang.house, gang.player) for gang in gangs for card in service.cards(gang.player)
    )
    return FighterList(service.campaign.opened.rules, _labelled(fighters))


def of_game(folder: Path, game: str) -> FighterList:
    """The fighters as they began the game."""
    opened = game_index.opening_of(folder, game)
    fighters = (Fighter(m, side.gang, side.player or side.name) for side in opened.sides for m in side.models)
    return FighterList(opened.rules, _labelled(fighters), opened.settings)


def _labelled(fighters: Iterable[Fighter]) -> dict[str, Fighter]:
    listed = list(fighters)
    labels = [
        f"{each.player}: {each.model.name}"
        + f" ({each.model.type})" * (each.model.type not in each.model.name)
        for each in listed
    ]
    return dict(zip(unique_names(labels), listed, strict=True))
