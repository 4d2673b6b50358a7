"""What is read from the fixtures. Fields are picked by name, so that a later release may add others."""

import msgspec

import battlelog


def of_game(game):
    """The state half-way, at the end, and as played before any ruling."""
    end = battlelog.replay(game)
    return {
        "half-way": _state(battlelog.replay(game, at=end.seq // 2)),
        "end": _state(end),
        "as played": _state(battlelog.replay(game, as_played=True)),
    }


def _state(state):
    pieces = {"game": _fields(state, "seq", "origin", "round", "winner")}
    for name, model in state.models.items():
        pieces[f"model {name}"] = _fields(model, "status", "wounds", "conditions", "counters", "position")
    for kind, groups in (("unit", state.units), ("side", state.sides)):
        for name, group in groups.items():
            pieces[f"{kind} {name}"] = _fields(group, "conditions", "counters")
    return pieces


def of_tournament(name):
    now = battlelog.tournament(name).state()
    tables = {
        f"round {table.round}, table {table.number}": [
            [player.name for player in table.players],
            table.result and _fields(table.result, "winners", "ending", "scores", "casualties"),
        ]
        for number in range(now.round + 1)
        for table in now.tables(number)
    }
    standings = {
        row.player: _fields(row, "rank", "points", "margin", "sos") for row in battlelog.standings(name)
    }
    return {"tables": tables, "standings": standings}


def _fields(value, *names):
    return msgspec.json.decode(msgspec.json.encode([getattr(value, name) for name in names]))
