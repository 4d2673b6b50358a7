"""A tournament's statistics as sections, each a sentence and a table."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from battlelog.reports.summaries import TOO_FEW, percent
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, stands_out
from battlelog_pipelines.tournaments import field, logs, progress
from battlelog_pipelines.tournaments.ratings import AVERAGE, Rating, ratings
from battlelog_projections.replay.describe import plural
from battlelog_projections.tournament.export import standings_grid
from battlelog_projections.tournament.standings import cut_caveat, standings
from battlelog_projections.tournament.state import Player, Tournament
from battlelog_schemas.errors import BadInput


class Section(Struct, frozen=True):
    title: str
    answer: str
    columns: list[str]
    rows: list[list[object]]


class Statistics(Struct, frozen=True):
    """`sections` say it all in words. The rest is the same figures, for charts."""

    sections: dict[str, Section]
    movement: dict[str, dict[Player, int]]
    shares: list[field.GangShare]
    effects: list[field.ScenarioEffect]
    logs: logs.Logs
    ratings: dict[str, Rating]


def statistics(events: Sequence[Tournament], whole: Tournament, folder: Path) -> Statistics:
    """`whole` is the one event, or the season that they make."""
    rulesets = sorted({event.pack.rules or "unspecified" for event in events})
    if len(rulesets) > 1:
        raise BadInput(f"these events are of different rules ({', '.join(rulesets)}), which are never pooled")
    moved, shares, logged = progress.movement(whole), field.gang_shares(events), logs.read_logs(whole, folder)
    effects, rated = field.scenario_effects(whole, logged.first_sides), ratings(whole)
    sections = {
        "standings": _standings(whole),
        "movement": _movement(moved),
        "cross-table": Section("Cross-table", _CROSS_TABLE_KEY, *progress.cross_table(whole)),
        "gangs": _gangs(shares),
        "scenarios": _scenarios(effects),
        "fighters": _killers("Deadliest fighters", "Fighter", logged.fighters),
        "weapons": _killers("Deadliest weapons", "Weapon", logged.weapons),
        "cases": _cases(logged.cases),
        "logged": _logged(logged),
        "ratings": _ratings(list(rated.values())),
    }
    return Statistics(sections, moved, shares, effects, logged, rated)


_CROSS_TABLE_KEY = (
    "W 4 is a win against the player on line 4. "
    "L is a loss, D a draw, S a shared win, U unfinished and V void."
)


def _standings(whole: Tournament) -> Section:
    rows = standings(whole)
    leaders = [row.player for row in rows if row.rank == 1]
    if not any(table.result for table in whole.tables()):
        answer = "No game has a result yet."
    elif len(leaders) > 1:
        answer = f"{plural(len(leaders), 'player')} share first place."
    else:
        answer = f"{leaders[0]} {'won' if whole.finished else 'leads'}, of {plural(len(rows), 'player')}."
    title = "Standings (simulated)" if whole.simulated else "Standings"
    return Section(title, f"{answer} {cut_caveat(whole)}".strip(), *standings_grid(rows, whole.pack))


def _movement(moved: dict[str, dict[Player, int]]) -> Section:
    rounds = list(moved.values())
    last = rounds[-1] if rounds else {}
    climbs = {player: max(ranks.get(player, 0) for ranks in rounds) - rank for player, rank in last.items()}
    climber = max(climbs, key=climbs.__getitem__, default=None)
    answer = "Nobody has climbed yet."
    if climber and climbs[climber]:
        place = last[climber]
        answer = f"{climber.name} climbed furthest: from place {place + climbs[climber]} to {place}."
    rows: list[list[object]] = [[player.name, *(ranks.get(player) for ranks in rounds)] for player in last]
    return Section("Movement by round", answer, ["Player", *moved], rows)


def _gangs(shares: list[field.GangShare]) -> Section:
    entries, top = sum(share.entries for share in shares), sum(share.top for share in shares)
    judged = [share for share in shares if share.entries >= ENOUGH_GAMES and share.gang != field.NO_GANG]
    ahead = [share.gang for share in judged if stands_out(share.reached, top / entries, len(judged))]
    if ahead:
        gangs = " and ".join(ahead)
        verdict = f"{gangs} took more of them than chance explains; the players may be the reason."
    elif judged:
        verdict = "No gang took more of them than chance would explain."
    else:
        verdict = "There are too few entries of each gang to tell whether any does better."
    answer = f"The top places are each event's best quarter: {top} of {entries} entries. {verdict}"
    columns: dict[str, list[object]] = {
        "Gang": [row.gang for row in shares],
        "Entries": [row.entries for row in shares],
        "Share of field": [f"{row.field_share:.0%}" for row in shares],
        "Top places": [row.top for row in shares],
        "Share of top places": [f"{row.top_share:.0%}" for row in shares],
        "Made the top (95% interval)": [percent(*row.reached) for row in shares],
    }
    rows = [list(cells) for cells in zip(*columns.values(), strict=True)]
    return Section("Gangs: the field against the top places", answer, list(columns), rows)


def _scenarios(effects: list[field.ScenarioEffect]) -> Section:
    def row(effect: field.ScenarioEffect) -> list[object]:
        gap = effect.mean_gap and round(effect.mean_gap, 1)
        first = percent(*effect.first_wins) if effect.first_known >= ENOUGH_GAMES else TOO_FEW
        return [effect.scenario, effect.games, effect.draws, gap, effect.first_known, first]

    known = effects[0].first_known if effects else 0
    if known < ENOUGH_GAMES:
        answer = f"The first priority is known for {plural(known, 'game')}: {TOO_FEW} whether it matters."
    else:
        wins = effects[0].first_wins
        verdict = "which could be chance" if wins.low <= 0.5 <= wins.high else "which is beyond chance"
        answer = f"The side with the first priority won {percent(*wins)} of {known} games, {verdict}."
    priority = ["First priority known", "It won (95% interval)"]
    columns = ["Scenario", "Games", "Draws", "Mean gap in score", *priority]
    return Section("Scenarios and first priority", answer, columns, list(map(row, effects)))


def _killers(title: str, kind: str, killers: list[logs.Killer]) -> Section:
    names = [f"{killer.name} ({killer.player})" if killer.player else killer.name for killer in killers]
    answer = "No logged game shows a casualty yet."
    if killers:
        most = killers[0]
        answer = (
            f"Most casualties: {names[0]}, with {most.out_of_action} from {plural(most.attacks, 'attack')}. "
            "This is a tally, not a measure of what is best."
        )
    rows: list[list[object]] = [
        [name, killer.out_of_action, killer.serious_injuries, killer.attacks, killer.games]
        for name, killer in zip(names, killers, strict=True)
    ]
    return Section(title, answer, [kind, "Out of action", "Serious injuries", "Attacks", "Games"], rows)


def _cases(cases: list[logs.Case]) -> Section:
    disputes, rulings, corrections = (
        plural(sum(case.what.lower().startswith(kind) for case in cases), kind)
        for kind in ("dispute", "ruling", "correction")
    )
    answer = f"{disputes}, {rulings} and {corrections} of a result."
    rows: list[list[object]] = [[case.where, case.what, case.reason, case.author] for case in cases]
    return Section("Disputes and rulings", answer, ["Where", "What", "Reason", "By"], rows)


def _logged(logged: logs.Logs) -> Section:
    games, unbuilt = logged.detail.total(), logged.detail[logs.NOT_BUILT]
    answer = f"{games - logged.detail[logs.NOT_LOGGED]} of {plural(games, 'game')} had a log."
    if unbuilt:
        answer += f" The figures do not yet include {unbuilt} of them."
    rows: list[list[object]] = [
        [detail.capitalize(), count, f"{count / games:.0%}"] for detail, count in logged.detail.most_common()
    ]
    return Section("How much was logged", answer, ["Detail", "Games", "Share"], rows)


def _ratings(rated: list[Rating]) -> Section:
    answer = f"{AVERAGE} is average, and 200 more wins three games in four."
    if any(rating.too_few for rating in rated):
        answer += f" Players with under {ENOUGH_GAMES} games are listed by name, not ranked: {TOO_FEW}."
    ordered = sorted(rated, key=lambda rating: rating.player.casefold() if rating.too_few else "")
    rows: list[list[object]] = [[r.player, r.games, r.rating, f"{r.low} to {r.high}"] for r in ordered]
    return Section("Ratings", answer, ["Player", "Games", "Rating", "95% interval"], rows)
