import { homedir } from 'node:os';
import { basename, parse } from 'node:path';
import ignore from 'ignore';
import { HomeswarmError } from '../../../contract/errors.ts';
import { literalPattern } from '../../../contract/text.ts';
import { isInside, realPath, relativeTo } from '../../permissions/paths.ts';
import type { Member } from '../format/member.ts';

/** As in Claude Code, these need no approval. */
const READING = ['Read', 'Glob', 'Grep'];
/** The names under which a rule can mean a tool. A rule for some paths covers its whole family. */
const ALSO_CALLED: Record<string, string[]> = { Edit: ['MultiEdit'], Glob: ['LS'] };
const FAMILY: Record<string, string> = { Glob: 'Read', Grep: 'Read', Write: 'Edit' };

interface Rule {
  tool: string;
  /** What is in the brackets. Without it the rule is for every use. */
  only?: string;
}

/** An entry may hold several rules, as Claude Code's own option does. */
const rulesOf = (list: string[]): Rule[] =>
  list.flatMap((entry) =>
    [...entry.matchAll(/([^\s,()]+)(?:\((.*?)\)(?=[\s,]|$))?/gs)].map(([, tool, only]) => ({
      tool: tool!,
      only: only === '*' ? undefined : only,
    })),
  );

const wildcard = (pattern: string): RegExp =>
  new RegExp(`^${pattern.split(/\*+/).map(literalPattern).join('.*')}$`, 's');

/** A member's tool lists, read as Claude Code reads them, for the providers whose tools are ours. */
export class ToolRules {
  readonly #allowed: Rule[];
  readonly #denied: Rule[];

  constructor(private readonly member: Pick<Member, 'name' | 'allowed' | 'disallowed' | 'vibe' | 'directories'>) {
    this.#allowed = rulesOf(member.vibe ? ['*'] : [...READING, ...member.allowed]);
    this.#denied = rulesOf(member.disallowed);
  }

  /** Whether any use of the tool can be allowed. */
  offers(tool: string): boolean {
    return this.#for(tool, this.#allowed).length > 0 && !this.#for(tool, this.#denied).some(({ only }) => !only);
  }

  /** Whether any tool of an MCP server can be, so that one with none is not even started. */
  offersServer(name: string): boolean {
    const prefix = `mcp__${name}__`;
    return this.offers(prefix) || this.#allowed.some(({ tool }) => tool.startsWith(prefix));
  }

  /** Whether a rule for some paths keeps this one from the tool. */
  deniesPath(tool: string, real: string): boolean {
    return this.#for(tool, this.#denied).some(({ only }) => only && this.#isAt(real)(only));
  }

  checkPath(tool: string, real: string): void {
    // An edit shows whether a text is in the file.
    if (!this.#allows(tool, this.#isAt(real)) || this.deniesPath('Read', real)) throw this.#refusal(tool, real);
  }

  /** A sentence for the model, when the tool has only some uses. */
  describe(tool: string): string {
    const rules = this.#for(tool, this.#allowed);
    return rules.length > 0 && rules.every(({ only }) => only)
      ? ` Allowed: ${rules.map(({ only }) => only).join(', ')}.`
      : '';
  }

  checkHost(host: string): void {
    const matches = (pattern: string): boolean => wildcard(pattern.replace(/^domain:/, '').toLowerCase()).test(host);
    if (!this.#allows('WebFetch', matches)) throw this.#refusal('WebFetch', host);
  }

  /** Every command of a line must be allowed, and none denied. */
  checkCommand(line: string): void {
    const matches = (command: string) => (pattern: string) =>
      [pattern.replace(/:\*$/, ' *'), pattern.replace(/[: ]\*$/, '')].some((form) => wildcard(form).test(command));
    const commands = line
      .replaceAll('2>&1', '')
      .split(/[;&|\n\r`]|\$\(/)
      .map((command) => command.trim().replace(/\s+/g, ' '))
      .filter(Boolean);
    // A denied program is still that program behind a path, a variable, quotes or a wrapper.
    const bare = commands.map((command) =>
      command
        .replace(/["'\\(){}]/g, '')
        .trim()
        .replace(/^((\w+=\S*|sudo|env|nohup|time|exec|command|xargs|then|else|do|(ba|z)?sh -c) )+/, '')
        .replace(/^\S+/, (program) => basename(program)),
    );
    const denied = [line.trim(), ...commands, ...bare].some((command) =>
      this.#for('Bash', this.#denied).some(({ only }) => !only || matches(command)(only)),
    );
    const allowed = this.#for('Bash', this.#allowed).some(({ only }) => !only || only === line.trim());
    // A redirection writes where no rule has said that it may.
    const allowedInParts =
      !/[<>]/.test(commands.join()) && commands.every((part) => this.#allows('Bash', matches(part)));
    if (denied || !(allowed || allowedInParts)) throw this.#refusal('Bash', line);
  }

  #isAt(real: string): (pattern: string) => boolean {
    return (pattern) => matchesPath(pattern, real, realPath(this.member.directories[0]!));
  }

  #allows(tool: string, matches: (pattern: string) => boolean): boolean {
    const applies = ({ only }: Rule): boolean => !only || matches(only);
    return this.#for(tool, this.#allowed).some(applies) && !this.#for(tool, this.#denied).some(applies);
  }

  #for(tool: string, rules: Rule[]): Rule[] {
    const names = [tool, ...(ALSO_CALLED[tool] ?? [])];
    return rules.filter(
      (rule) =>
        names.some((name) => wildcard(rule.tool).test(name)) ||
        (rule.tool.startsWith('mcp__') && tool.startsWith(`${rule.tool}__`)) ||
        (rule.only !== undefined && rule.tool === FAMILY[tool]),
    );
  }

  #refusal(tool: string, subject: string): HomeswarmError {
    const remedy = this.describe(tool).trim() || 'Do without it, or say so.';
    return new HomeswarmError(
      'refused',
      `The tool lists of ${this.member.name} do not allow ${tool}(${subject}). ${remedy}`,
    );
  }
}

/** Patterns are .gitignore's: from the working directory, from the top after `//`, and from home after `~/`. */
function matchesPath(pattern: string, real: string, directory: string): boolean {
  const [prefix = ''] = /^(\/\/|~\/|\.\/)/.exec(pattern) ?? [];
  const base = prefix === '//' ? parse(real).root : prefix === '~/' ? realPath(homedir()) : directory;
  if (real === base || !isInside(base, real)) return false;
  return ignore()
    .add(prefix ? `/${pattern.slice(prefix.length)}` : pattern)
    .ignores(relativeTo(base, real));
}
