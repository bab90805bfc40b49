export const colonyTables = '';
