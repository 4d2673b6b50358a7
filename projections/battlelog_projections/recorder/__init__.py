"""Recording a game as it is played. What to ask next is a pure function of the log."""
