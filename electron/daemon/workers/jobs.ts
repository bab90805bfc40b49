import { modelJobs } from '../models/jobs.ts';
import { fleetJobs } from '../fleet/jobs.ts';
import { downstreamJobs } from '../downstream/jobs.ts';
import { dropInJobs } from '../drop-ins/jobs.ts';
import { colonyJobs } from '../colonies/jobs.ts';
import { teamJobs } from '../teams/jobs.ts';

/** Work whose cost the input decides. Each module exports `run`, and loads only inside a worker. */
export const jobs = {
  glob: () => import('../inputs/glob-job.ts'),
  schema: () => import('../replies/schema-job.ts'),
  document: () => import('../inputs/document-job.ts'),
  plan: () => import('../ask/plan-job.ts'),
  stage: () => import('../edits/stage-job.ts'),
  search: () => import('../agents/search-job.ts'),
  ...modelJobs,
  ...teamJobs,
  ...colonyJobs,
  ...dropInJobs,
  ...downstreamJobs,
  ...fleetJobs,
};

export type JobName = keyof typeof jobs;
type JobFunction<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>['run'];
export type JobInput<Name extends JobName> = Parameters<JobFunction<Name>>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<JobFunction<Name>>>;
