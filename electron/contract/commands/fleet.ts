export const fleetCommands = {};
