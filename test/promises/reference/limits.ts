import { readdirSync, readFileSync } from 'node:fs';
import { formatCount } from '../../../electron/contract/text.ts';
import { withSlashes } from '../../../electron/platform/paths.ts';
import { GENERATED, table } from './markdown.ts';
import { documentedIn } from './source.ts';

/** A limit stands under the first heading that its file's path matches. */
const SECTIONS: Record<string, RegExp> = {
  'Requests and files': /contract\/limits|workers|operations\/|features\/edit\//,
  'What is kept': /store\/|index-cache|rotating-file/,
  Clients: /client-configs\/(?!server-specs)|large-reads/,
  'Models and hosts': /engine\/|scheduler\//,
  'Paired machines': /fleet/,
  'Permissions and programs': /grant|sandbox|processes/,
  Agents: /\/agent\//,
  'Tool servers': /tool-server|server-specs/,
  Colonies: /colonies/,
  Teams: /teams/,
  'The OpenAI-style endpoint': /openai|relay/,
  Streaming: /compat\/stream/,
  'Drop-ins': /compat/,
};

const SECONDS = { day: 86_400, hour: 3600, minute: 60, second: 1 };
const BYTES = { GB: 2 ** 30, MB: 2 ** 20, KB: 2 ** 10, bytes: 1 };

/** In the largest unit that gives it exactly. */
function exactly(value: number, units: Record<string, number>) {
  const [unit, size] = Object.entries(units).find(([, size]) => value % size === 0)!;
  return `${formatCount(value / size)} ${unit}${units === SECONDS && value !== size ? 's' : ''}`;
}

function amount(value: number, unit = '') {
  if (unit === 'bytes') return exactly(value, BYTES);
  const seconds = { milliseconds: value / 1000, seconds: value, minutes: value * 60 }[unit];
  return seconds ? exactly(seconds, SECONDS) : `${formatCount(value)} ${unit}`.trim();
}

/** A constant is listed when its doc comment has `@limit {unit} What it limits`. A count needs no unit. */
function limitsIn(file: string) {
  return documentedIn(file).flatMap(({ name, comment, value }) => {
    const [, unit, what] = /@limit (?:\{(.+?)\} )?(.+)/.exec(comment) ?? [];
    if (!what) return [];
    const section = Object.keys(SECTIONS).find((heading) => SECTIONS[heading]!.test(file));
    if (!section || typeof value !== 'number') throw new Error(`${name} in ${file} needs a section and a number.`);
    return { section, row: [what, amount(value, unit)] };
  });
}

export function limitsReference() {
  const limits = readdirSync('electron', { recursive: true, encoding: 'utf8' })
    .map((path) => `electron/${withSlashes(path)}`)
    .filter((file) => file.endsWith('.ts') && readFileSync(file, 'utf8').includes('@limit'))
    .sort()
    .flatMap(limitsIn);
  return [
    '# Limits',
    GENERATED,
    'Input past a limit is refused with a message that names it. The [tool reference](tool-reference.md) has the limits of single parameters.',
    ...Object.keys(SECTIONS).flatMap((heading) => [
      `## ${heading}`,
      table(
        ['What', 'Limit'],
        limits.filter(({ section }) => section === heading).map(({ row }) => row),
      ),
    ]),
  ];
}
