export const colonyTools = {};
