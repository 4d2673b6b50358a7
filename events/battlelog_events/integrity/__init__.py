"""Proof and access: receipts, commitments, app dice and tokens."""
