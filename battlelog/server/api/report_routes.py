"""The API route for what a game leaves behind: the post-battle sheet and the battle report."""

from msgspec import Struct

from battlelog.app import campaigns, game_index
from battlelog.reports.battle_report import BattleReport, battle_report
from battlelog.server.api.endpoint import Call, Nothing


class Reported(Struct, frozen=True):
    """`text` and `html` are the `report`, to post and to keep. `campaign` is the id of the game's, if any."""

    report: BattleReport
    text: str
    html: str
    campaign: str | None


def read_report(call: Call[Nothing]) -> Reported:
    """A battle report, with each fighter's XP and Lasting Injury."""
    call.recorder.version(call.game)  # Only an id names a game here, never a label.
    report = battle_report(game_index.review_of(call.config.folder, call.game))
    return Reported(
        report, report.text(), report.html(), campaigns.campaign_of(call.config.folder, call.game)
    )
