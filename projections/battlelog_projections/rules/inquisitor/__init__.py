"""Inquisitor (2001), as far as its summary sheets go. See docs/reference/inquisitor.md."""
