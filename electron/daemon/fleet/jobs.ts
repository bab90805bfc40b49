export const fleetJobs = {
  certificate: () => import('./sharing/certificate-job.ts'),
};
