export const teamTables = `
  CREATE TABLE trusted_teams (
    file TEXT NOT NULL,
    root TEXT NOT NULL,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    sealed_variables TEXT,
    PRIMARY KEY (file, root)
  ) STRICT;
`;
