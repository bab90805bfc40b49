export const runtimeSettings = {};
