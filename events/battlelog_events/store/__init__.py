"""The append-only store: SQLite, the hash chain, segments and the repository that writes to them."""
