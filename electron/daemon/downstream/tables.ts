export const downstreamTables = '';
