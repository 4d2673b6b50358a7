"""Necromunda's scenarios, from the outside reference: a TOML file for each, in a folder for each text."""

from pathlib import Path

from battlelog_projections.kernel.scenarios.library import scenarios_in

declare = scenarios_in(Path(__file__).parent / "2018")
EDITION_2023 = scenarios_in(Path(__file__).parent / "2023")
"""Those that the 2023 rulebook rewrote."""
