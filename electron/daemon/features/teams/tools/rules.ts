import { basename, join } from 'node:path';
import ignore from 'ignore';
import { HomeswarmError } from '../../../../contract/errors.ts';
import { isInside, realPath, relativeTo } from '../../../../platform/paths.ts';
import { plainName, type Member } from '../format/member.ts';
import { fullPathOf, rulesOf, type Rule } from '../format/tool-lists.ts';

/** As in Claude Code, these need no approval. */
const READING = ['Read', 'Glob', 'Grep'];
/** The names under which a rule can mean a tool. A rule for some paths covers its whole family. */
const ALSO_CALLED: Record<string, string[]> = { Edit: ['MultiEdit'], Glob: ['LS'] };
const FAMILY: Record<string, string> = { Glob: 'Read', Grep: 'Read', Write: 'Edit' };
const WRAPPERS =
  /^((\w+=\S*|sudo|env|nohup|nice|time|timeout \S+|exec|command|xargs|!|if|then|elif|else|while|until|do|(ba|z)?sh -l?c) )+/;

type PathMatcher = (real: string) => boolean;

/** Without a regular expression, whose cost would grow steeply with the wildcards and a model's long command. */
function fits(pattern: string, text: string): boolean {
  const [first = '', ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined) return text === first;
  let end = first.length;
  for (const part of others) {
    const at = text.indexOf(part, end);
    if (at < 0) return false;
    end = at + part.length;
  }
  return text.startsWith(first) && text.slice(end).endsWith(last);
}

/** Tools of MCP servers are offered under plain names, whatever the server calls them. */
const readRules = (list: string[]): Rule[] =>
  list.flatMap(rulesOf).map((rule) => ({ ...rule, tool: rule.tool.split('*').map(plainName).join('*') }));

/** A member's tool lists, read as Claude Code reads them, for the providers whose tools are ours. */
export class ToolRules {
  readonly #allowed: Rule[];
  readonly #denied: Rule[];
  readonly #pathMatchers = new Map<string, PathMatcher>();

  constructor(private readonly member: Pick<Member, 'name' | 'allowed' | 'disallowed' | 'vibe' | 'directories'>) {
    this.#allowed = readRules(member.vibe ? ['*'] : [...READING, ...member.allowed]);
    this.#denied = readRules(member.disallowed);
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

  /** Whether it is left out of every listing, search and read. */
  hides(real: string): boolean {
    return READING.some((tool) => this.#deniesPath(tool, real));
  }

  checkPath(tool: string, real: string): void {
    const isAllowed = this.#allows(tool, (pattern) => this.#isAt(pattern, real));
    // An edit shows whether a text is in the file.
    if (!isAllowed || this.#deniesPath(tool, real) || this.hides(real)) throw this.#refusal(tool, real);
  }

  /** A sentence for the model, when the tool has only some uses. */
  describe(tool: string): string {
    const rules = this.#for(tool, this.#allowed);
    return rules.length > 0 && rules.every(({ only }) => only)
      ? ` Allowed: ${rules.map(({ only }) => only).join(', ')}.`
      : '';
  }

  checkHost(host: string): void {
    const matches = (pattern: string): boolean =>
      fits(pattern.replace(/^domain:/, '').toLowerCase(), host.replace(/\.$/, ''));
    if (!this.#allows('WebFetch', matches)) throw this.#refusal('WebFetch', host);
  }

  /** Every command of a line must be allowed, and none denied. */
  checkCommand(line: string): void {
    const matches = (command: string) => (pattern: string) =>
      [pattern.replace(/:\*$/, ' *'), pattern.replace(/[: ]\*$/, '')].some((form) => fits(form, command));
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
        .replace(WRAPPERS, '')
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

  /** What is denied is denied in each of the member's directories. */
  #deniesPath(tool: string, real: string): boolean {
    return this.#for(tool, this.#denied).some(
      ({ only }) => only && this.member.directories.some((directory) => this.#isAt(only, real, directory)),
    );
  }

  #isAt(pattern: string, real: string, directory = this.member.directories[0]!): boolean {
    const key = `${directory}\0${pattern}`;
    if (!this.#pathMatchers.has(key)) this.#pathMatchers.set(key, pathMatcher(pattern, directory));
    return this.#pathMatchers.get(key)!(real);
  }

  #allows(tool: string, matches: (pattern: string) => boolean): boolean {
    const applies = ({ only }: Rule): boolean => !only || matches(only);
    return this.#for(tool, this.#allowed).some(applies) && !this.#for(tool, this.#denied).some(applies);
  }

  #for(tool: string, rules: Rule[]): Rule[] {
    const names = [tool, ...(ALSO_CALLED[tool] ?? [])];
    return rules.filter(
      (rule) =>
        names.some((name) => fits(rule.tool, name)) ||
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

/** Patterns are .gitignore's, in any letter case: from the directory, from the top after `//`, and from home after `~/`. */
function pathMatcher(pattern: string, directory: string): PathMatcher {
  const full = fullPathOf(pattern, directory);
  const [start, rest] = full ?? [directory, pattern.replace(/^\.\//, '')];
  const isAnchored = /\/./.test(pattern) || full !== undefined || rest !== pattern;
  // The part before any wildcard is resolved, since it may hold `..` or a link, and files come by their real paths.
  const [plain = ''] = (isAnchored && /^([^*?[\\/]*(\/|$))*/.exec(rest)) || [];
  const base = realPath(join(start, plain)).toLowerCase();
  const glob = rest.slice(plain.length);
  const matcher = ignore().add(isAnchored ? `/${glob}` : glob);
  return (real) => {
    const path = real.toLowerCase();
    return isInside(base, path) && (!glob || (path !== base && matcher.ignores(relativeTo(base, path))));
  };
}
