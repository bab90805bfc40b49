export const modelJobs = {
  ggufHeader: () => import('./header-job.ts'),
};
