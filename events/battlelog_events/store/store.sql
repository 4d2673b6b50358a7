CREATE TABLE IF NOT EXISTS streams (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    label TEXT,
    -- The stream that this one is a diverging copy of. Only the original is counted.
    diverges_from TEXT,
    events INTEGER NOT NULL,
    head BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS streams_by_label ON streams (label COLLATE NOCASE);
CREATE INDEX IF NOT EXISTS streams_by_original ON streams (diverges_from) WHERE diverges_from IS NOT NULL;

-- A row holds a run of events that were appended together: the number of the first, their bodies joined
-- by line feeds, and their hashes end to end.
CREATE TABLE IF NOT EXISTS events (
    stream INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    hash BLOB NOT NULL,
    PRIMARY KEY (stream, seq)
);
CREATE INDEX IF NOT EXISTS events_disputed ON events (stream) WHERE instr(body, CAST('"disputed"' AS BLOB));
CREATE INDEX IF NOT EXISTS events_simulated ON events (stream) WHERE seq = 1 AND 'simulated' =
    CASE WHEN json_valid(CAST(body AS TEXT)) THEN json_extract(CAST(body AS TEXT), '$.event.origin') END;

CREATE TABLE IF NOT EXISTS appends (
    stream INTEGER NOT NULL,
    idempotency_key TEXT NOT NULL,
    last_seq INTEGER NOT NULL,
    PRIMARY KEY (stream, idempotency_key)
) WITHOUT ROWID;

CREATE TRIGGER IF NOT EXISTS events_are_never_changed BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'stored events are never changed'); END;

CREATE TRIGGER IF NOT EXISTS events_are_never_deleted BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'stored events are never deleted'); END;

-- INSERT OR REPLACE deletes without firing the trigger above.
CREATE TRIGGER IF NOT EXISTS events_are_never_replaced BEFORE INSERT ON events
WHEN EXISTS (SELECT 1 FROM events WHERE stream = NEW.stream AND seq = NEW.seq)
    OR EXISTS (SELECT 1 FROM events WHERE rowid = NEW.rowid)
BEGIN SELECT RAISE(ABORT, 'stored events are never replaced'); END;

CREATE TRIGGER IF NOT EXISTS streams_are_never_refiled
BEFORE UPDATE OF key, id, kind, label, diverges_from ON streams
BEGIN SELECT RAISE(ABORT, 'stored streams are never refiled'); END;

CREATE TRIGGER IF NOT EXISTS streams_are_never_deleted BEFORE DELETE ON streams
BEGIN SELECT RAISE(ABORT, 'stored streams are never deleted'); END;
