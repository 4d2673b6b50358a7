"""Readers and writers of users' files. Readers only parse."""
