import { basename } from 'node:path';
import { extensionOf, isMarkdown } from '../reading/formats.ts';

/** By the names that Prism gives them. */
const EXTENSIONS = {
  javascript: 'js jsx mjs cjs',
  typescript: 'ts tsx mts cts',
  python: 'py pyi',
  go: 'go',
  rust: 'rs',
  java: 'java',
  cpp: 'c h cc cpp cxx hpp',
  php: 'php',
  css: 'css',
  scss: 'scss less',
  csharp: 'cs',
  kotlin: 'kt kts scala dart groovy gradle proto zig',
  swift: 'swift',
  ruby: 'rb rake gemspec gemfile rakefile',
  lua: 'lua',
  perl: 'pl pm',
  r: 'r',
  sql: 'sql',
  bash: 'sh bash zsh dockerfile',
  makefile: 'mk makefile',
  markup: 'html htm xml svg vue svelte',
  yaml: 'yml yaml',
  json: 'json jsonc json5',
  ini: 'ini cfg toml properties conf',
  text: 'txt text rst adoc rdoc',
};

export type Language = keyof typeof EXTENSIONS | 'markdown' | 'unknown';

const LANGUAGES = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, all]) => all.split(' ').map((each) => [each, language as Language])),
);

export function languageOf(path: string): Language {
  if (isMarkdown(path)) return 'markdown';
  return LANGUAGES.get(extensionOf(path).slice(1) || basename(path).toLowerCase()) ?? 'unknown';
}

export const isProse = (language: Language): boolean => language === 'markdown' || language === 'text';

export const isData = (language: Language): boolean => ['yaml', 'json', 'ini'].includes(language);

export const isJavaScript = (language: Language): boolean => language === 'javascript' || language === 'typescript';

/** What starts a comment that runs to the end of its line. */
export function lineCommentOf(language: Language): string | undefined {
  if (['python', 'ruby', 'perl', 'r', 'bash', 'makefile', 'yaml', 'ini'].includes(language)) return '#';
  if (['lua', 'sql'].includes(language)) return '--';
  return ['css', 'markup', 'json', 'markdown', 'text', 'unknown'].includes(language) ? undefined : '//';
}

/** Older set-ups turn JSX into calls of `React`, which the file never names. */
export const mayNeedReact = (language: Language, text: string): boolean =>
  isJavaScript(language) && /<\/|\/>/.test(text);
