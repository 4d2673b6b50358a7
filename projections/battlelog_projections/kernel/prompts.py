"""What a ruleset may declare to help the recorder put its questions."""

from battlelog_projections.kernel.declarations import Section

WORDING = Section[str, str]("wording")
"""A question in plain words, by its topic, or an answer, by "topic: option"."""
USUAL_FACES = Section[str, tuple[int, ...]]("usual faces")
"""For a roll that players seldom note, the faces that an unnoted die is taken to show."""
