import type { Tree } from '@lezer/common';
import { extensionOf } from './formats.ts';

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

/** The text keeps its length, so the tree's offsets are those of the original. */
const bridged =
  (gaps: Gap[]) =>
  ({ parser }: { parser: Parser }): { parser: Parser } => {
    const fill = (text: string, [pattern, filler]: Gap): string =>
      text.replace(pattern, (found) => found.replace(/\S/g, filler));
    return { parser: { parse: (text) => parser.parse(gaps.reduce(fill, text)) } };
  };

const GRAMMARS = [
  { language: 'python', extensions: /^\.pyi?$/, load: () => import('@lezer/python').then(bridged(GAPS.python)) },
  { language: 'go', extensions: /^\.go$/, load: () => import('@lezer/go').then(bridged(GAPS.go)) },
  { language: 'rust', extensions: /^\.rs$/, load: () => import('@lezer/rust') },
  { language: 'java', extensions: /^\.java$/, load: () => import('@lezer/java').then(bridged(GAPS.java)) },
  { language: 'cpp', extensions: /^\.(c|h|cc|cpp|cxx|hpp)$/, load: () => import('@lezer/cpp') },
  { language: 'css', extensions: /^\.css$/, load: () => import('@lezer/css') },
  { language: 'php', extensions: /^\.php$/, load: () => import('@lezer/php') },
] as const;

export interface Grammar {
  language: (typeof GRAMMARS)[number]['language'];
  load: () => Promise<{ parser: Parser }>;
}

export const grammarFor = (extension: string): Grammar | undefined =>
  GRAMMARS.find(({ extensions }) => extensions.test(extension));

/** JavaScript or TypeScript, which `parseScript` reads. */
export const isScript = (extension: string): boolean => /^(\.d)?\.[cm]?[jt]sx?$/.test(extension);

/** A declaration file's has two parts, since its syntax differs. */
export const syntaxExtensionOf = (path: string): string => /\.d\.[cm]?ts$/.exec(path)?.[0] ?? extensionOf(path);
