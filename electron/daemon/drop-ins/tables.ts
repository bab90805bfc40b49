export const dropInTables = `
  CREATE TABLE imported_stores (path TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE stream_conversations (id TEXT PRIMARY KEY, state TEXT NOT NULL, used_at INTEGER NOT NULL);
  CREATE INDEX stream_conversations_by_use ON stream_conversations (used_at);
`;
