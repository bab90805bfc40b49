export const colonyJobs = {};
