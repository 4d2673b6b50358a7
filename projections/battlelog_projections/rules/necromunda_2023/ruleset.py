"""The 2023 ruleset, derived from that of 2022."""

from battlelog_projections.kernel import declared_in
from ..necromunda.scenarios import EDITION_2023
from . import casualties, close_combat, post_battle, psykers, shooting, skills, traits, turns, wargear
from .declarations import RULES_2022

_CHANGES = declared_in(
    turns, shooting, close_combat, casualties, traits, skills, wargear, psykers, post_battle
)
# Raising the 2022 version must rebuild these games too.
RULESET = RULES_2022.derive(
    "necromunda-2023", "Necromunda 2023", f"{RULES_2022.version}.1", [*_CHANGES, EDITION_2023]
)
