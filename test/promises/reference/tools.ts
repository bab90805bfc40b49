import { readFileSync } from 'node:fs';
import { tools, toolsets } from '../../../electron/daemon/main/registry.ts';
import type { Tool } from '../../../electron/daemon/operations/operation.ts';
import { schemaOf } from '../definitions.ts';
import type { Fields } from '../fields.ts';
import { code, GENERATED, propertyTable, prose } from './markdown.ts';

/** What real calls returned, which results.test.ts holds the tools to. */
const RESULTS: Record<string, Fields> = JSON.parse(readFileSync('test/fixtures/promises/results.json', 'utf8'));

/** The fields of a JSON result, with those of the items of its lists. */
function resultLine(name: string) {
  const paths = Object.keys(RESULTS[`tool ${name}`] ?? RESULTS[`runtime tool ${name}`] ?? {});
  const below = (parent: string) =>
    paths.flatMap((path) => (path.startsWith(parent) && /^\.\w+$/.test(path.slice(parent.length)) ? path : []));
  const list = (parent: string): string =>
    below(parent)
      .map((path) => [code(path.slice(parent.length + 1)), list(`${path}[]`).replace(/.+/, '($&)')].join(' ').trim())
      .join(', ');
  if (list('[]')) return `Returns a list with ${list('[]')}.`;
  return list('') && `Returns ${list('')}.`;
}

function toolSection(name: string) {
  const { description, input, readOnly }: Tool = tools[name as keyof typeof tools];
  const words = `${prose(description)}${readOnly ? ' Changes nothing.' : ''}`;
  return [`### ${name}`, words, propertyTable('Parameter', schemaOf(input)), resultLine(name)];
}

export function toolReference() {
  const sets = Object.entries(toolsets).filter(([set]) => set !== 'all') as [string, string[]][];
  const homeOf = (name: string) => sets.find(([, names]) => names.includes(name))?.[0] ?? 'all';
  const links = (names: string[]) => names.map((name) => `[${code(name)}](#${name})`).join(', ');
  return [
    '# Tool reference',
    GENERATED,
    'Each tool as a calling model sees it. [Prompts and tasks](tasks.md) explains how they work, and what they share.',
    ...sets.map(([set, names]) => `- ${code(set)}: ${links(names)}`),
    ...Object.keys(toolsets).flatMap((set) => {
      const names = toolsets.all.filter((name) => homeOf(name) === set);
      return names.length > 0 ? [set === 'all' ? '## Only in all' : `## In ${set}`, ...names.flatMap(toolSection)] : [];
    }),
  ];
}
