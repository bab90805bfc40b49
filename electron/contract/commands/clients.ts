export const clientCommands = {};
