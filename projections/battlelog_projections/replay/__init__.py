"""Rebuilds a game's state from its events. It uses no rules, so a change of rules never alters a replay."""
