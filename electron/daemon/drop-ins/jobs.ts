export const dropInJobs = {
  boltBucket: () => import('./bolt-job.ts'),
};
