export const colonyCommands = {};
