export const fleetTables = '';
