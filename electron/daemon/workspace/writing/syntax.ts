import {
  parse as parseJson,
  printParseErrorCode,
  type ParseError,
  type ParseOptions,
} from 'jsonc-parser/lib/esm/main.js';
import { parseTOML } from 'toml-eslint-parser';
import { parseAllDocuments } from 'yaml';
import { messageOf } from '../../../contract/errors.ts';
import { grammarFor, isScript, syntaxExtensionOf, type Grammar } from '../reading/grammars.ts';
import { parseScript } from '../reading/parse-script.ts';
import { isProse, languageOf } from '../syntax/language.ts';
import { pythonErrors } from './python-syntax.ts';

/** The syntax errors in a text. */
type Checker = (text: string, extension: string) => string[] | Promise<string[]>;

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
const firstLineOf = (error: unknown): string => messageOf(error).split('\n')[0]!;

function thrownBy(parse: () => unknown): string[] {
  try {
    parse();
    return [];
  } catch (error) {
    return [firstLineOf(error)];
  }
}

const script: Checker = (text, extension) => thrownBy(() => parseScript(text, extension));

function jsonErrors(text: string, options: ParseOptions): string[] {
  const errors: ParseError[] = [];
  parseJson(text, errors, options);
  return errors.map(({ error, offset }) => `${printParseErrorCode(error)} at line ${lineAt(text, offset)}`);
}

// Strict, so that a file without comments or trailing commas cannot gain one. Those that it has count on both sides.
const json: Checker = (text) => jsonErrors(text, { disallowComments: true });

const lenientJson: Checker = (text) => jsonErrors(text, { allowTrailingComma: true });

const yaml: Checker = (text) => parseAllDocuments(text).flatMap(({ errors }) => errors.map(firstLineOf));

const toml: Checker = (text) => thrownBy(() => parseTOML(text));

const grammar =
  ({ language, load }: Grammar): Checker =>
  async (text) => {
    const errors: string[] = [];
    const enter = ({ type, from }: { type: { isError: boolean }; from: number }): void => {
      if (type.isError && errors.length < 1000) errors.push(`syntax error at line ${lineAt(text, from)}`);
    };
    const tree = (await load()).parser.parse(text);
    tree.iterate({ enter });
    if (language !== 'python') return errors;
    return [...errors, ...pythonErrors(tree, text).map(({ what, at }) => `${what} at line ${lineAt(text, at)}`)];
  };

/** For languages with no parser here. */
const brackets: Checker = (text) => {
  const code = text.replace(/"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|\/\/.*/g, '');
  const unbalanced = ['()', '[]', '{}'].filter((pair) => code.split(pair[0]!).length !== code.split(pair[1]!).length);
  return unbalanced.map((pair) => `unbalanced ${pair}`);
};

const CHECKERS: [extensions: RegExp, checker: Checker][] = [
  [/^\.jsonc?$/, json],
  [/^\.ya?ml$/, yaml],
  [/^\.toml$/, toml],
  [/^\.(cs|kts?|swift|scala|dart|rb|lua|zig|vue|svelte|scss|less|sql|tf|proto)$/, brackets],
];

function checkerFor(extension: string): Checker | undefined {
  const own = grammarFor(extension);
  if (own) return grammar(own);
  return isScript(extension) ? script : CHECKERS.find(([extensions]) => extensions.test(extension))?.[1];
}

/** A syntax error that an edit brought in. Errors that the file had before are not the edit's. */
export async function newSyntaxError(path: string, before: string, after: string): Promise<string | undefined> {
  const extension = syntaxExtensionOf(path);
  const check = checkerFor(extension);
  return check && newError(check, extension, before, after);
}

/** Whether a parser takes the text, so that "no new syntax error" is more than a count of brackets. Prose has no syntax. */
export async function isParsed(path: string, text: string): Promise<boolean> {
  const extension = syntaxExtensionOf(path);
  const check = checkerFor(extension);
  if (!check) return isProse(languageOf(path));
  return check !== brackets && ((check !== script && check !== toml) || (await check(text, extension)).length === 0);
}

async function newError(check: Checker, extension: string, before: string, after: string): Promise<string | undefined> {
  const errors = await check(after, extension);
  if (errors.length === 0) return undefined;
  // That an empty file is no JSON excuses nothing.
  const earlier = before === '' ? [] : await check(before, extension);
  // These stop at their first error, so of a file that they already rejected they can tell nothing more.
  if (earlier.length > 0 && (check === script || check === toml)) return newError(brackets, extension, before, after);
  // A comment that went must not make up for a real error that came.
  if (check === json && errors.length <= earlier.length) return newError(lenientJson, extension, before, after);
  return errors.length > earlier.length ? (errors.find((error) => !earlier.includes(error)) ?? errors[0]) : undefined;
}
