"""Necromunda, 2026 edition. It shares no rules with the earlier ones.

See docs/reference/necromunda-2026.md.
"""
