"""Several tournaments as one, for a season's table and statistics. Players are matched by name."""

from collections.abc import Sequence

from msgspec.structs import replace

from battlelog_events.formats.text import fold
from battlelog_projections.tournament.state import Player, Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import TournamentOpened
from battlelog_schemas.tournament_pack import Pack


def season(tournaments: Sequence[Tournament], pack: Pack | None = None) -> Tournament:
    """Each event becomes one round, in order of date, with its cut games scored like any others.

    The events' own pack scores it if they all score alike, else the default one.
    """
    if len(tournaments) == 1:
        return replace(tournaments[0], pack=pack or tournaments[0].pack)
    if len({event.opened.origin for event in tournaments}) > 1:
        raise BadInput("simulated events and real ones cannot be in one season")
    ordered = by_date(tournaments)
    opened = TournamentOpened("season", f"Season of {len(ordered)} events", origin=ordered[0].opened.origin)
    whole = Tournament(opened.id, opened, pack or _common_pack(ordered))
    people: dict[str, Player] = {}
    for number, event in enumerate(ordered, 1):
        _add(whole, event, number, people)
    whole.players = {player.number: player for player in people.values()}
    whole.finished = all(event.finished for event in ordered)
    return whole


def by_date(tournaments: Sequence[Tournament]) -> list[Tournament]:
    return sorted(tournaments, key=lambda event: event.opened.date or "")


def _common_pack(events: Sequence[Tournament]) -> Pack:
    first = events[0].pack
    bonuses = {name: worth for event in events for name, worth in event.pack.bonuses.items()}
    if any(_scoring(event.pack) != _scoring(first) for event in events):
        return Pack(bonuses=bonuses)
    return Pack(first.points, first.margin, first.tie_breaks, bonuses, bye_score=first.bye_score)


def _scoring(pack: Pack) -> object:
    return pack.points, pack.margin, pack.tie_breaks, pack.bye_score


def rescored(events: Sequence[Tournament]) -> list[str]:
    """A notice, if a season of these events is not scored as each of them was."""
    common = _common_pack(by_date(events))
    notices = [
        f'The bonus "{name}" is {worth:g} in "{event.label}", but {common.bonuses[name]:g} in the season.'
        for event in events
        for name, worth in event.pack.bonuses.items()
        if worth != common.bonuses[name]
    ]
    if any(_scoring(event.pack) != _scoring(common) for event in events):
        scored = "3/1/0, with margin and then strength of schedule as tie-breaks"
        notices.insert(0, f"These events' packs score differently, so the season is rescored {scored}.")
    return notices


def _add(whole: Tournament, event: Tournament, number: int, people: dict[str, Player]) -> None:
    """Adds an event to a season as the round `number`, and its players to the `people`, by folded name."""
    for player in event.players.values():
        person = people.setdefault(fold(player.name), Player(len(people) + 1, player.name))
        person.gang, person.club = player.gang or person.gang, player.club or person.club
    for at, table in enumerate(event.tables(), 1):
        whole.rounds.setdefault(number, {})[at] = replace(
            table,
            players=tuple(people[fold(player.name)] for player in table.players),
            gangs=tuple(map(table.gang, table.players)),
            ratings=tuple(map(table.rating, table.players)),
            date=table.date or event.opened.date,
            cut=False,
            event=event.label,
        )
    whole.bonuses += [
        replace(award, player=people[fold(event.players[award.player].name)].number, round=number)
        for award in event.bonuses
    ]
