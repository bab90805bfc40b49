import { homedir } from 'node:os';
import { join, parse, relative } from 'node:path';
import { formatCount } from '../../../../contract/text.ts';
import { isInside, realPath, withSlashes } from '../../../../platform/paths.ts';
import type { Findings } from './findings.ts';
import type { Path } from './values.ts';

/** @limit {characters} An entry of a tool list */
const LONGEST_ENTRY = 4096;
/** @limit Wildcards in one rule */
const MOST_WILDCARDS = 10;
const RULE = /([^\s,()]+)(?:\(((?:[^()]|\([^()]*\))*|.*?)\)(?=[\s,]|$))?/gs;

/** Tool lists and hooks know our tools by Claude Code's names. */
export const CLAUDE_NAMES: Record<string, string> = {
  list_files: 'Glob',
  search: 'Grep',
  read_file: 'Read',
  write_file: 'Write',
  edit_file: 'Edit',
  run_command: 'Bash',
  fetch_url: 'WebFetch',
};

export interface Rule {
  tool: string;
  /** What is in the brackets. Without it the rule is for every use. */
  only?: string;
}

/** An entry may hold several rules, as Claude Code's own option does. */
export const rulesOf = (entry: string): Rule[] =>
  [...entry.matchAll(RULE)].map(([, tool, only]) => ({ tool: tool!, only: only === '*' ? undefined : only }));

/**
 * The folder that a rule's path starts from, and the rest of it. Undefined unless it is a full path. On Windows the
 * drive comes first, as Claude Code writes it: `//c/Users`.
 */
export function fullPathOf(pattern: string, directory: string): [start: string, rest: string] | undefined {
  if (pattern.startsWith('~/')) return [homedir(), pattern.slice(2)];
  const onDrive = process.platform === 'win32' && /^(?:\/\/([a-z]):?|([a-z]):)(?:[/\\](.*))?$/is.exec(pattern);
  if (onDrive) return [`${onDrive[1] ?? onDrive[2]}:\\`, withSlashes(onDrive[3] ?? '')];
  return pattern.startsWith('//') ? [parse(directory).root, pattern.slice(2)] : undefined;
}

/** The rules that reach into a repository by a full path, as they would be written for a copy of it. */
export function rulesForCopy(list: string[], repository: string, copy: string): string[] {
  return list.flatMap(rulesOf).flatMap(({ tool, only = '' }) => {
    const [start, rest = ''] = fullPathOf(only, repository) ?? [];
    if (!start || tool === 'Bash') return [];
    const [, plain = '', glob = ''] = /^((?:[^*?[/]*(?:\/|$))*)(.*)$/s.exec(rest)!;
    const base = realPath(join(start, plain));
    const isAbove = isInside(base, repository) && glob.startsWith('**/');
    if (!isAbove && !isInside(repository, base)) return [];
    const moved = withSlashes(isAbove ? copy : join(copy, relative(repository, base)));
    const fromTop = moved.replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
    return `${tool}(/${fromTop}${glob && `/${glob}`})`;
  });
}

/** The entries that can be used. Claude Code reads its own lists, so only their size is judged for it. */
export function readToolList(list: string[], isForClaude: boolean, path: Path, findings: Findings): string[] {
  return list.filter((entry, index) => {
    const problem = problemWith(entry, isForClaude);
    if (problem) findings.problem([...path, index], problem);
    for (const { tool } of problem ? [] : rulesOf(entry)) {
      const [, meant = tool] =
        Object.entries(CLAUDE_NAMES).find((names) => names.some((name) => name.toLowerCase() === tool.toLowerCase())) ??
        [];
      if (meant !== tool) findings.warn([...path, index], `names "${tool}", which has no effect. Write "${meant}".`);
    }
    return !problem;
  });
}

function problemWith(entry: string, isForClaude: boolean): string | undefined {
  if (entry.length > LONGEST_ENTRY) return `is over ${formatCount(LONGEST_ENTRY)} characters. Shorten it.`;
  if (rulesOf(entry).some(({ tool, only = '' }) => `${tool}(${only}`.split(/\*+/).length - 1 > MOST_WILDCARDS))
    return `has a rule with over ${MOST_WILDCARDS} wildcards. Use fewer.`;
  // What is left of `Bash(git add` would be a rule for every command.
  if (!isForClaude && /[()]/.test(entry.replace(RULE, '')))
    return 'has a bracket out of place. Write it like "Bash(npm test:*)", in quotes if it holds a comma.';
  return undefined;
}
