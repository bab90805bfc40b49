export const teamJobs = {
  teamYaml: () => import('./format/yaml-job.ts'),
};
