"""Readers and writers of tournament results files and event packs."""
