/** Work whose cost the input decides. Each module exports `run`, and loads only inside a worker. */
export const jobs = {
  glob: () => import('../workspace/reading/glob-job.ts'),
  nearest: () => import('../workspace/reading/nearest-job.ts'),
  schema: () => import('../inference/replies/schema-job.ts'),
  document: () => import('../workspace/reading/document-job.ts'),
  printed: () => import('../workspace/reading/printed-job.ts'),
  plan: () => import('../inference/parts/plan-job.ts'),
  stage: () => import('../workspace/writing/stage-job.ts'),
  change: () => import('../tasks/writing/change-job.ts'),
  match: () => import('../features/edit/sites/match-job.ts'),
  sites: () => import('../features/edit/sites/sites-job.ts'),
  defined: () => import('../features/edit/sites/defined-job.ts'),
  members: () => import('../features/edit/members/members-job.ts'),
  prove: () => import('../features/edit/prove-job.ts'),
  search: () => import('../agent/tools/search-job.ts'),
  streamSearch: () => import('../workspace/search/logs/stream-search-job.ts'),
  find: () => import('../workspace/search/find-job.ts'),
  outline: () => import('../workspace/search/outline-job.ts'),
  shorten: () => import('../features/large-reads/shorten-job.ts'),
  ggufHeader: () => import('../engine/library/header-job.ts'),
  convertedHeader: () => import('../engine/conversion/header-job.ts'),
  certificate: () => import('../features/fleet/sharing/certificate-job.ts'),
  pageText: () => import('../agent/tools/page-text-job.ts'),
  boltBucket: () => import('../../compat/local-swarm/daemon/bolt-job.ts'),
  survey: () => import('../features/colonies/survey-job.ts'),
  vitals: () => import('../features/colonies/vitals-job.ts'),
  syntax: () => import('../features/colonies/syntax-job.ts'),
  tallySurvey: () => import('../features/ask/tally/survey-job.ts'),
  tallyCount: () => import('../features/ask/tally/count-job.ts'),
  tallyOverview: () => import('../features/ask/tally/overview-job.ts'),
  teamYaml: () => import('../features/teams/format/yaml-job.ts'),
};

type Registered = { [Name in keyof typeof jobs]: Awaited<ReturnType<(typeof jobs)[Name]>>['run'] };

// Gives `runJob` the types of these jobs, which it may not import.
declare module '../../platform/workers/run-job.ts' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface Jobs extends Registered {}
}
