"""Whole games played by seeded bots, under the same rules that the auditor uses."""
