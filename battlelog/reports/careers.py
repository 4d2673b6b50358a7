"""One player's history over several events."""

from collections.abc import Sequence

from battlelog.reports.summaries import TOO_FEW
from battlelog_events.formats.results.writer import Grid
from battlelog_events.formats.text import fold, unique_names
from battlelog_pipelines.tournaments.ratings import AVERAGE, Rating, ratings
from battlelog_projections.replay.describe import plural
from battlelog_projections.tournament.season import by_date, season
from battlelog_projections.tournament.standings import Standing, record_text, standings
from battlelog_projections.tournament.state import Player, Tournament

LATEST_EVENTS = 12


def about_rating(rating: Rating) -> str:
    games = plural(rating.games, "game")
    if rating.too_few:
        return f"{rating.player} has {games}: {TOO_FEW} how strong a player they are."
    standing = (
        "above"
        if rating.low > AVERAGE
        else "below"
        if rating.high < AVERAGE
        else "not clearly above or below"
    )
    return f"{rating.player} is rated {rating.rating} after {games}, which is {standing} average."


def _entered(event: Tournament, name: str) -> bool:
    return any(fold(player.name) == fold(name) for player in event.players.values())


def rating_by_event(events: Sequence[Tournament], name: str) -> dict[str, Rating]:
    """The rating as it stood after each of their latest events, from all results up to then."""
    ordered = by_date(events)
    labels = unique_names([event.label for event in ordered])
    theirs = [at for at, event in enumerate(ordered) if _entered(event, name)][-LATEST_EVENTS:]
    so_far = {labels[at]: season(ordered[: at + 1]) for at in theirs}
    return {label: ratings(whole)[whole.player(name).name] for label, whole in so_far.items()}


def placings(events: Sequence[Tournament], name: str) -> Grid:
    return ["Event", "Date", "Place", "Points", "W-D-L", "Gang"], [
        _placing(event, row)
        for event in reversed(by_date(events))
        if _entered(event, name)
        for row in standings(event)
        if fold(row.player) == fold(name)
    ]


def _placing(event: Tournament, row: Standing) -> list[object]:
    place = f"{row.rank} of {len(event.players)}"
    return [event.label, event.opened.date, place, row.points, record_text(row.record), row.gang]


def games(whole: Tournament, player: Player) -> Grid:
    rows: list[list[object]] = []
    for table in reversed(whole.tables()):
        if player in table.players:
            others = table.opponents(player)
            against = " and ".join(other.name for other in others)
            gangs = " and ".join(filter(None, map(table.gang, others)))
            outcome = "" if table.open else table.outcome(player)
            result = table.describe(table.result)
            rows.append([table.round_title, table.gang(player), against, gangs, outcome, result])
    return ["Game", "Gang", "Against", "Their gang", "Outcome", "Result"], rows
