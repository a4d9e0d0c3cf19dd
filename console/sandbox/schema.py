"""The tables.

SQLite leaves stale copies of a row behind when it rebalances a tree, even with `secure_delete`. So everything
that may have to vanish lives in `texts`, which has no index and is only appended to or overwritten in place
with as many zeros. Its rows never move. The other tables know a path only by its hash.
"""

SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, path BLOB, digest BLOB, content BLOB);

CREATE TABLE IF NOT EXISTS stores (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, text INTEGER NOT NULL,
    created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, archived_at INTEGER,
    memory_count INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS stores_by_time ON stores (created_at, id);

CREATE TABLE IF NOT EXISTS memories (
    store INTEGER, id TEXT, path_key BLOB NOT NULL, head TEXT NOT NULL, text INTEGER NOT NULL,
    created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, PRIMARY KEY (store, id)
) WITHOUT ROWID;
CREATE UNIQUE INDEX IF NOT EXISTS memories_by_path ON memories (store, path_key);

CREATE TABLE IF NOT EXISTS folders (
    store INTEGER, path_key BLOB, memory_id TEXT, PRIMARY KEY (store, path_key, memory_id)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS versions (
    id TEXT NOT NULL, store INTEGER NOT NULL, memory_id TEXT NOT NULL, operation TEXT NOT NULL, text INTEGER,
    created_at INTEGER NOT NULL, created_by TEXT, listed_at INTEGER NOT NULL,
    redacted_at INTEGER, redacted_by TEXT
);
CREATE UNIQUE INDEX IF NOT EXISTS versions_by_id ON versions (id);
CREATE INDEX IF NOT EXISTS versions_by_time ON versions (store, created_at, id);
CREATE INDEX IF NOT EXISTS versions_by_memory ON versions (store, memory_id, created_at, id);
CREATE INDEX IF NOT EXISTS versions_by_actor ON versions (store, created_by, created_at, id)
    WHERE created_by IS NOT NULL;
CREATE INDEX IF NOT EXISTS versions_by_operation ON versions (store, operation, created_at, id);

CREATE TABLE IF NOT EXISTS documents (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, created_at INTEGER NOT NULL, status TEXT,
    archived INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS documents_by_time ON documents (kind, created_at, id);
CREATE INDEX IF NOT EXISTS documents_by_status ON documents (kind, status, created_at, id);

CREATE TABLE IF NOT EXISTS links (target TEXT, document TEXT, PRIMARY KEY (target, document)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
INSERT OR IGNORE INTO counters VALUES ('workspace', random());

CREATE TABLE IF NOT EXISTS dream_copies (dream TEXT, text INTEGER, PRIMARY KEY (dream, text)) WITHOUT ROWID;
COMMIT;
"""
