"""Inquisitor (2001), as far as its summary sheets go. See docs/inquisitor.md."""
