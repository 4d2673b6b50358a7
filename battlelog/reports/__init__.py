"""Sentences, tables and printable HTML, made from what the use cases return."""
