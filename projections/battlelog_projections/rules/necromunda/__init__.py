"""The rules of Necromunda."""
