export const teamTables = '';
