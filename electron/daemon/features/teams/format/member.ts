import { resolve } from 'node:path';
import { instanceSchema, type Instance, type McpServer } from '../../../../contract/team-file.ts';
import type { MemberOutline, TeamSource } from '../../../../contract/team.ts';
import { placeOf } from '../../../../platform/address.ts';
import { expandTilde } from '../../../../platform/home.ts';
import { sha256 } from '../../../../platform/ids.ts';
import { FREE, priceOf, type Price } from '../prices.ts';
import type { Findings } from './findings.ts';
import { hooksOf, LOOP_EVENTS } from './hooks.ts';
import { readToolList } from './tool-lists.ts';
import { variableOf, type Path } from './values.ts';

const DEFAULT_LIMITS = {
  /** @limit {seconds} A task without `timeout_seconds` */
  timeoutSeconds: 1800,
  /** @limit {model calls} A task without `max_turns` */
  maxTurns: 100,
  /** @limit {US dollars} A member without `max_cost_usd` */
  maxCostUsd: 25,
};
const REASONING_MODEL = /^(o\d+( [Pp]review)?(-(pro|mini|deep-research|mini-deep-research))?|gpt-5(-mini|-nano)?)$/;
const OPENAI_KEYS = ['api_version', 'openai_token_env', 'base_url', 'reasoning_effort', 'price'] as const;

export const OPENAI_URL = 'https://api.openai.com/v1';

/** An instance of the file, with the command line's options and every default applied. */
export interface Member extends MemberOutline {
  /** Its name as it may stand in a path or in the name of a tool. */
  key: string;
  /** Full paths. The first is its working directory. */
  directories: string[];
  allowed: string[];
  disallowed: string[];
  vibe: boolean;
  prompt?: string;
  promptFile?: string;
  mcps: McpServer[];
  hooks: Record<string, unknown>;
  worktree?: boolean | string;
  temperature?: number;
  openai?: Pick<Instance, 'reasoning_effort' | 'api_version'> & { url: string; keyVariable: string; price?: Price };
  limits: typeof DEFAULT_LIMITS;
}

type MemberContext = Omit<TeamSource, 'file'> & { findings: Findings };

export function outlineOf({ name, description, provider, model, connections }: Member): MemberOutline {
  return { name, description, provider, model, connections };
}

export const plainName = (name: string): string => name.replace(/[^\w-]/g, '_');

export const keyOf = (name: string): string =>
  /^\w[\w-]{0,47}$/.test(name)
    ? name
    : `${plainName(name).replace(/^-/, '_').slice(0, 40)}_${sha256(name).slice(0, 6)}`;

/** Whether it can name both a Git branch and a folder under the session's. */
export const isWorktreeName = (name: string): boolean =>
  name.length <= 100 &&
  !name.includes('..') &&
  name.split('/').every((part) => /^[\p{L}\d_]([\p{L}\d_.+-]*)(?<!\.|\.lock)$/u.test(part));

export function readMember(name: string, given: unknown, isMain: boolean, context: MemberContext): Member {
  const { root, options, findings } = context;
  const path = ['swarm', 'instances', name];
  const instance = findings.fields(instanceSchema, given, path) as Instance;
  const moved = instance.provider !== 'local' && (options.local === 'all' || (options.local === 'members' && !isMain));
  const provider = moved ? 'local' : instance.provider;
  checkProviderKeys(instance, path, findings);
  if (typeof instance.worktree === 'string' && !isWorktreeName(instance.worktree)) {
    findings.problem([...path, 'worktree'], 'cannot name a branch. Use letters, digits, "-", "_", "." and "/".');
  }
  for (const { event, command } of provider === 'claude' ? [] : hooksOf(instance.hooks ?? {})) {
    if (command && LOOP_EVENTS.some((known) => known === event)) continue;
    findings.warn([...path, 'hooks', event], 'has a hook that only Claude Code can run, so it is skipped here.');
  }
  const allowedKey = instance.allowed_tools ? 'allowed_tools' : 'tools';
  const toolList = (key: typeof allowedKey | 'disallowed_tools'): string[] =>
    readToolList(instance[key] ?? [], provider === 'claude', [...path, key], findings);
  const localModel = moved ? options.localModel : (instance.model ?? options.localModel);
  const fromRoot = (relative: string): string => resolve(root, expandTilde(relative));
  return {
    name,
    key: keyOf(name),
    description: instance.description ?? '',
    provider,
    model: provider === 'local' ? localModel : (instance.model ?? 'sonnet'),
    connections: [...new Set(instance.connections)],
    directories: (instance.directory.length > 0 ? instance.directory : ['.']).map(fromRoot),
    allowed: toolList(allowedKey),
    disallowed: toolList('disallowed_tools'),
    // An openai instance has every tool by default, unless its list says which it should have.
    vibe: options.vibe || (instance.vibe ?? (instance.provider === 'openai' && !instance[allowedKey])),
    prompt: instance.prompt,
    promptFile: instance.prompt_file && fromRoot(instance.prompt_file),
    mcps: instance.mcps.filter((server) => !instance.connections.includes(server.name)),
    hooks: instance.hooks ?? {},
    worktree: instance.worktree,
    temperature: instance.temperature,
    openai: provider === 'openai' ? openAiSettings(instance, path, context) : undefined,
    limits: {
      timeoutSeconds: options.timeoutSeconds ?? instance.timeout_seconds ?? DEFAULT_LIMITS.timeoutSeconds,
      maxTurns: options.maxTurns ?? instance.max_turns ?? DEFAULT_LIMITS.maxTurns,
      maxCostUsd: options.maxCostUsd ?? instance.max_cost_usd ?? DEFAULT_LIMITS.maxCostUsd,
    },
  };
}

function checkProviderKeys(instance: Instance, path: Path, findings: Findings): void {
  const { provider, model = 'sonnet', temperature, reasoning_effort: effort } = instance;
  const refuse = (key: string, why: string): void => findings.problem([...path, key], `${why}. Remove it.`);
  if (provider !== 'openai') {
    for (const key of OPENAI_KEYS) if (instance[key] !== undefined) refuse(key, 'is only for provider: openai');
    if (provider === 'claude' && temperature !== undefined)
      refuse('temperature', 'is only for provider: openai or local');
  } else if (REASONING_MODEL.test(model)) {
    if (temperature !== undefined) refuse('temperature', `is not taken by ${model}, a reasoning model`);
  } else if (effort) {
    refuse('reasoning_effort', `is only for reasoning models such as o3 and gpt-5, and ${model} is not one`);
  }
}

function openAiSettings(instance: Instance, path: Path, { environment, findings }: MemberContext): Member['openai'] {
  const { base_url: url = OPENAI_URL, openai_token_env: keyVariable = 'OPENAI_API_KEY' } = instance;
  const isAddress = /^https?:$/.test(URL.parse(url)?.protocol ?? '');
  if (!isAddress)
    findings.problem([...path, 'base_url'], 'is not an address. Write it like http://127.0.0.1:11434/v1.');
  const isCloud = isAddress && placeOf(url) === 'cloud';
  const needsKey = instance.openai_token_env !== undefined || isCloud;
  if (needsKey && !variableOf(environment, keyVariable)?.trim()) {
    findings.problem(
      [...path, 'openai_token_env'],
      `needs the environment variable ${keyVariable}. Set it to the key.`,
    );
  }
  const { model = 'sonnet', reasoning_effort, api_version } = instance;
  const price = instance.price ?? (isCloud ? priceOf(model) : FREE);
  if (!price) {
    const remedy = 'Add price: {input: 2.5, output: 10}, with its dollars for a million tokens.';
    findings.warn(
      [...path, 'model'],
      `${model} has no known price, so its cost is neither shown nor limited. ${remedy}`,
    );
  }
  return { url: url.replace(/\/+$/, ''), keyVariable, price, reasoning_effort, api_version };
}
