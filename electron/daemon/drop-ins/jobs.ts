export const dropInJobs = {};
