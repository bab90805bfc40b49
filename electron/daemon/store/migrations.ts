/** Entry N takes the database from version N to N + 1. A released entry is never edited. */
export const migrations: string[] = [
  `
  CREATE TABLE tasks (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    status TEXT NOT NULL,
    backend TEXT NOT NULL,
    client TEXT,
    created_at INTEGER NOT NULL,
    started_at INTEGER,
    finished_at INTEGER,
    crashes INTEGER NOT NULL DEFAULT 0,
    prompt_tokens INTEGER NOT NULL DEFAULT 0,
    completion_tokens INTEGER NOT NULL DEFAULT 0,
    caller_tokens INTEGER NOT NULL DEFAULT 0,
    alone_tokens INTEGER NOT NULL DEFAULT 0,
    files TEXT,
    error_code TEXT,
    error TEXT,
    notes TEXT NOT NULL DEFAULT '[]',
    output TEXT,
    evidence TEXT
  ) STRICT;
  CREATE TABLE task_inputs (
    task_seq INTEGER PRIMARY KEY REFERENCES tasks (seq) ON DELETE CASCADE,
    json TEXT NOT NULL
  ) STRICT;
  CREATE TABLE writes (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    written_hashes TEXT NOT NULL,
    created_folder TEXT,
    original BLOB,
    PRIMARY KEY (task_id, path)
  ) STRICT;
  CREATE TABLE proposals (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    base_hash TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (task_id, path)
  ) STRICT;
  CREATE TABLE checkpoints (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (task_id, name)
  ) STRICT;
  CREATE TRIGGER checkpoints_end_with_their_task AFTER UPDATE OF finished_at ON tasks BEGIN
    DELETE FROM checkpoints WHERE task_id = NEW.id;
  END;
  CREATE TABLE part_results (key TEXT PRIMARY KEY, created_at INTEGER NOT NULL, json TEXT NOT NULL) STRICT;
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    backend TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    used_at INTEGER NOT NULL,
    summarised_turns INTEGER NOT NULL DEFAULT 0,
    summary TEXT NOT NULL DEFAULT '',
    system_prompt TEXT NOT NULL
  ) STRICT;
  CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    role TEXT NOT NULL,
    content TEXT NOT NULL,
    condensed TEXT
  ) STRICT;
  CREATE INDEX turns_by_session ON turns (session_id);
  CREATE TABLE scratch (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    sealed_key TEXT,
    slots INTEGER,
    context INTEGER,
    source TEXT NOT NULL,
    accepted INTEGER NOT NULL,
    fingerprint TEXT
  ) STRICT;
  CREATE TABLE grants (
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (kind, value)
  ) STRICT;
  CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
  CREATE TABLE sharing (only_row INTEGER PRIMARY KEY CHECK (only_row = 1), json TEXT NOT NULL) STRICT;
  CREATE TABLE peers (
    name TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE,
    paired_at INTEGER NOT NULL,
    may_borrow_gpu INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE TABLE tool_servers (name TEXT PRIMARY KEY, source TEXT NOT NULL, sealed_spec TEXT NOT NULL) STRICT;
  CREATE TABLE audit (
    seq INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    outcome TEXT NOT NULL,
    client TEXT,
    task_id TEXT
  ) STRICT;
  CREATE TABLE imported_stores (path TEXT PRIMARY KEY) STRICT;
  CREATE TABLE stream_conversations (id TEXT PRIMARY KEY, state TEXT NOT NULL, used_at INTEGER NOT NULL) STRICT;
  CREATE INDEX stream_conversations_by_use ON stream_conversations (used_at);
  CREATE TABLE colonies (id TEXT PRIMARY KEY, call_id TEXT NOT NULL UNIQUE, json TEXT NOT NULL) STRICT;
  CREATE TABLE colony_totals (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL) STRICT;
  CREATE TABLE trusted_teams (
    file TEXT NOT NULL,
    root TEXT NOT NULL,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    sealed_variables TEXT,
    PRIMARY KEY (file, root)
  ) STRICT;
  `,
  'ALTER TABLE writes ADD COLUMN mode INTEGER;',
  // Earlier tasks did not record what they used, so each relies on every granted folder that its input names.
  `
  ALTER TABLE grants RENAME TO earlier_grants;
  CREATE TABLE grants (
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    client TEXT NOT NULL DEFAULT '',
    expires_at INTEGER,
    PRIMARY KEY (kind, value, client)
  ) STRICT;
  INSERT INTO grants (kind, value, created_at) SELECT kind, value, created_at FROM earlier_grants ORDER BY rowid;
  DROP TABLE earlier_grants;
  CREATE TABLE granted_uses (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    access TEXT NOT NULL,
    client TEXT,
    PRIMARY KEY (task_id, path, access)
  ) STRICT;
  INSERT INTO granted_uses
    SELECT id, value, 'write', client
    FROM (SELECT value FROM grants WHERE kind = 'folder'
          UNION SELECT value FROM audit WHERE kind = 'folder' AND outcome = 'revoked')
    JOIN tasks JOIN task_inputs ON task_seq = seq
    WHERE instr(json, json_quote(value))
       OR instr(json, rtrim(json_quote(value || '/'), '"'))
       OR instr(json, rtrim(json_quote(value || char(92)), '"'))
  `,
  `
  CREATE TABLE large_reads (
    seq INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    project TEXT NOT NULL,
    at INTEGER NOT NULL,
    caller_tokens INTEGER NOT NULL,
    alone_tokens INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX large_reads_by_key ON large_reads (key);
  CREATE INDEX large_reads_by_project ON large_reads (project)
  `,
  `
  CREATE TABLE overheads (
    day INTEGER NOT NULL,
    kind TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (day, kind)
  ) STRICT;
  CREATE TABLE credited_subjects (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    subject TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (task_id, subject)
  ) STRICT;
  CREATE INDEX credited_subjects_by_subject ON credited_subjects (subject)
  `,
];
