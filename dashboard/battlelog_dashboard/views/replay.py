"""One game, step by step."""

from battlelog_dashboard import ui

ui.heading("Replay")
