export const colonyTables = `
  CREATE TABLE colonies (id TEXT PRIMARY KEY, call_id TEXT NOT NULL UNIQUE, json TEXT NOT NULL) STRICT;
  CREATE TABLE colony_totals (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL) STRICT;
`;
