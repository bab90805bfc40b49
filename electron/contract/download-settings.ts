export const downloadSettings = {};
