"""The battle notation (`.battle`). It parses and prints; outcomes are derived elsewhere. See
docs/notation.md."""
