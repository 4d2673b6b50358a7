"""Checks each step of a log against the rules, and reports what it finds."""
