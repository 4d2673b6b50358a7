"""The special rules of each gang and its fighter types."""
