"""Receipts, commitments and app dice, which prove that a log is honest, and access tokens."""
