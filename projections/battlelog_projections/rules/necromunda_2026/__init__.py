"""Necromunda, 2026 edition. It shares no rules with the earlier ones. See docs/necromunda-2026.md."""
