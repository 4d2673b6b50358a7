"""The 2022 bots, playing by the 2023 rules."""

from ..necromunda.bots import NecromundaBots
from .ruleset import RULESET

BOTS = NecromundaBots(RULESET)
