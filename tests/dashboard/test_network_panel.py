"""The organiser sees and changes the address in the codes."""

from battlelog.app import lobbies
from battlelog_dashboard import network
from battlelog_dashboard.network import Interface, Network
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR
from tests.dashboard.headless import text
from tests.recorded_table import HEADER
from tests.tampering import run_unguarded


def test_the_panel_warns_follows_the_wifi_counts_phones_and_takes_a_choice(open_view, data, monkeypatch):
    page, hall, running = open_view("organise", ORGANISER), Network("0.0.0.0", 8501), []
    monkeypatch.setattr(network, "_running", lambda: running)
    monkeypatch.setattr(ServerConfig, "served", ServerConfig(data, "", True, hall))
    assert "unlikely to reach" in page.run().warning[0].value

    running += [Interface("192.0.2.7", "eth0"), Interface("192.0.2.1", "wlan0")]
    assert "Codes carry http://192.0.2.1:8501. No phone has got through" in text(page.run().caption)
    assert not page.warning

    hall.note_arrival("192.0.2.50", "192.0.2.7")
    next(box for box in page.selectbox if box.label == "Address").set_value("192.0.2.7").run()
    assert "Codes carry http://192.0.2.7:8501. 1 device got through" in text(page.caption)
    assert ServerConfig.served.join_link("t").startswith("http://192.0.2.7:8501/")


def test_a_spectator_is_not_shown_where_the_data_folder_is(open_view, data):
    lobbies.open_from_header(data, HEADER, "")
    run_unguarded(data, "DROP TABLE streams")
    (error,) = open_view("games", SPECTATOR).error
    shown = error.value.replace("\\", "")
    assert "cannot be used" in shown
    assert str(data) not in shown
