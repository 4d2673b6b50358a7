"""Reads a results file. Each row is a game, and its result is stated from the side of its `player`."""

import re
from collections.abc import Iterator
from itertools import combinations

from battlelog_events.formats import spreadsheets
from battlelog_events.formats.csv_export import unescape_formula
from battlelog_events.formats.results import cells
from battlelog_events.formats.results.headings import SEATS, SPELLINGS, column
from battlelog_events.formats.results.rows import Entrant, ResultRow, winning_seats
from battlelog_events.formats.text import fold
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.tournament import LAST_ROUND, NO_ROUND, Ending, Result

SHARED_BY = " + "
_WORDS = {
    "win": ("w", "won", "wins", "winner", "victory", "1-0"),
    "loss": ("l", "lost", "lose", "loses", "loser", "defeat", "0-1"),
    "draw": ("d", "drew", "drawn", "tie", "tied", "t", "1⁄2-1⁄2", "0.5-0.5"),
    "bye": ("b",),
    "void": ("voided", "cancelled", "canceled", "annulled"),
    "unfinished": ("abandoned", "incomplete", "dnf", "not finished"),
    "shared win": ("shared", "joint win"),
}
_MEANING = {word: meaning for meaning, words in _WORDS.items() for word in (meaning, *words)}
_CUT = re.compile(r"cut|top|elim|final|knock|play-?off")
_ROUND_WORD = re.compile(r"^(swiss )?(round|rnd|rd|r|game|g)[ .#]*(?=\d)")
_SCORE_LINE = re.compile(r"(\d+(?:[.,]5)?) ?[-:] ?(\d+(?:[.,]5)?)")
_NOT_A_GAME = re.compile(r"(grand |sub)?totals?:?|sum|average|`+.*")

Values = dict[str, str]


def read_results(
    data: bytes, source: str, order: cells.DateOrder | None = None
) -> tuple[list[ResultRow], list[str]]:
    """Returns the games, and notices about the rows and columns that were left out."""
    found = spreadsheets.read_rows(data, source)
    tables = [table for sheet in found if (table := _find_table(sheet))]
    if not tables:
        raise _no_header(found, source)
    games: list[ResultRow] = []
    notices: list[str] = []
    for table in tables:
        _check_header(table, source)
        used = table.columns.values()
        if unused := [
            f'"{cell[:40]}"' for at, cell in enumerate(table.header.cells) if cell and at not in used
        ]:
            notices.append(f"These columns were not understood, and were left out: {', '.join(unused[:20])}.")
        games += _games(_game_rows(table, notices, several_sheets=len(tables) > 1), source, order)
    if not games:
        raise BadInput("has a header but no results", source)
    return games, notices


def _find_table(sheet: spreadsheets.Sheet) -> spreadsheets.HeadedSheet | None:
    by_side = spreadsheets.find_header(sheet, SPELLINGS, ("player", "opponent"))
    return by_side or spreadsheets.find_header(sheet, SPELLINGS, ("winner", "loser"))


def _no_header(found: list[spreadsheets.Sheet], source: str) -> BadInput:
    if not any(sheet.rows for sheet in found):
        return BadInput("is empty", source)
    cause = "a results file needs the columns player, opponent, and result or both scores"
    for sheet in found:
        if table := spreadsheets.find_header(sheet, SPELLINGS):
            missing = " or ".join(f'"{name}"' for name in SEATS[:2] if name not in table.columns)
            return BadInput(f"there is no {missing} column: {cause}", source, sheet.place(table.header))
    return BadInput(f"no header row was found: {cause}", source)


def _check_header(table: spreadsheets.HeadedSheet, source: str) -> None:
    place, known = table.sheet.place(table.header), table.columns.keys()
    if not known & {"result", "winner"} and not known >= {"score", "opponent_score"}:
        raise BadInput('there is no "result" column, nor both "score" and "opponent_score"', source, place)
    keys = [spreadsheets.heading_key(cell) for cell in table.header.cells]
    for name, at in table.columns.items():
        if keys.count(keys[at]) > 1:
            hint = f' Call the second "opponent_{name}".' if f"opponent_{name}" in SPELLINGS else ""
            raise BadInput(f'two columns are both called "{table.header.cells[at]}".{hint}', source, place)


def _game_rows(
    table: spreadsheets.HeadedSheet, notices: list[str], *, several_sheets: bool
) -> dict[str, Values]:
    """Returns the rows that are games, keyed by their place in the file."""
    rows = {}
    for row in table.rows:
        place, values = table.sheet.place(row), _values(table, row)
        if not _is_a_game(row, values):
            notices.append(f"No game is at {place}, so it was left out.")
        else:
            rows[place] = _from_sheet_name(table.sheet.name) | values if several_sheets else values
    _fill_down(rows, notices)
    return rows


def _fill_down(rows: dict[str, Values], notices: list[str]) -> None:
    """Copies an event, date or round into the blanks below it, which is how merged cells are saved."""
    for name in ("event", "date", "round"):
        column_cells = [values.get(name, "") for values in rows.values()]
        given = [cell for cell in column_cells if cell]
        if column_cells and column_cells[0] and len(set(given)) == len(given) < len(column_cells):
            above = ""
            for values in rows.values():
                values[name] = above = values[name] or above
            notices.append(f'Empty cells under "{name}" were read as the one above them.')


def _games(rows: dict[str, Values], source: str, order: cells.DateOrder | None) -> Iterator[ResultRow]:
    dates = cells.DateColumn((values.get("date", "") for values in rows.values()), order)
    in_rounds = {values.get("event") for values in rows.values() if values.get("round")}
    for place, values in rows.items():
        try:
            if values.get("event") in in_rounds and not values.get("round"):
                raise BadInput("the round is missing, though other rows have one")
            yield _game(values, dates, place)
        except BadInput as error:
            raise error.at(source, place) from error


def _values(table: spreadsheets.HeadedSheet, row: spreadsheets.Row) -> Values:
    values = {name: unescape_formula(cell) for name, cell in table.values(row).items()}
    if "player" not in values or "opponent" not in values:
        values |= {"player": values["winner"], "opponent": values["loser"], "winner": ""}
        values["result"] = values.get("result") or ("win" if values["opponent"] else "bye")
    scored = _SCORE_LINE.fullmatch(cells.keyword(values.get("result", "")))
    if scored and "score" not in values and "opponent_score" not in values:
        values |= {"score": scored[1], "opponent_score": scored[2], "result": ""}
    return values


def _from_sheet_name(name: str) -> Values:
    """Takes a sheet's name as the round or the event of its games."""
    return {"round": name} if _ROUND_WORD.match(cells.keyword(name)) else {"event": name}


def _is_a_game(row: spreadsheets.Row, values: Values) -> bool:
    """Whether a row is a game, and not a heading between rounds, a total or a row of units."""
    if _MEANING.get(cells.keyword(values.get("result", ""))):
        return True
    if all(re.fullmatch(r"[(\[].*[)\]]|-*", cell) for cell in row.cells):
        return False
    if not values["opponent"] and any(_NOT_A_GAME.fullmatch(cells.keyword(cell)) for cell in row.cells):
        return False
    return sum(map(bool, row.cells)) > 1 and bool(values["player"] or values["opponent"])


def _game(values: Values, dates: cells.DateColumn, place: str) -> ResultRow:
    seats = [seat for seat, name in enumerate(SEATS) if not cells.is_nobody(values.get(name, ""))]
    entrants = tuple(_entrant(values, seat) for seat in seats)
    if len({fold(entrant.name) for entrant in entrants}) < len(entrants):
        raise BadInput(f'"{entrants[0].name}" is on both sides of this game')
    if len(entrants) < 2:
        _check_bye(values, seats)
    return ResultRow(
        entrants,
        _result(values, seats, entrants) if len(entrants) > 1 else None,
        _round(values.get("round", "")),
        cut=bool(_CUT.search(cells.keyword(values.get("stage", "")))),
        event=_name(values, "event"),
        date=dates.read(values.get("date", "")),
        rules=_name(values, "rules"),
        scenario=_name(values, "scenario"),
        simulated=cells.keyword(values.get("origin", "")) == "simulated",
        place=place,
    )


def _name(values: Values, name: str) -> str | None:
    return None if cells.is_nobody(values.get(name, "")) else cells.clean_name(values[name])


def _entrant(values: Values, seat: int) -> Entrant:
    rating = cells.whole_number(values.get(column(seat, "rating"), ""), "rating")
    gang, club = _name(values, column(seat, "gang")), _name(values, column(seat, "club"))
    return Entrant(cells.clean_name(values[SEATS[seat]]), gang, club, rating)


def _check_bye(values: Values, seats: list[int]) -> None:
    words = [cells.keyword(values.get(name, "")) for name in ("player", "opponent", "result", "winner")]
    says_bye = _MEANING.get(words[2]) == "bye" or any(word.strip("()*-[] ") == "bye" for word in words)
    no_result_column = "result" not in values and cells.is_blank(values.get("opponent_score", ""))
    if not seats or not (says_bye or (no_result_column and seats == [0])):
        missing = "opponent" if seats == [0] else "player"
        raise BadInput(f'the {missing} is missing. For a bye, write "bye" as the result.')


def _round(cell: str) -> int:
    number = cells.whole_number(_ROUND_WORD.sub("", cells.keyword(cell)), "round")
    if cell and (number is None or number > LAST_ROUND):
        raise BadInput(f'the round "{cell}" is not a number up to {LAST_ROUND:,}')
    return NO_ROUND if number is None else number


def _result(values: Values, seats: list[int], entrants: tuple[Entrant, ...]) -> Result | None:
    names = [fold(entrant.name) for entrant in entrants]
    scores = [cells.number(values.get(column(seat, "score"), ""), "score") for seat in seats]
    kills = [cells.whole_number(values.get(column(seat, "casualties"), ""), "casualties") for seat in seats]
    if None in scores and any(score is not None for score in scores):
        raise BadInput("only one side has a score. Give both, or neither.")
    given = tuple(score for score in scores if score is not None)
    verdict = _winners_and_ending(values, names, given)
    if verdict is None:
        return None
    first = fold(values.get("first_priority", ""))
    first_seat = names.index(first) if first in names else {"player": 0, "opponent": 1}.get(first)
    casualties = tuple(count or 0 for count in kills) if any(count is not None for count in kills) else ()
    return Result(*verdict, given, casualties, first_seat)


def _winners_and_ending(
    values: Values, names: list[str], scores: tuple[float, ...]
) -> tuple[tuple[int, ...], Ending] | None:
    written, winner = values.get("result", ""), values.get("winner", "")
    word = _meaning(written, names)
    named = _named_winners(winner if not cells.is_blank(winner) else written if word is None else "", names)
    if word is None and named is None:
        word = _meaning(winner, names)
    if word == "bye":
        raise BadInput("the result is a bye, but the row names an opponent")
    if word in ("void", "unfinished"):
        return (), "void" if word == "void" else "unfinished"
    if named is not None:
        if word and word != ("loss" if 0 not in named else "win" if len(named) == 1 else "shared win"):
            raise BadInput(f'the result "{written}" and the winner "{winner}" contradict each other')
        return named, "finished"
    if word:
        return _winners_by_word(word, len(names)), "finished"
    return (winning_seats(scores), "finished") if scores else None


def _meaning(cell: str, names: list[str]) -> str | None:
    word = cells.keyword(cell)
    if word in _MEANING:
        return _MEANING[word]
    if not cells.is_blank(cell) and _named_winners(cell, names) is None:
        raise BadInput(
            f'the result "{cell[:40]}" is neither a player of this game nor one of: {", ".join(_WORDS)}.'
            + did_you_mean(word, _WORDS)
        )
    return None


def _named_winners(cell: str, names: list[str]) -> tuple[int, ...] | None:
    """Finds the seats that a cell names. Tries every group of players, since a name may contain ` + `."""
    written = [sorted(form.split(SHARED_BY)) for form in (fold(cell), fold(cell).removesuffix(" wins"))]
    for count in range(1, len(names) + 1):
        for seats in combinations(range(len(names)), count):
            if sorted(part for seat in seats for part in names[seat].split(SHARED_BY)) in written:
                return seats
    return None


def _winners_by_word(word: str, seats: int) -> tuple[int, ...]:
    if seats > 2 and word in ("loss", "shared win"):
        raise BadInput('with three or more gangs, name who won in a "winner" column')
    return {"win": (0,), "loss": (1,), "draw": (), "shared win": (0, 1)}[word]
