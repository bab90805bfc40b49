import type { JobKind } from '../../../contract/calibration.ts';
import type { Caller } from '../../../contract/caller.ts';
import { hasReason, HomeswarmError } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { refuseBadPattern } from '../../../contract/parameters.ts';
import type { Requirements } from '../../hosts/backends.ts';
import type { Backend } from '../../hosts/host.ts';
import { partTokensFor } from '../../inference/parts/plan.ts';
import { refuseBadSchema } from '../../inference/replies/schema.ts';
import { NO_MODEL } from '../../tasks/active-task.ts';
import { declineIfShort, declineIfUnable } from '../../tasks/decline.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { planOutput } from '../../tasks/output.ts';
import { namesOf } from '../../tasks/subject.ts';
import type { Prepared } from '../../tasks/tasks.ts';
import { listSources, refuseOverLimits, runsProgram } from '../../workspace/reading/references.ts';
import { isImage, isNamed } from '../../workspace/reading/source.ts';
import type { AskInput } from './job.ts';

type Given = Omit<AskInput, 'sources' | 'output' | 'unread' | 'notes'> & { files: string[]; outputPath?: string };

export function requirementsFor({ backend: name, sources }: Pick<AskInput, 'backend' | 'sources'>): Requirements {
  return { name, prefer: sources.some(isImage) ? ({ model }) => model.abilities.includes('vision') : undefined };
}

export const needsModel = ({ mode }: Pick<AskInput, 'mode'>): boolean => mode === undefined || mode === 'answer';

/** Everything that can be refused is refused here, before the caller is given a task to wait for. */
export async function prepareAsk(
  deps: TaskDeps,
  { files, outputPath, ...job }: Given,
  caller: Caller,
): Promise<Prepared<AskInput>> {
  refuseContradictions(job);
  const workspace = deps.grants.workspaceOf(caller);
  const output = outputPath === undefined ? undefined : planOutput(workspace, outputPath);
  if (job.schema) await refuseBadSchema(job.schema);
  if (needsModel(job) && files.some(runsProgram)) deps.modelCalls.warmUp(job);
  const { unread, notes, ...listing } = await listSources(files, workspace, deps.stored);
  if (listing.sources.some((source) => isNamed(source) && 'path' in source && source.path === output?.path))
    throw new HomeswarmError('invalid', `The answer would replace ${outputPath}, which it is about.`, {
      remedy: 'Choose another output_path. To change the file, use edit_files.',
    });
  const holdsAll = job.schema && job.confirm && !job.maxMinutes && !job.match;
  refuseOverLimits(listing.sources, holdsAll ? LIMITS.inputBytes : LIMITS.searchedBytes);
  const backend = await backendFor(deps, { ...job, ...listing });
  const kind = jobKindOf(job);
  if (backend && kind) declineIfUnable(deps, job, backend, kind);
  if (backend && !output) declineIfShort(deps, { ...job, ...listing }, backend, caller);

  const sees = needsModel(job) && backend!.model.abilities.includes('vision');
  const sources = listing.sources.filter((source) => sees || !isImage(source));
  const blind = needsModel(job) ? `${backend!.name} cannot see images` : `mode ${job.mode} reads only text`;
  if (sources.length === 0)
    throw new HomeswarmError('invalid', `${blind}. Name a backend that can, and no mode.`, {
      plain: {
        text: needsModel(job) ? `${blind}. Choose a model that can.` : 'Pictures have no text to search. Use Ask.',
      },
    });
  if (!sees) unread.push(...listing.sources.filter(isImage).map(({ label }) => `${label} is an image, and ${blind}.`));
  const title = job.question || `${job.mode} ${job.match ?? files.join(', ')}`;
  return {
    kind: 'ask',
    title,
    backend: backend?.name ?? NO_MODEL,
    subject: { files: namesOf(sources) },
    input: { ...job, sources, output, unread, notes },
  };
}

/** What the result would rest on the model for. Undefined where code does the job, or the question has yet to say. */
function jobKindOf(job: Pick<AskInput, 'mode' | 'schema' | 'perFile' | 'question'>): JobKind | undefined {
  if (job.schema) return 'extraction';
  if (job.perFile || job.mode === 'answer') return 'answers';
  return (job.mode === 'count' || job.mode === 'list') && job.question !== '' ? 'counts' : undefined;
}

async function backendFor({ backends }: TaskDeps, job: Omit<AskInput, 'notes'>): Promise<Backend | undefined> {
  const requirements = requirementsFor(job);
  if (job.mode === 'outline') return undefined;
  // A search does not wait for hosts to be probed.
  if (job.mode === 'find' && !job.backend && !job.maxMinutes) return backends.best(requirements);
  if (!needsModel(job) && !job.backend) return backends.choose(requirements).catch(() => undefined);
  const backend = await backends.choose(requirements).catch((error: unknown) => {
    if (!hasReason(error, 'no_backend') || job.schema) throw error;
    const remedy = [error.details.remedy, 'Mode "find" and mode "outline" need no model.'].filter(Boolean).join(' ');
    throw new HomeswarmError(error.code, error.problem.replace(/[^.]$/, '$&.'), { ...error.details, remedy });
  });
  partTokensFor(backend, job);
  return backend;
}

function refuseContradictions({ question, mode, match, schema, perFile }: Omit<Given, 'files'>): void {
  const refuse = (problem: string, remedy: string): never => {
    throw new HomeswarmError('invalid', problem, { remedy });
  };
  if (question.trim() === '' && mode !== 'outline' && (needsModel({ mode }) || !match))
    refuse('question is missing.', 'Only outline, and find, count or list with match, need none.');
  if (schema && mode) refuse(`schema asks for records, and mode for ${mode}.`, 'Leave one of them out.');
  if (perFile && !needsModel({ mode })) refuse(`mode ${mode} has no per_file.`, 'Leave one of them out.');
  refuseBadPattern('match', match);
}
