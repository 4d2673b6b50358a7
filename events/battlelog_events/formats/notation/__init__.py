"""Parses and writes battle files (`.battle`), without applying any rule. See docs/reference/notation.md."""
