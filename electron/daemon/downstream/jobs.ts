export const downstreamJobs = {};
