export const dropInCommands = {};
