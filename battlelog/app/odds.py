"""Works out the exact odds of an attack, in a game or between two described fighters."""

import os
from collections.abc import Sequence

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import open_game
from battlelog_events.formats.files import read_club_file
from battlelog_projections.odds import summary
from battlelog_projections.odds.duel import Duel
from battlelog_projections.odds.summary import Chances
from battlelog_projections.rulesets import DEFAULT_RULES, ruleset_named
from battlelog_schemas.errors import BadInput


def odds(
    action: str | None = None,
    *,
    game: str | os.PathLike[str] | None = None,
    at: int | None = None,
    attacker: str | None = None,
    target: str | None = None,
    weapons: Sequence[str] = (),
    inches: float | None = None,
    facts: Sequence[str] = (),
    aimed: bool = False,
    charging: bool = False,
    rules: str = DEFAULT_RULES,
    data: DataFolder = None,
) -> Chances:
    """The exact probabilities of an attack's outcomes.

    Give either an `action` in the notation and the `game` that it would be taken in, or a Necromunda
    `attacker` and `target` such as "Gang Sister, BS 3+: flak armour; skills: Evade". These two are of the
    edition in `rules`; a game has its own.
    """
    folder = data_folder(data)
    if action and game and not (attacker or target):
        return summary.in_game(open_game(os.fspath(game), folder), action, at)
    if attacker and target and not (action or game):
        duel = Duel(attacker, target, tuple(weapons), inches, tuple(facts), aimed, charging)
        return ruleset_named(rules).with_club(read_club_file(folder)).duel_odds(duel)
    raise BadInput("give either an attacker and a target, or an action and a game. See odds --help.")
