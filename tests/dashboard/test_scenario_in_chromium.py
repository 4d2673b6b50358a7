"""A scenario on a player's phone: its objective, an action of its own, and the result that it proposes."""

from msgspec.structs import replace

import battlelog
from battlelog.app import lobbies
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import Grant
from battlelog_projections.recorder import lobby
from tests.phone import HEIGHT, WIDTH, Phone
from tests.recorded_table import HEADER


def test_defiling_the_relic_wins_a_sneak_attack(start_server, visit, tmp_path):
    server = start_server(tmp_path, shared=True)
    opened = lobby.parse_header(f"scenario: sneak attack\n{HEADER}", None).opened
    game = lobbies.new_id()
    lobbies.start_game(server.folder, replace(opened, id=game))
    ash = Phone(visit(server.link_for(Grant("side", game, "Ash"), table_link(game)), WIDTH, HEIGHT))

    ash.tap("More")
    ash.sees("The attacker must defile the relic")
    ash.tap("Ash: Is the attacker", "Start round 1", "@Vex")
    ash.tap("Defiles relic", "Record it")
    ash.sees("defiles relic")
    ash.tap("More")
    ash.sees("Ash: attacker · Vex defiles relic")
    assert ash.fits()
    ash.tap("Enter the result", "Record: Ash wins")
    ash.sees("Result: Ash wins")
    report = battlelog.audit(game, data=server.folder)
    assert not (report.violations or report.queries or ash.errors)
