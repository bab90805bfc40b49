/** Work whose cost the input decides. Each module exports `run`, and loads only inside a worker. */
export const jobs = {
  ggufHeader: () => import('../models/gguf-header-job.ts'),
};

export type JobName = keyof typeof jobs;
type JobFunction<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>['run'];
export type JobInput<Name extends JobName> = Parameters<JobFunction<Name>>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<JobFunction<Name>>>;
