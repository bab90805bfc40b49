export const colonyJobs = {
  survey: () => import('./survey-job.ts'),
  vitals: () => import('./vitals-job.ts'),
  passages: () => import('./passages-job.ts'),
  syntax: () => import('./syntax-job.ts'),
};
