-- Each `body` is JSON of the type named beside it, from crates/workspace/src/ledger.rs.
-- Cells and uploaded bytes are files in the project's folder.

CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    body TEXT NOT NULL -- Desk
) STRICT;

CREATE TABLE records (
    project TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('change', 'version', 'message', 'upload')),
    position INTEGER NOT NULL,
    body TEXT NOT NULL, -- Change, StoredVersion, Message or Upload
    PRIMARY KEY (project, kind, position)
) STRICT;

CREATE TABLE scripts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    source TEXT NOT NULL, -- the script file
    saved_at TEXT NOT NULL
) STRICT;
