"""The columns of a results file, and the other names that people give them."""

from battlelog_schemas.tournament import SEATS_AT_A_TABLE

_DETAILS = {
    "gang": ("gang", "faction", "house", "army", "force", "gang type", "warband"),
    "score": ("score", "vp", "vps", "victory points", "points", "pts"),
    "casualties": ("casualties", "kills", "casualties inflicted"),
    "club": ("club", "team"),
    "rating": ("rating", "gang rating"),
}
_PLAYER = ("player", "player 1", "player a", "player one", "p1", "home", "home player", "name", "attacker")
_OPPONENT: tuple[str, ...] = ("opponent", "opponent's", "opp", "player 2", "player b", "player two", "p2")
_OPPONENT += ("away", "away player", "defender")
_SUFFIXES = (("1", "a", "for"), ("2", "b", "against"))

SEATS = ("player", "opponent", *(f"opponent_{seat}" for seat in range(2, SEATS_AT_A_TABLE)))


def column(seat: int, detail: str) -> str:
    return f"{SEATS[seat]}_{detail}" if seat else detail


def _seat_spellings(seat: int) -> dict[str, list[str]]:
    names = (_PLAYER, _OPPONENT)[seat] if seat < 2 else (SEATS[seat], f"player {seat + 1}", f"p{seat + 1}")
    suffixes = _SUFFIXES[seat] if seat < 2 else (str(seat + 1),)
    spellings = {SEATS[seat]: [*names, *(f"{name} name" for name in names)]}
    for detail, words in _DETAILS.items():
        spellings[column(seat, detail)] = [
            *(words if seat == 0 else ()),
            *(form for word in words for name in names for form in (f"{name} {word}", f"{word} {name}")),
            *(f"{word} {suffix}" for word in words for suffix in suffixes),
        ]
    return spellings


SPELLINGS = {name: forms for seat in range(len(SEATS)) for name, forms in _seat_spellings(seat).items()}
SPELLINGS["opponent"] += ["vs", "versus", "against"]
SPELLINGS |= {
    "result": [
        *("outcome", "w/l/d", "w/d/l", "w/l", "win/loss", "win/loss/draw", "win/draw/loss", "res"),
        *("player result", "player 1 result", "p1 result", "game result", "match result", "results"),
    ],
    "winner": ["winners", "won by", "victor"],
    "loser": [],
    "round": ["rnd", "rd", "round no", "round number", "round num", "swiss round"],
    "stage": ["phase", "round type"],
    "event": ["tournament", "event name", "tournament name", "competition", "league", "campaign"],
    "date": ["played", "date played", "played on", "game date", "event date", "day"],
    "rules": ["ruleset", "system", "game system"],
    "scenario": ["mission"],
    "first_priority": ["priority", "first turn", "went first", "first player"],
    "origin": [],
}
