"""Exact odds of an action, by running the rules on every face of every die."""
