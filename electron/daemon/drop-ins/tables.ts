export const dropInTables = '';
