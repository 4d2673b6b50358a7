"""Necromunda's scenarios, from the outside reference: a TOML file for each, in a folder for each text."""

from importlib.resources import files

from battlelog_projections.kernel.scenarios.library import scenarios_in

declare = scenarios_in(files(__package__) / "2018")
EDITION_2023 = scenarios_in(files(__package__) / "2023")
"""Those that the 2023 rulebook rewrote."""
