export const downstreamTables = `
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
`;
