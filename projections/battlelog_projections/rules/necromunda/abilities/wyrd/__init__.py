"""Psykers and their powers (pp. 98-103, 319-320, 407 and 454)."""
