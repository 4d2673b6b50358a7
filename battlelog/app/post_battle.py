"""Makes a game's post-battle sheet."""

import os

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import open_game
from battlelog_projections.disputes.as_ruled import as_ruled
from battlelog_projections.disputes.review import Review
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.scenario_rewards import add_to_sheet, rewards
from battlelog_schemas.errors import BadInput


def sheet(game: str | os.PathLike[str], *, data: DataFolder = None) -> list[SheetLine]:
    """Lists each fighter's XP and Lasting Injury after a game, as ruled, with the scenario's sure XP."""
    review = Review(open_game(os.fspath(game), data_folder(data)))
    try:
        lines = review.ruleset.post_battle_sheet(as_ruled(review))
    except BadInput as error:
        raise error.at(review.game.source) from error
    add_to_sheet(lines, rewards(review))
    return lines
