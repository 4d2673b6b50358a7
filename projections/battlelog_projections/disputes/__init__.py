"""Reviewing a game, disputing and ruling on its steps, and comparing two logs of it."""
