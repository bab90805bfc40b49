export const downstreamTools = {};
