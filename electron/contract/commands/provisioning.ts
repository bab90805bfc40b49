export const provisioningCommands = {};
