export const downstreamCommands = {};
