"""Scenarios as data: how they are read, measured, judged and scored. See docs/reference/scenarios.md."""
