"""Reads a results file. Each row is a game, and its result is stated from the side of its `player`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from battlelog_events.formats import spreadsheets
from battlelog_events.formats.csv_export import unescape_formula
from battlelog_events.formats.dates import DateColumn, DateOrder
from battlelog_events.formats.decoding import encoding_notices
from battlelog_events.formats.results import cells, stages
from battlelog_events.formats.results.headings import SEATS, SPELLINGS, column
from battlelog_events.formats.results.rows import Entrant, ResultRow, winning_seats
from battlelog_events.formats.text import fold, is_blank, keyword
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.tournament import LAST_ROUND, NO_ROUND, Ending, Result

SHARED_BY = " + "
MAX_ROWS = 100_000
_WORDS = {
    "win": ("w", "won", "wins", "winner", "victory", "1-0"),
    "loss": ("l", "lost", "lose", "loses", "loser", "defeat", "0-1"),
    "draw": ("d", "drew", "drawn", "tie", "tied", "t", "1⁄2-1⁄2", "0.5-0.5"),
    "bye": ("b",),
    "void": ("voided", "cancelled", "canceled", "annulled"),
    "unfinished": ("abandoned", "incomplete", "dnf", "not finished"),
    "shared win": ("shared", "joint win"),
    "double loss": ("both lose", "both lost", "double forfeit", "double defeat", "dl", "l/l", "l-l"),
    "win by forfeit": ("forfeit win", "walkover", "w/o", "win by default"),
    "loss by forfeit": ("forfeit", "forfeits", "forfeited", "forfeit loss", "no show", "no-show", "ff"),
}
_MEANING = {word: meaning for meaning, words in _WORDS.items() for word in (meaning, *words)}
_MEANING |= {
    f"{word} {how}": f"{meaning} by forfeit"
    for meaning in ("win", "loss")
    for word in (meaning, *_WORDS[meaning])
    for how in ("by forfeit", "(forfeit)", "(ff)")
}
_NO_WINNER: dict[str, Ending] = {"void": "void", "unfinished": "unfinished", "double loss": "double loss"}
_CUT = re.compile(r"\b(?:cut|top|elim|knock|play[ -]?off)|final")
_ROUND_WORD = re.compile(r"^(swiss )?(round|rnd|rd|r|game|g|week|wk)[ .#]*(?=\d)")
_SCORE_LINE = re.compile(r"(\d+(?:[.,]5)?) ?[-:] ?(\d+(?:[.,]5)?)")
_COPY_OF = re.compile(r"copy of (.+)|(.+?)(?: \(\d+\)|[ _-]+copy)")
_NOT_DECIDED = re.compile(r"tb[acd]|to be (decided|confirmed|announced)|\?+")
_NOT_A_GAME = re.compile(r"(grand |sub)?totals?:?|sum|average")

Values = dict[str, str]


def read_results(
    data: bytes, source: str, order: DateOrder | None = None
) -> tuple[list[ResultRow], list[str]]:
    """Returns the games, and notices about the rows and columns that were left out."""
    found = spreadsheets.read_rows(data, source, MAX_ROWS)
    tables = [table for sheet in found if (table := _find_table(sheet))]
    if not tables:
        raise _no_header(found, source)
    games: list[ResultRow] = []
    notices = encoding_notices(data, source)
    tables = _without_copies(tables, source, notices)
    for table in tables:
        _check_header(table, source)
        _check_widths(table, source, notices)
        used, headings = table.columns.values(), enumerate(table.header.cells)
        if unused := [f'"{cell[:40]}"' for at, cell in headings if cell and at not in used]:
            notices.append(f"These columns were not understood, and were left out: {', '.join(unused[:20])}.")
        games += _games(_game_rows(table, notices, several_sheets=len(tables) > 1), source, order)
    if not games:
        raise BadInput("has a header but no results", source)
    return games, notices


def _find_table(sheet: spreadsheets.Sheet) -> spreadsheets.HeadedSheet | None:
    by_side = spreadsheets.find_header(sheet, SPELLINGS, ("player", "opponent"))
    return by_side or spreadsheets.find_header(sheet, SPELLINGS, ("winner", "loser"))


def _without_copies(
    tables: list[spreadsheets.HeadedSheet], source: str, notices: list[str]
) -> list[spreadsheets.HeadedSheet]:
    """Leaves out hidden sheets, unless all are hidden, and copies of a sheet."""
    shown = [table for table in tables if not table.sheet.hidden] or tables
    names = {fold(table.sheet.name) for table in shown}
    notices += [
        f'The hidden sheet "{t.sheet.name}" was left out.'
        for t in tables
        if t.sheet.hidden and shown != tables
    ]
    kept: dict[object, spreadsheets.HeadedSheet] = {}
    for table in sorted(shown, key=lambda table: bool(_COPY_OF.fullmatch(fold(table.sheet.name)))):
        name, rows = table.sheet.name, tuple(row.cells for row in table.rows)
        copied = _COPY_OF.fullmatch(fold(name))
        named_as_copy = copied and (copied[1] or copied[2]) in names
        # Two short weeks can have the same results by chance.
        if rows in kept and (named_as_copy or len(rows) > 2):
            notices.append(f'The sheet "{name}" repeats "{kept[rows].sheet.name}", so it was left out.')
        elif named_as_copy:
            cause = f'the sheet "{name}" is named as a copy of another, but differs from it.'
            raise BadInput(f"{cause} Delete one of them, or give it a name of its own.", source)
        else:
            kept[name if rows in kept else rows] = table
    return list(kept.values())


def _check_widths(table: spreadsheets.HeadedSheet, source: str, notices: list[str]) -> None:
    """Refuses a row that is wider than the header: one stray separator shifts every cell after it."""
    width = table.sheet.widths[table.header.number]
    beyond = [row for row in table.rows if len(row.cells) > len(table.header.cells)]
    for row in beyond:
        if len(row.cells) > width:
            cause = f"this row has {len(row.cells)} cells, but the header has {width}."
            advice = "Put quotation marks round a name or a score that holds a comma, or add a heading."
            raise BadInput(f"{cause} {advice}", source, table.sheet.place(row))
    if beyond:
        notices.append(f"Cells with no heading were left out, as at {table.sheet.place(beyond[0])}.")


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
    return _without_unpaired(rows, notices)


def _without_unpaired(rows: dict[str, Values], notices: list[str]) -> dict[str, Values]:
    """Leaves out players who wait for an opponent. The one player left over in a round has a bye."""

    def round_of(values: Values) -> tuple[str | None, ...]:
        return values.get("event"), values.get("date"), values.get("round")

    def waits(values: Values) -> bool:
        if any(values.get(name, "").strip("-") for name in ("result", "winner", "score", "opponent_score")):
            return False
        return undecided(values) or not (values["opponent"].strip("-") or _says_bye(values))

    def undecided(values: Values) -> bool:
        return any(_NOT_DECIDED.fullmatch(keyword(values[name])) for name in ("player", "opponent"))

    waiting = Counter(round_of(values) for values in rows.values() if waits(values))
    paired = {round_of(values) for values in rows.values() if not cells.is_nobody(values["opponent"])}
    kept = {}
    for place, values in rows.items():
        left_over = waiting[round_of(values)] == 1 and round_of(values) in paired
        if waits(values) and (undecided(values) or not left_over):
            notices.append(f'"{values["player"][:40]}" is not paired yet at {place}, so it was left out.')
            continue
        if waits(values):
            notices.append(f'"{values["player"][:40]}" has no opponent at {place}, which was read as a bye.')
        kept[place] = values
    return kept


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


def _games(rows: dict[str, Values], source: str, order: DateOrder | None) -> Iterator[ResultRow]:
    dates = DateColumn((values.get("date", "") for values in rows.values()), order)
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
    # A winner may be given by the heading of their column: "Defender", "Player 2".
    seats = {fold(table.header.cells[at]): name for name, at in table.columns.items() if name in SEATS}
    playing = {fold(values[name]) for name in seats.values()}
    for name in ("winner", "result"):
        written = fold(values.get(name, ""))
        if written not in playing and (seat := seats.get(written.removesuffix(" wins"))):
            values[name] = values[seat]
    scored = _SCORE_LINE.fullmatch(keyword(values.get("result", "")))
    if scored and "score" not in values and "opponent_score" not in values:
        values |= {"score": scored[1], "opponent_score": scored[2], "result": ""}
    return values


def _from_sheet_name(name: str) -> Values:
    """Takes a sheet's name as the round or the event of its games."""
    is_round = _ROUND_WORD.match(keyword(name)) or stages.stage_of_round(name)
    return {"round": name} if is_round else {"event": name}


def _is_a_game(row: spreadsheets.Row, values: Values) -> bool:
    """Whether a row is a game, and not a heading between rounds, a total or a row of units."""
    if _MEANING.get(keyword(values.get("result", ""))):
        return True
    if row.is_units:
        return False
    if not values["opponent"] and any(_NOT_A_GAME.fullmatch(keyword(cell)) for cell in row.cells):
        return False
    return sum(map(bool, row.cells)) > 1 and bool(values["player"] or values["opponent"])


def _game(values: Values, dates: DateColumn, place: str) -> ResultRow:
    seats = [seat for seat, name in enumerate(SEATS) if not cells.is_nobody(values.get(name, ""))]
    entrants = tuple(_entrant(values, seat) for seat in seats)
    if len({fold(entrant.name) for entrant in entrants}) < len(entrants):
        raise BadInput(f'"{entrants[0].name}" is on both sides of this game')
    named_round = stages.stage_of_round(values.get("round", ""))
    stage = named_round or stages.stage_named(values.get("stage", ""))
    return ResultRow(
        entrants,
        _result(values, seats, entrants) if len(entrants) > 1 else _bye(values, seats),
        NO_ROUND if named_round else _round(values.get("round", "")),
        cut=bool(stage or _CUT.search(keyword(values.get("stage", "")))),
        stage=stage,
        event=_name(values, "event"),
        date=dates.read(values.get("date", "")),
        rules=_name(values, "rules"),
        scenario=_name(values, "scenario"),
        simulated=keyword(values.get("origin", "")) == "simulated",
        place=place,
    )


def _name(values: Values, name: str) -> str | None:
    return None if cells.is_nobody(values.get(name, "")) else cells.clean_name(values[name])


def _entrant(values: Values, seat: int) -> Entrant:
    rating = cells.whole_number(values.get(column(seat, "rating"), ""), "rating")
    gang, club = _name(values, column(seat, "gang")), _name(values, column(seat, "club"))
    return Entrant(cells.clean_name(values[SEATS[seat]]), gang, club, rating)


def _says_bye(values: Values) -> bool:
    words = [keyword(values.get(name, "")) for name in ("player", "opponent", "result", "winner")]
    return _MEANING.get(words[2]) == "bye" or any(word.strip("()*-[] ") == "bye" for word in words)


def _bye(values: Values, seats: list[int]) -> Result | None:
    """Checks that a row with one player is a bye, and returns its score if it has one."""
    no_result_column = "result" not in values and is_blank(values.get("opponent_score", ""))
    if not seats or not (_says_bye(values) or (no_result_column and seats == [0])):
        missing = "opponent" if seats == [0] else "player"
        raise BadInput(f'the {missing} is missing. For a bye, write "bye" as the result.')
    score = cells.number(values.get(column(seats[0], "score"), ""), "score")
    return None if score is None else Result(scores=(score,))


def _round(cell: str) -> int:
    number = cells.whole_number(_ROUND_WORD.sub("", keyword(cell)), "round")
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
    named = _named_winners(winner if not is_blank(winner) else written if word is None else "", names)
    if word is None and named is None:
        word = _meaning(winner, names)
    if word == "bye":
        raise BadInput("the result is a bye, but the row names an opponent")
    if word in _NO_WINNER:
        return (), _NO_WINNER[word]
    ending: Ending = "finished"
    if word and word.endswith(" by forfeit"):
        # A bare "forfeit" beside a named winner says only how the game ended.
        bare = named is not None and keyword(written) in ("forfeit", "ff", "walkover", "w/o")
        word, ending = None if bare else word.removesuffix(" by forfeit"), "forfeit"
    if named is not None:
        if word and word != ("loss" if 0 not in named else "win" if len(named) == 1 else "shared win"):
            raise BadInput(f'the result "{written}" and the winner "{winner}" contradict each other')
        return named, ending
    if word:
        return _winners_by_word(word, len(names)), ending
    return (winning_seats(scores), "finished") if scores else None


def _meaning(cell: str, names: list[str]) -> str | None:
    word = keyword(cell)
    if word in _MEANING:
        return _MEANING[word]
    if not is_blank(cell) and _named_winners(cell, names) is None:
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
