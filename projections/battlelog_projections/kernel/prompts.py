"""What a ruleset may declare to help the recorder put its questions."""

from battlelog_projections.kernel.declarations import Section

WORDING = Section[str, str]("wording")
"""A question in plain words, by its topic, or an answer, by "topic: option".

A yes or no that only the table can see is presumed to be yes, and not asked, if its no is worded.
"""
USUAL_FACES = Section[str, tuple[int, ...]]("usual faces")
"""For a roll that players seldom note, the faces that an unnoted die is taken to show."""
