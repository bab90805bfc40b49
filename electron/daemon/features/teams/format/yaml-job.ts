import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, type Node } from 'yaml';
import type { Finding } from '../../../../contract/team.ts';
import { MOST_CHARACTERS } from './values.ts';

/** @limit Values in a file, with its aliases expanded */
const MOST_VALUES = 100_000;
const NO_BREAK = 'The line has a no-break space, as text from a web page may. Replace it with a plain one.';

export interface ParsedYaml {
  data: unknown;
  /** Where each key and item is written, by its path joined with newlines. */
  lines: Map<string, number>;
  problems: Finding[];
  warnings: Finding[];
}

interface Size {
  values: number;
  characters: number;
}

/** A worker's job, since the file decides what it costs. */
export function run(text: string): ParsedYaml {
  const lineCounter = new LineCounter();
  // Ruby's parser, for which these files were written, merges `<<` and lets the last of two equal keys win.
  const document = parseDocument(text, { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false });
  const lineOf = (node: unknown): number => lineCounter.linePos((node as Node | null)?.range?.[0] ?? 0).line;
  const parsed: ParsedYaml = { data: undefined, lines: new Map(), problems: [], warnings: [] };
  // What follows a first syntax error is mostly its echo.
  for (const { pos, message, code } of document.errors.slice(0, 1)) {
    const fault = code === 'MULTIPLE_DOCS' ? 'It holds more than one document' : message.replace(/\.$/, '');
    const { line } = lineCounter.linePos(pos[0]);
    parsed.problems.push({ line, message: `Invalid YAML. ${fault}. ${remedyFor(text.split('\n', line).at(-1)!)}` });
  }
  if (parsed.problems.length > 0) return parsed;

  // Measured on the tree, where an alias costs one look-up, before anything is expanded.
  const anchors = new Map<string, Size>();
  function measure(node: unknown, path: string[]): Size {
    if (isAlias(node)) {
      const size = anchors.get(node.source);
      const message = `*${node.source} names no anchor that is complete before it. Define &${node.source} above, or quote the value.`;
      if (!size) parsed.problems.push({ line: lineOf(node), message });
      return size ?? { values: 1, characters: 0 };
    }
    const { anchor } = (node ?? {}) as Node;
    if (anchor) anchors.delete(anchor);
    const size = { values: 1, characters: isScalar(node) ? String(node.value).length : 0 };
    const keys = new Set<string>();
    const children = isMap(node) ? node.items : isSeq(node) ? node.items.map((value) => ({ key: null, value })) : [];
    for (const [index, { key, value }] of children.entries()) {
      const name = isScalar(key) ? String(key.source ?? key.value) : String(index);
      const line = lineOf(key ?? value);
      if (keys.has(name) && name !== '<<') {
        parsed.warnings.push({ line, message: `"${name}" is written twice, and only this one counts. Remove one.` });
      }
      // Pasted indentation makes it a key of the level above, where it would be ignored.
      if (name.startsWith('\u00A0') && parsed.problems.length === 0) parsed.problems.push({ line, message: NO_BREAK });
      keys.add(name);
      parsed.lines.set([...path, name].join('\n'), line);
      for (const part of [...(key ? [measure(key, path)] : []), measure(value, [...path, name])]) {
        size.values += part.values;
        size.characters += part.characters;
      }
    }
    if (anchor) anchors.set(anchor, size);
    return size;
  }
  const { values, characters } = measure(document.contents, []);
  if (values > MOST_VALUES || characters > MOST_CHARACTERS) {
    const message = 'With its aliases expanded the file has over 100,000 values or 8 MB of text. Use fewer aliases.';
    parsed.problems.push({ line: 1, message });
  }
  if (parsed.problems.length > 0) return parsed;
  try {
    return { ...parsed, data: document.toJS({ maxAliasCount: -1 }) };
  } catch (error) {
    return {
      ...parsed,
      problems: [{ line: 1, message: `Invalid YAML. ${(error as Error).message}. Check each "<<".` }],
    };
  }
}

function remedyFor(line: string): string {
  if (line.includes('\u00A0')) return NO_BREAK;
  if (line.startsWith('```')) return 'Remove the ``` lines.';
  return 'Check the indentation, and quote values that hold ": ", "*" or "#".';
}
