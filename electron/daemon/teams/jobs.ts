export const teamJobs = {};
