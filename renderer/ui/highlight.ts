import type { refractor as Refractor } from 'refractor';
import { shallowRef } from 'vue';

// Grammars are regular expressions, whose time grows faster than their text. The page must not wait for them.
const MOST_CHARACTERS = 30_000;
const LONGEST_LINE = 500;

/** By the kind of token. Any other keeps the colour of what it stands in. */
const COLOURS = new Map(
  Object.entries({
    'text-soft': 'comment prolog doctype',
    'text-keyword': 'keyword tag selector atrule important',
    'text-string': 'string char regex attr-value',
    'text-number': 'number boolean constant property attr-name key',
    'text-name': 'function class-name title',
  }).flatMap(([colour, kinds]) => kinds.split(' ').map((kind) => [kind, colour])),
);

/** The extensions that are not also the name of a grammar. */
const GRAMMARS = new Map(
  Object.entries({
    javascript: 'mjs cjs jsx',
    typescript: 'mts cts tsx',
    markup: 'vue svelte htm',
    cpp: 'cc cxx h hpp',
    rust: 'rs',
    perl: 'pl',
    bash: 'zsh',
    json: 'jsonl jsonc',
    ini: 'toml cfg',
  }).flatMap(([grammar, extensions]) => extensions.split(' ').map((extension) => [extension, grammar])),
);

type Node = ReturnType<typeof Refractor.highlight>['children'][number];

/** A stretch of one line. */
export interface Piece {
  text: string;
  colour?: string;
  /** In a diff: these are the words that changed. */
  isMarked?: boolean;
}

const refractor = shallowRef<typeof Refractor>();
let loading: Promise<unknown> | undefined;

/** Each line in coloured pieces. `kind` is a language or a file's name. The colours arrive with the grammars. */
export function highlight(lines: string[], kind: string): Piece[][] {
  const plain = (): Piece[][] => lines.map((text) => [{ text }]);
  const text = lines.join('\n');
  if (!kind || text.length > MOST_CHARACTERS || lines.some(({ length }) => length > LONGEST_LINE)) return plain();
  // Without them, code is merely uncoloured.
  loading ??= import('refractor').then((loaded) => (refractor.value = loaded.refractor)).catch(() => undefined);
  const name = kind
    .split(/[./\\]/)
    .at(-1)!
    .toLowerCase();
  const grammar = GRAMMARS.get(name) ?? name;
  if (!refractor.value?.listLanguages().includes(grammar)) return plain();

  const pieces: Piece[][] = [[]];
  function visit(node: Node, colour?: string): void {
    if (node.type === 'element') {
      const own = (node.properties.className as string[]).map((each) => COLOURS.get(each)).find(Boolean);
      for (const child of node.children) visit(child, own ?? colour);
    } else if (node.type === 'text')
      node.value.split('\n').forEach((part, index) => {
        if (index > 0) pieces.push([]);
        if (part) pieces.at(-1)!.push({ text: part, colour });
      });
  }
  for (const node of refractor.value.highlight(text, grammar).children) visit(node);
  return pieces;
}
