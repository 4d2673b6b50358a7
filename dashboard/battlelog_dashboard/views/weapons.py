"""Which weapons win."""

from battlelog_dashboard.figures import kit
from battlelog_dashboard.figures.scope import begin

kit.show(begin("Weapons"), "weapon", "weapon")
