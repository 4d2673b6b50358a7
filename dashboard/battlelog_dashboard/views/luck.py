"""The page that shows who was lucky, and whether the dice are fair."""

from collections import defaultdict
from itertools import accumulate

import streamlit as st

from battlelog.reports import display_tables, summaries
from battlelog_dashboard import address, ui
from battlelog_dashboard.figures import charts, tables
from battlelog_dashboard.figures.charts import Bar, Point
from battlelog_dashboard.figures.statistics_page import StatisticsPage, open_page
from battlelog_events.formats.text import unique_names
from battlelog_pipelines.statistics.dice import of_games
from battlelog_pipelines.statistics.luck import SideLuck, luck_by_game, luck_by_player, luck_by_roll
from battlelog_pipelines.statistics.selection import GAMES_LISTED

WHAT_LUCK_IS = (
    "Each roll counts by how much it decides: +1 is as good as one more enemy casualty. Luck is called good "
    "or bad if fair dice match it one time in five or less. It says nothing about the next game."
)


def one_game(page: StatisticsPage, latest: list[SideLuck]) -> None:
    games: defaultdict[str, list[SideLuck]] = defaultdict(list)
    for side in latest:
        games[side.game_id].append(side)

    def described(game: str) -> str:
        sides = games[game]
        who = " v ".join(side.player or side.side for side in sides)
        return f"{who}, {sides[0].label or sides[0].date or game[:6]}"

    game = address.select("Game", "game", list(reversed(games)), described)
    if len(games) == GAMES_LISTED:
        st.caption(f"These are the latest {GAMES_LISTED} games. The filters lead to older ones.")
    rolls = page.ask(luck_by_roll, game)
    names = unique_names([side.player or side.side for side in games[game]])
    sides = dict(zip(names, games[game], strict=True))
    page.answer(summaries.about_luck(sides))
    points = []
    for name, side in sides.items():
        theirs = [roll for roll in rolls if roll.side == side.side]
        totals = list(accumulate(roll.luck for roll in theirs))
        points += [
            Point(name, 0, 0, "The start"),
            *(Point(name, r.seq, so_far, r.purpose) for r, so_far in zip(theirs, totals, strict=True)),
            Point(name, rolls[-1].seq, totals[-1], "The end"),
        ]
    charts.running_luck(points, "Each side's luck through the game", "Events into the game")
    ui.link_to_game("Replay this game", game)
    with st.expander("Every roll, the most telling first"):
        ordered = sorted(rolls, key=lambda roll: -abs(roll.luck))
        tables.show(display_tables.rolls(ordered), rolls, "luck-by-roll", page)
    st.caption(WHAT_LUCK_IS)


def one_player(page: StatisticsPage, _: list[SideLuck]) -> None:
    players = {luck.player: luck for luck in page.ask(luck_by_player)}
    if not players:
        page.answer("No game with logged dice names its players.")
        return
    player = address.select("Player", "player", list(players))
    games = page.ask(luck_by_game, player=player)
    page.answer(summaries.about_luck({player: players[player]}))
    totals = accumulate(game.luck for game in games)
    points = [Point(player, at, so_far, games[at - 1].label or "") for at, so_far in enumerate(totals, 1)]
    charts.running_luck([Point(player, 0, 0, "The start"), *points], "Luck from game to game", "Games played")
    tables.show(display_tables.luck(games), games, "luck-by-game", page)
    st.caption(WHAT_LUCK_IS)
    st.subheader("The games behind it", anchor=False)
    tables.show_games_behind(page, "player", player)


def fairness(page: StatisticsPage, _: list[SideLuck]) -> None:
    results = page.ask(of_games)
    page.answer(summaries.about_dice(results))
    if not results:
        return
    ordered = sorted(results, key=lambda result: (not result.unusual, -result.rolls))
    named = {f"{result.player or display_tables.UNNAMED}, {result.die}": result for result in ordered}
    name = address.select("Dice", "dice", list(named))
    result = named[name]
    bars = [Bar(face, count, result.expected[face]) for face, count in result.counts.items()]
    charts.seen_against_expected(bars, f"How often each face came up: {name}", "Rolls")
    st.markdown(ui.plain(summaries.about_die(result)))
    tables.show(display_tables.dice(results), results, "dice", page)
    st.caption(
        "Each kind of die is tested against its own faces. The test allows for how many are made, so with "
        "fair dice all round, at most one table like this in twenty shows anything unusual."
    )
    if result.player:
        st.subheader("The games behind it", anchor=False)
        tables.show_games_behind(page, "player", result.player)


page = open_page("Was it the dice?")
if latest := page.ask(luck_by_game, latest=GAMES_LISTED):
    shown = address.choose("show", {"game": "A game", "player": "A player", "dice": "Fair dice?"})
    {"game": one_game, "player": one_player, "dice": fairness}[shown](page, latest)
else:
    page.answer("No game here logged its dice, so there is no telling who was lucky.")
