"""Readers and writers of users' files. A reader parses, and applies no game rule."""
