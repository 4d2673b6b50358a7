"""What a battle leaves behind for a campaign."""

import os
from typing import TYPE_CHECKING

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import open_game
from battlelog_projections.games import audit_game
from battlelog_schemas.errors import BadInput

if TYPE_CHECKING:
    from battlelog_projections.rules.necromunda.post_battle import SheetLine


def sheet(game: str | os.PathLike[str], *, data: DataFolder = None) -> "list[SheetLine]":
    """A Necromunda game's post-battle sheet: each fighter's XP and Lasting Injury."""
    from battlelog_projections.rules.necromunda import post_battle

    found = open_game(os.fspath(game), data_folder(data))
    if found.opened.rules != "necromunda":
        raise BadInput(
            f"only Necromunda has a post-battle sheet, and this is {found.opened.rules}.", found.source
        )
    return post_battle.sheet(audit_game(found))
