"""What is read from the fixtures. Fields are picked by name, so that a later release may add others."""

import msgspec

import battlelog


def of_game(game, data=None):
    """The state half-way, at the end, and as played before any ruling."""
    end = battlelog.replay(game, data=data)
    return {
        "half-way": _state(battlelog.replay(game, at=end.seq // 2, data=data)),
        "end": _state(end),
        "as played": _state(battlelog.replay(game, as_played=True, data=data)),
    }


def _state(state):
    pieces = {"game": _fields(state, "seq", "origin", "round", "winner")}
    for name, model in state.models.items():
        pieces[f"model {name}"] = _fields(model, "status", "wounds", "conditions", "counters", "position")
    for kind, groups in (("unit", state.units), ("side", state.sides)):
        for name, group in groups.items():
            pieces[f"{kind} {name}"] = _fields(group, "conditions", "counters")
    return pieces


def of_tournament(name, data=None):
    now = battlelog.tournament(name, data=data).state()
    tables = {
        f"round {table.round}, table {table.number}": [
            [player.name for player in table.players],
            table.result and _fields(table.result, "winners", "ending", "scores", "casualties"),
        ]
        for number in range(now.round + 1)
        for table in now.tables(number)
    }
    return {"tables": tables, "standings": of_standings(battlelog.standings(name, data=data))}


def of_standings(standings):
    return {row.player: _fields(row, "rank", "points", "margin", "sos") for row in standings}


def _fields(value, *names):
    return msgspec.json.decode(msgspec.json.encode([getattr(value, name) for name in names]))
