export const fleetJobs = {};
