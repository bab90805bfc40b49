export const runtimeTools = {};
