"""Editing a store behind battlelog's back."""

import sqlite3
from contextlib import closing

from battlelog_events.store.sqlite import FILE_NAME


def run_unguarded(folder, statement, *values):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        for (trigger,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        return db.execute(statement, values).fetchall()


def edit_event(folder, stream, seq):
    """Put a space after one event's body, and leave its hash."""
    ((row, first, run),) = run_unguarded(
        folder,
        "SELECT events.rowid, seq, body FROM events JOIN streams ON stream = key "
        "WHERE id = ? AND seq <= ? ORDER BY seq DESC LIMIT 1",
        stream,
        seq,
    )
    bodies = run.split(b"\n")
    bodies[seq - first] += b" "
    run_unguarded(folder, "UPDATE events SET body = ? WHERE rowid = ?", b"\n".join(bodies), row)
