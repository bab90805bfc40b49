export const teamCommands = {};
