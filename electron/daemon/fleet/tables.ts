export const fleetTables = `
  ALTER TABLE hosts ADD COLUMN fingerprint TEXT;
  CREATE TABLE sharing (only_row INTEGER PRIMARY KEY CHECK (only_row = 1), json TEXT NOT NULL) STRICT;
  CREATE TABLE peers (
    name TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE,
    paired_at INTEGER NOT NULL,
    may_borrow_gpu INTEGER NOT NULL DEFAULT 0
  ) STRICT;
`;
