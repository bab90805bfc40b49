import type { Tree } from '@lezer/common';
import { extensionOf } from './formats.ts';
import { keepingLast } from './last-result.ts';

export interface Parser {
  parse(text: string): Tree;
}

/** Valid code at which a grammar loses its way, and the character that it is filled with for the parser. */
type Gap = [pattern: RegExp, filler: string];

const NESTED_TYPE_ARGUMENTS: Gap = [/(?<=[A-Z]\w{0,80})<[\w\s,.?&[\]]*>(?=[>,])/g, ' '];

const GAPS = {
  python: [[/\byield(?=[ \t]*(?:[)#]|\r?$))/gm, '1']],
  go: [
    [/\b(?:true|false)(?=[ \t]*(?:\r?$|\/[/*]))/gm, '1'],
    [/(?<=\bfor )range\b/g, ' '],
  ],
  java: [
    NESTED_TYPE_ARGUMENTS,
    NESTED_TYPE_ARGUMENTS,
    NESTED_TYPE_ARGUMENTS,
    // These are keywords only in a module's declaration.
    [/\b(?:to|with|open|opens|module|exports|requires|uses|provides|transitive)\b(?! (?!instanceof)\w)/g, 'a'],
  ],
} satisfies Record<string, Gap[]>;

type Load = () => Promise<{ parser: Parser }>;

/** The text keeps its length, so the tree's offsets are those of the original. */
function loader(load: Load, gaps: Gap[] = []): Load {
  const fill = (text: string, [pattern, filler]: Gap): string =>
    text.replace(pattern, (found) => found.replace(/\S/g, filler));
  let parse: Parser['parse'];
  return async () => {
    const { parser } = await load();
    return { parser: { parse: (parse ??= keepingLast((text: string) => parser.parse(gaps.reduce(fill, text)))) } };
  };
}

const GRAMMARS = [
  { language: 'python', extensions: /^\.pyi?$/, load: loader(() => import('@lezer/python'), GAPS.python) },
  { language: 'go', extensions: /^\.go$/, load: loader(() => import('@lezer/go'), GAPS.go) },
  { language: 'rust', extensions: /^\.rs$/, load: loader(() => import('@lezer/rust')) },
  { language: 'java', extensions: /^\.java$/, load: loader(() => import('@lezer/java'), GAPS.java) },
  { language: 'cpp', extensions: /^\.(c|h|cc|cpp|cxx|hpp)$/, load: loader(() => import('@lezer/cpp')) },
  { language: 'css', extensions: /^\.css$/, load: loader(() => import('@lezer/css')) },
  { language: 'php', extensions: /^\.php$/, load: loader(() => import('@lezer/php')) },
] as const;

export interface Grammar {
  language: (typeof GRAMMARS)[number]['language'];
  load: Load;
}

export const grammarFor = (extension: string): Grammar | undefined =>
  GRAMMARS.find(({ extensions }) => extensions.test(extension));

/** JavaScript or TypeScript, which `parseScript` reads. */
export const isScript = (extension: string): boolean => /^(\.d)?\.[cm]?[jt]sx?$/.test(extension);

/** A declaration file's has two parts, since its syntax differs. */
export const syntaxExtensionOf = (path: string): string => /\.d\.[cm]?ts$/.exec(path)?.[0] ?? extensionOf(path);
