export const downstreamJobs = {
  pageText: () => import('./page-text-job.ts'),
};
