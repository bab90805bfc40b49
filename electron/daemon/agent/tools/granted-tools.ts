import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { formatBytes, formatDuration } from '../../../contract/text.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import { allowedFetch, FETCHED_BYTES } from '../../workspace/grants/allowed-fetch.ts';
import { allowedRun, type RunRequest } from '../../workspace/grants/allowed-run.ts';
import type { Asker, Grants } from '../../workspace/grants/grants.ts';
import { locate } from '../../workspace/workspace.ts';
import type { AgentDeps } from '../deps.ts';
import { agentTool, type AgentTool } from './tool.ts';

const NAMED_GRANTS = 10;
const TEXT_TYPE = /^$|^text\/|json|xml|yaml|javascript/i;

/** Whom an agent works for. */
type ToolUser = Pick<Asker, 'client' | 'taskId'>;

/** `run_program`, in the first folder of the workspace. */
export function runProgramTool(
  { grants, journal, settings }: Pick<AgentDeps, 'grants' | 'journal' | 'settings'>,
  { workspace, searchPath }: Pick<RunRequest, 'workspace' | 'searchPath'>,
  user: ToolUser,
  tellCaller: (notes: string[]) => void,
): AgentTool {
  const description = `Run one program with its arguments. There is no shell.${allowedSoFar(grants, 'run', user)}`;
  return agentTool(
    { name: 'run_program', description, hasEffects: true },
    { command: z.string() },
    async ({ command }, context) => {
      const [folder] = workspace.folders;
      if (!folder) throw new HomeswarmError('refused', 'There is no workspace for a program to run in.');
      const seconds = settings.current.checkSeconds;
      const ran = await allowedRun(
        { grants, journal },
        { command, folder: locate(workspace, folder, 'write'), workspace, searchPath, seconds, byModel: true },
        { ...context, ...user },
      );
      tellCaller(ran.notes);
      const printed = ran.truncated ? `[The start of the output is left out.]\n${ran.output}` : ran.output;
      const output = [printed.trimEnd(), ...ran.notes].join('\n');
      if (ran.timedOut)
        throw new HomeswarmError('failed', `It was stopped after ${formatDuration(seconds)}.\n${output}`);
      return `${ran.exitCode === undefined ? 'It was killed.' : `Exit code ${ran.exitCode}.`}\n${output}`.trimEnd();
    },
  );
}

/** `fetch_url`, which only reads. */
export function fetchUrlTool(grants: Pick<Grants, 'require' | 'list'>, user: ToolUser): AgentTool {
  const description = `Get the text of a web page or an API's answer.${allowedSoFar(grants, 'fetch', user)}`;
  return agentTool({ name: 'fetch_url', description }, { url: z.string() }, async ({ url }, context) => {
    const { status, headers, text, truncated } = await allowedFetch(grants, { url }, { ...context, ...user });
    const type = headers['content-type'] ?? '';
    if (!TEXT_TYPE.test(type)) throw new HomeswarmError('invalid', `${url} gives ${type}, which is not text.`);
    const limits = { seconds: 20, doing: 'Reading the page', remedy: 'Fetch a simpler page.' };
    const content = /html/i.test(type) ? await runJob('pageText', { html: text }, limits) : text;
    if (status >= 400) throw new HomeswarmError('failed', `${url} answered with status ${status}.\n${content}`);
    if (truncated) return `[Only the first ${formatBytes(FETCHED_BYTES)} of the answer were read.]\n${content}`;
    return content || `Status ${status}.`;
  });
}

export const httpPostTool = (grants: Pick<Grants, 'require'>, user: ToolUser): AgentTool =>
  agentTool(
    { name: 'http_post', description: 'Send text or JSON to a web address.', hasEffects: true },
    { url: z.string(), body: z.string() },
    async ({ url, body }, context) => {
      const headers = { 'content-type': /^\s*[[{]/.test(body) ? 'application/json' : 'text/plain; charset=utf-8' };
      const reply = await allowedFetch(grants, { url, method: 'POST', headers, body }, { ...context, ...user });
      const text = `Status ${reply.status}.\n${reply.text}`;
      if (reply.status >= 400) throw new HomeswarmError('failed', text);
      return text;
    },
  );

function allowedSoFar(grants: Pick<Grants, 'list'>, kind: 'run' | 'fetch', { client }: ToolUser): string {
  const values = grants
    .list()
    .flatMap((grant) => (grant.kind === kind && (grant.client ?? client) === client ? grant.value : []));
  return values.length > 0 ? ` Allowed: ${values.slice(0, NAMED_GRANTS).join(', ')}` : '';
}
