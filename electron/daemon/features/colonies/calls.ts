import pMap from 'p-map';
import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { filledText } from '../../../contract/parameters.ts';
import { head, plural } from '../../../contract/text.ts';
import { HIDDEN } from '../../../contract/tool-server.ts';
import type { Vault } from '../../store/vault.ts';
import { allowedFetch } from '../../workspace/grants/allowed-fetch.ts';
import { allowedRun } from '../../workspace/grants/allowed-run.ts';
import { locate } from '../../workspace/workspace.ts';
import { withoutKeys } from '../../workspace/grants/redact.ts';
import { MASK, outputWithoutSecrets } from '../../workspace/secrets/masks.ts';
import { itemsOf, listParameter, objectOrText, recipe } from './recipe.ts';
import { asText, shortfall, type ReportItem } from './report.ts';
import { opened, type Swarm } from './swarm.ts';

/** @limit {seconds} One command of `exec_swarm` or request of `api_swarm` */
const SECONDS = 30;
const AT_ONCE = { commands: 8, requests: 10 };
const SHOWN_CHARACTERS = {
  /** @limit {characters} What is returned of a command's stdout */
  stdout: 2000,
  /** @limit {characters} What is returned of its stderr */
  stderr: 500,
  /** @limit {characters} What is returned of a response's body */
  body: 2000,
};
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];

async function runCommand(command: string, folder: string, swarm: Swarm): Promise<ReportItem> {
  const request = { command, folder, workspace: swarm.workspace, searchPath: swarm.searchPath, seconds: SECONDS };
  const ran = await allowedRun(swarm.deps, request, swarm.asker);
  const [out, err] = [await outputWithoutSecrets(ran.stdout, command), await outputWithoutSecrets(ran.stderr, command)];
  const [stdout, stderr] = [head(out, SHOWN_CHARACTERS.stdout), head(err, SHOWN_CHARACTERS.stderr)];
  if (out !== ran.stdout || err !== ran.stderr)
    swarm.task.note(`Secrets in the output were masked as ${MASK}. file_swarm reads a file as it is.`);
  const truncated = ran.truncated || stdout !== out || stderr !== err || undefined;
  const shown = { stdout, stderr, truncated, note: ran.notes.join('\n') || undefined };
  if (ran.timedOut) return { error: `It was stopped after ${SECONDS} s.`, ...shown, status: 'timeout' };
  return { ...shown, returncode: ran.exitCode ?? -1, status: ran.passed ? 'success' : 'failed' };
}

/** Any word may be a key, so only those that are short or plain are kept. */
const plainWordsOf = (command: string): string =>
  withoutKeys(command).replace(/\S{7,}/g, (word) => (/^[a-z./_-]+$|^[\w./-]+\.[a-z]{1,4}$/.test(word) ? word : HIDDEN));

export const execSwarm = recipe<{ commands: string[] }>()({
  description: 'Run commands that the user has allowed, 8 at once, without a shell. commands: string[].',
  inClear: ({ commands }) => ({ commands: commands.map(plainWordsOf) }),
  input: {
    commands: listParameter,
  },
  prepare(given, { workspace }) {
    const commands = itemsOf('commands', given.commands, filledText, (command) => [command]);
    if (commands.length > 0 && workspace.folders.length === 0) {
      const remedy = 'The user can add one with `homeswarm allow folder DIR`.';
      throw new HomeswarmError('refused', `There is no workspace for a command to run in. ${remedy}`);
    }
    const title = commands.length === 1 ? plainWordsOf(commands[0]!) : plural(commands.length, 'command');
    return { title, staffing: { roles: [] }, input: { commands } };
  },
  async run({ commands }, swarm) {
    const failure = (error: unknown): ReportItem => ({
      error: swarm.explain(error),
      status: error instanceof HomeswarmError && ['refused', 'invalid'].includes(error.code) ? 'blocked' : 'error',
    });
    const perform = async (command: string, index: number): Promise<ReportItem> => {
      const outcome = await swarm
        .once(index, () => runCommand(command, locate(swarm.workspace, '.', 'write'), swarm))
        .catch(failure);
      return { index, command, ...outcome };
    };
    const results = await pMap(commands, perform, { concurrency: AT_ONCE.commands });
    return { incomplete: shortfall(results, 'command'), commands: commands.length, results };
  },
});

const request = objectOrText(
  'url',
  z.object({
    url: filledText,
    method: z.string().trim().toUpperCase().nullish(),
    headers: z.record(z.string(), z.coerce.string()).nullish(),
    body: z.unknown().optional(),
  }),
);
/** In a task that an earlier release stored, only the headers are encrypted. */
type Request = z.output<typeof request> & { sealedHeaders?: string };

/** A webhook's key is a part of its path, so only short words of that are kept. */
function outlineOf(address: string): string {
  const url = URL.parse(address);
  return url ? url.origin + url.pathname.replace(/\/(?![a-z]{1,12}\d?(\/|$))[^/]+/g, `/${HIDDEN}`) : HIDDEN;
}

function headersOf({ headers, sealedHeaders }: Request, vault: Vault): Headers {
  const given = sealedHeaders ? (opened(vault, sealedHeaders) as Request['headers']) : headers;
  try {
    return new Headers(given ?? {});
  } catch {
    // The original message quotes the value.
    const cause = 'A header holds a line break, or another character that HTTP does not allow.';
    throw new HomeswarmError('invalid', `${cause} Remove it.`);
  }
}

async function send(item: Request, method: string, swarm: Swarm): Promise<ReportItem> {
  if (!METHODS.includes(method)) {
    throw new HomeswarmError('invalid', `"${method}" is no method. Use one of: ${METHODS.join(', ')}.`);
  }
  const { url, body } = item;
  const sent = headersOf(item, swarm.deps.vault);
  if (body && typeof body === 'object' && !sent.has('content-type')) sent.set('content-type', 'application/json');
  const content = body == null || ['GET', 'HEAD'].includes(method) ? undefined : asText(body);
  const limits = { seconds: SECONDS, maxBytes: 4 * SHOWN_CHARACTERS.body, followsRedirects: false };
  const exchange = { url, method, headers: Object.fromEntries(sent), body: content, ...limits };
  const reply = await allowedFetch(swarm.deps.grants, exchange, swarm.asker);
  const shown = head(reply.text, SHOWN_CHARACTERS.body);
  const truncated = reply.truncated || shown !== reply.text || undefined;
  const fields = { status_code: reply.status, location: reply.headers.location, body: shown, truncated };
  if (reply.status < 400) return { ...fields, status: 'success' };
  return { ...fields, error: `The server answered with status ${reply.status}.`, status: 'failed' };
}

export const apiSwarm = recipe<{ requests: Request[] }>()({
  description:
    'HTTP requests to hosts that the user has allowed, 10 at once. requests: [{url, method?, headers?, body?}].',
  inClear: ({ requests }) => ({ requests: requests.map(({ method, url }) => ({ method, url: outlineOf(url) })) }),
  input: { requests: listParameter },
  prepare(given) {
    const requests = itemsOf('requests', given.requests, request);
    return { title: plural(requests.length, 'request'), staffing: { roles: [] }, input: { requests } };
  },
  async run({ requests }, swarm) {
    const failure = (error: unknown): ReportItem => ({ error: swarm.explain(error), status: 'failed' });
    const perform = async (item: Request, index: number): Promise<ReportItem> => {
      const method = item.method || 'GET';
      const outcome = await swarm.once(index, () => send(item, method, swarm)).catch(failure);
      return { index, url: withoutKeys(item.url), method, ...outcome };
    };
    const results = await pMap(requests, perform, { concurrency: AT_ONCE.requests });
    return { incomplete: shortfall(results, 'request'), requests: requests.length, results };
  },
});
