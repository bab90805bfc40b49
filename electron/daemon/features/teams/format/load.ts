import { existsSync, statSync } from 'node:fs';
import { HomeswarmError, messageOf } from '../../../../contract/errors.ts';
import { isRecord } from '../../../../contract/record.ts';
import { fileSchema, swarmSchema } from '../../../../contract/team-file.ts';
import { formatFindings, type Finding, type TeamSource } from '../../../../contract/team.ts';
import { formatBytes, plural } from '../../../../contract/text.ts';
import { sha256 } from '../../../../platform/ids.ts';
import { isDirectory } from '../../../../platform/paths.ts';
import { runJob } from '../../../../platform/workers/run-job.ts';
import { withoutBom } from '../../../workspace/reading/formats.ts';
import { readTextFile } from '../../../workspace/reading/text-file.ts';
import { isSecretName } from '../../../workspace/grants/redact.ts';
import { Findings, suggestion } from './findings.ts';
import { readMember, type Member } from './member.ts';
import { interpolate, withoutNulls, type VariableUse } from './values.ts';

/** @limit {bytes} A team file or a prompt file */
const MOST_BYTES = 2 ** 20;
/** @limit Members of a team */
const MOST_MEMBERS = 200;

interface Team {
  name: string;
  main: string;
  before: string[];
  after: string[];
  members: Map<string, Member>;
}

/** The team is only fit to run when there are no problems. */
export interface Loaded extends TeamSource {
  text: string;
  team: Team;
  /** The same team without the command line's options, since trust is for the file however it is run. */
  asWritten: Team;
  fingerprint: string;
  variables: string[];
  problems: Finding[];
  warnings: Finding[];
}

export function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new HomeswarmError('not_found', `There is no file ${path}.`);
  if (stats.size > MOST_BYTES)
    throw new HomeswarmError('too_large', `${path} is over ${formatBytes(MOST_BYTES)}. Shorten it.`);
  const { text, isBinary } = readTextFile(path);
  if (isBinary) throw new HomeswarmError('invalid', `${path} is binary or UTF-16. Save it as UTF-8.`);
  return withoutBom(text).replace(/\r\n?/g, '\n');
}

export async function loadTeam(source: TeamSource, text = readText(source.file)): Promise<Loaded> {
  const limits = { seconds: 20, doing: `Reading ${source.file}`, remedy: 'Simplify it.' };
  const parsed = await runJob('teamYaml', text, limits);
  const findings = new Findings(parsed);
  const isYaml = findings.problems.length === 0;
  const { data, uses } = interpolate(parsed.data, source.environment);
  checkVariables(uses, findings);
  const team = readTeam(data, source, isYaml ? findings : new Findings());
  // A `before` command may make them.
  if (team.before.length === 0) checkPaths(team, findings);
  checkPromptFiles(team, findings);
  const keys = [...team.members.values()].flatMap(({ openai }) => openai?.keyVariable ?? []);
  return {
    ...source,
    text,
    team,
    asWritten: readTeam(data, { ...source, options: {} }, new Findings()),
    fingerprint: sha256(JSON.stringify(parsed.data ?? null)),
    variables: [...new Set([...uses.map(({ name }) => name), ...keys])],
    problems: findings.problems,
    warnings: findings.warnings,
  };
}

export function refuseProblems({ file, problems }: Pick<Loaded, 'file' | 'problems'>): void {
  if (problems.length === 0) return;
  const count = plural(problems.length, 'problem');
  throw new HomeswarmError('invalid', `The team file has ${count}.\n${formatFindings(file, problems)}`);
}

function readTeam(data: unknown, source: TeamSource, findings: Findings): Team {
  const { swarm } = findings.fields(fileSchema, data, []);
  const given = swarm ? findings.fields(swarmSchema, withoutNulls(swarm), ['swarm']) : {};
  const { name = '', main = '', before = [], after = [], instances } = given;
  // From the original, since an instance with nothing under it is an instance with no description.
  const names = Object.keys(instances && isRecord(swarm?.instances) ? swarm.instances : {});
  if (instances && names.length === 0) findings.problem(['swarm', 'instances'], 'is empty. Add an instance.');
  if (names.length > MOST_MEMBERS)
    findings.problem(['swarm', 'instances'], `has over ${MOST_MEMBERS} instances. Split the team.`);
  const context = { ...source, findings };
  const members = new Map(
    names.slice(0, MOST_MEMBERS).map((key) => [key, readMember(key, instances![key], key === main, context)]),
  );
  const unknown = (wanted: string): string =>
    `names "${wanted}", which is not an instance. ${suggestion(wanted, [...members.keys()]) ?? 'Add it under instances, or correct the name.'}`;
  if (main && names.length > 0 && !names.includes(main)) findings.problem(['swarm', 'main'], unknown(main));
  for (const member of members.values()) {
    for (const wanted of member.connections.filter((other) => !names.includes(other)).slice(0, 10)) {
      findings.problem(['swarm', 'instances', member.name, 'connections'], unknown(wanted));
    }
  }
  checkCycles(main, members, findings);
  return { name, main, before, after, members };
}

function checkCycles(main: string, members: Map<string, Member>, findings: Findings): void {
  const done = new Set<string>();
  const visit = (name: string, callers: string[]): void => {
    if (callers.includes(name)) {
      const cycle = [...callers.slice(callers.indexOf(name)), name].join(' -> ');
      const path = ['swarm', 'instances', callers.at(-1)!, 'connections'];
      return findings.problem(
        path,
        `closes a cycle: ${cycle}. Remove one of these connections; answers return by themselves.`,
      );
    }
    if (done.has(name)) return;
    for (const next of members.get(name)?.connections ?? []) visit(next, [...callers, name]);
    done.add(name);
  };
  for (const name of [main, ...members.keys()]) visit(name, []);
}

function checkVariables(uses: VariableUse[], findings: Findings): void {
  for (const { name, path, missing } of uses) {
    if (missing) {
      findings.problem(path, `needs the environment variable ${name}. Set it, or write \${${name}:=default}.`);
    } else if (/^(args|(\w+_)?tools)$/.test(String(path.at(-2))) && isSecretName(name)) {
      findings.warn(path, `puts ${name} on a command line, which other programs can read. Pass it under env.`);
    }
  }
}

function checkPaths({ members }: Team, findings: Findings): void {
  for (const { name, directories, promptFile } of members.values()) {
    for (const directory of directories.filter((path) => !isDirectory(path))) {
      const remedy = 'Create it, or correct the path, which is relative to the root directory.';
      findings.problem(['swarm', 'instances', name, 'directory'], `${directory} does not exist. ${remedy}`);
    }
    if (promptFile && !statSync(promptFile, { throwIfNoEntry: false })) {
      const message = `${promptFile} does not exist, so the instance runs without it. Create it, or remove the key.`;
      findings.warn(['swarm', 'instances', name, 'prompt_file'], message);
    }
  }
}

function checkPromptFiles({ members }: Team, findings: Findings): void {
  for (const { name, promptFile } of members.values()) {
    try {
      if (promptFile && existsSync(promptFile)) readText(promptFile);
    } catch (error) {
      findings.problem(['swarm', 'instances', name, 'prompt_file'], `cannot be used. ${messageOf(error)}`);
    }
  }
}
