export const modelJobs = {};
