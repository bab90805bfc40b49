import { basename, join } from 'node:path';
import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { filledText } from '../../../contract/parameters.ts';
import { clip, formatBytes, formatCount, plural } from '../../../contract/text.ts';
import { isDirectory } from '../../../platform/paths.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import type { Part } from '../../inference/parts/part.ts';
import { locate } from '../../workspace/workspace.ts';
import { inspectFrom, targetOf } from './inspect.ts';
import { answersOf, measureAll, type Check } from './measured.ts';
import { recipe, runParameters, several, type RecipeContext } from './recipe.ts';
import { joined, shortfall, type SwarmReport } from './report.ts';
import type { Kind, Survey } from './survey-job.ts';
import type { Assignee, Swarm } from './swarm.ts';
import { synthesisOf } from './synthesis.ts';

const SHOWN_NAMES = 100;
const OPENING_CHARACTERS = 300;
const README = /^readme(\.(md|markdown|rst|txt|adoc))?$/i;

const TITLES: Record<Kind, string> = {
  entries: 'Entries',
  files: 'Files',
  overTenMb: 'Files over 10 MB',
  stale: 'Files not used for 30 days',
  mainFiles: 'Source and settings files in the top two levels',
  logs: 'Log files',
  bigLogs: 'Log files over 1 MB',
  backups: 'Backup and swap files',
  leftovers: 'Stray .pyc and temporary files',
  caches: 'Cache and dependency folders',
  pythonCaches: '__pycache__ folders',
  environments: 'Virtual environments',
  emptyFolders: 'Empty folders',
  unreadable: 'Could not be measured',
};

function describe({ tallies }: Survey, kind: Kind, shown = 20): string {
  const { count, bytes, largest } = tallies[kind];
  if (count === 0) return `${TITLES[kind]}: none.`;
  const lines = largest.slice(0, shown).map((entry) => `  ${entry.path} ${formatBytes(entry.bytes)}`);
  const more = count > lines.length ? [`  and ${formatCount(count - lines.length)} smaller`] : [];
  return [`${TITLES[kind]}: ${formatCount(count)}, ${formatBytes(bytes)} in all.`, ...lines, ...more].join('\n');
}

type Finding = [label: string, answer: (survey: Survey) => string];

const listing = (label: string, ...kinds: Kind[]): Finding => [
  label,
  (survey) => kinds.map((kind) => describe(survey, kind)).join('\n'),
];
const SIZES = listing('Size of each entry', 'entries');

const ANALYSES = {
  full: [
    SIZES,
    listing('Python caches', 'pythonCaches'),
    listing('Large logs', 'bigLogs'),
    listing('Clean-up candidates', 'caches', 'backups', 'leftovers', 'emptyFolders'),
  ],
  redundant: [
    listing('Python caches', 'pythonCaches'),
    listing('Virtual environments', 'environments'),
    listing('Leftovers and large logs', 'leftovers', 'bigLogs'),
    listing('Unused files', 'stale'),
  ],
  sizes: [
    SIZES,
    ['Largest files', (survey) => describe(survey, 'files', 10)],
    listing('Large files', 'overTenMb'),
    ['Counts', ({ tallies, folders }) => `${plural(tallies.files.count, 'file')} in ${plural(folders, 'folder')}.`],
  ],
  cleanup: [
    listing('Logs', 'logs'),
    listing('Caches', 'caches'),
    listing('Backups', 'backups'),
    listing('Empty folders', 'emptyFolders'),
  ],
} satisfies Record<string, Finding[]>;

/** A kind of project, and the file that shows it. */
const MANIFESTS: [kind: string, name: RegExp][] = [
  ['Node.js', /^package\.json$/],
  ['Python', /^(pyproject\.toml|setup\.py|requirements\.txt)$/],
  ['Rust', /^Cargo\.toml$/],
  ['Go', /^go\.mod$/],
  ['Java or Kotlin', /^(pom\.xml|build\.gradle(\.kts)?)$/],
  ['.NET', /\.(sln|csproj)$/],
  ['Ruby', /^Gemfile$/],
  ['PHP', /^composer\.json$/],
  ['Swift', /^Package\.swift$/],
  ['C or C++', /^(CMakeLists\.txt|meson\.build)$/],
];

function overview({ names }: Survey): string {
  const kinds = MANIFESTS.flatMap(([kind, pattern]) => {
    const name = names.find((each) => pattern.test(each));
    return name ? `${kind} (${name})` : [];
  });
  const more = names.length > SHOWN_NAMES ? `, and ${formatCount(names.length - SHOWN_NAMES)} more` : '';
  const contents = names.slice(0, SHOWN_NAMES).join(', ') || 'nothing';
  return `Project type: ${kinds.join(', ') || 'not recognised'}.\nIt holds: ${contents}${more}`;
}

function folderOf(given: string, { workspace }: RecipeContext): string {
  const folder = locate(workspace, given);
  if (isDirectory(folder)) return folder;
  throw new HomeswarmError('not_found', `There is no folder "${given}" (looked for ${folder}). Check the path.`);
}

function surveyOf(root: string, { workspace: { home }, task }: Swarm): Promise<Survey> {
  task.report('Measuring the folder');
  return runJob(
    'survey',
    { root, home },
    { seconds: 300, doing: `Measuring ${root}`, remedy: 'Name a smaller folder.' },
  );
}

const checksOf = (findings: Finding[], survey: Survey): Check[] =>
  findings.map(([label, answer]) => ({ label, answer: () => answer(survey) }));

/** Sizes that leave something out must not pass for whole ones. */
const gapsOf = (survey: Survey): SwarmReport =>
  survey.tallies.unreadable.count > 0 ? { incomplete: describe(survey, 'unreadable', 5) } : {};

interface AnalysisInput {
  folder: string;
  type: keyof typeof ANALYSES;
  synthesize: boolean;
}

export const deepAnalysisSwarm = recipe<AnalysisInput>()({
  description:
    "Measure a folder's sizes, caches and clean-up candidates. analysis_type: full, redundant, sizes or cleanup.",
  readOnly: true,
  input: {
    target_path: filledText,
    analysis_type: z.string().default('full'),
    synthesize: z.boolean().default(true),
    ...runParameters,
  },
  prepare({ target_path, analysis_type, synthesize }, place) {
    const name = analysis_type.trim().toLowerCase();
    const type = Object.hasOwn(ANALYSES, name) ? (name as AnalysisInput['type']) : 'full';
    const input = { folder: folderOf(target_path, place), type, synthesize };
    return { title: target_path, staffing: { roles: [...several(4, 'worker'), 'synthesizer'] }, input };
  },
  async run({ folder, type, synthesize }, swarm) {
    const survey = await surveyOf(folder, swarm);
    const findings = await measureAll(swarm, 'worker', checksOf(ANALYSES[type], survey));
    const purpose = 'Say what takes the space in this folder, and what could be cleaned up.';
    return joined(
      { target: folder, analysis_type: type },
      gapsOf(survey),
      await synthesisOf(swarm, synthesize, answersOf(findings), purpose),
      { findings, summary: findings.map(({ answer }) => answer) },
    );
  },
});

const ABOUT = {
  name: 'README',
  query: 'readme overview about features install requirements usage',
  brief: 'What does the file above say that this project is, does and needs?',
};

/** The README, and when `deep` the manifests and other documents beside it. */
async function readUp(assignee: Assignee, folder: string, { names }: Survey, deep: boolean): Promise<string> {
  const { swarm } = assignee;
  const isWanted = (name: string): boolean =>
    README.test(name) ||
    (deep && (/\.(md|rst|adoc)$/i.test(name) || MANIFESTS.some(([, pattern]) => pattern.test(name))));
  const paths = names.filter(isWanted).map((name) => join(folder, name));
  if (paths.length === 0) return 'There is no README.';
  // The other findings need no model, so they do not wait for a host.
  await swarm.deps.backends.choose({ name: swarm.modelFor('scout') });
  const target = await targetOf(paths, swarm);
  // The caller named only their folder.
  const sources = target.sources.map((source) => ({ ...source, showsSecrets: false }));
  const { texts, coverage, parts } = await inspectFrom([ABOUT], { ...target, sources }, swarm, assignee);
  if (!texts[0]) throw new HomeswarmError('bad_reply', coverage);
  return [openingOf(parts), texts[0], coverage].filter(Boolean).join('\n');
}

/** A README's first lines of prose mostly say what the project is, and need no model. */
function openingOf(parts: Part[]): string | undefined {
  const start = parts.find(({ label, firstLine }) => firstLine === 1 && README.test(basename(label)));
  const lines = start?.text.split('\n').filter((line) => /^(> )?[\p{L}*`]/u.test(line) && !line.startsWith('```'));
  return lines?.length ? `${start!.label} starts: ${clip(lines.slice(0, 2).join(' '), OPENING_CHARACTERS)}` : undefined;
}

export const reconSwarm = recipe<{ folder: string; deep: boolean; synthesize: boolean }>()({
  description: 'Survey a project folder: its type, sizes, main files and README. deep: also its manifests and docs.',
  readOnly: true,
  input: {
    target_path: filledText,
    deep: z.boolean().default(false),
    synthesize: z.boolean().default(true),
    ...runParameters,
  },
  prepare: ({ target_path, deep, synthesize }, place) => ({
    title: target_path,
    staffing: { roles: [...several(4, 'scout'), 'synthesizer'] },
    input: { folder: folderOf(target_path, place), deep, synthesize },
  }),
  async run({ folder, deep, synthesize }, swarm) {
    const survey = await surveyOf(folder, swarm);
    const findings = await measureAll(swarm, 'scout', [
      ...checksOf([['Contents and project type', overview], SIZES, listing('Main files', 'mainFiles')], survey),
      { label: 'README', answer: (assignee) => readUp(assignee, folder, survey, deep) },
    ]);
    // A model takes a remark on our reading, such as its coverage, for a fact about the project.
    const facts = answersOf(findings).map((answer) =>
      answer.replace(/^(Coverage: |Dropped |No checked finding).*/gm, ''),
    );
    return joined(
      { incomplete: shortfall(findings, 'finding'), target: folder },
      gapsOf(survey),
      await synthesisOf(swarm, synthesize, facts, 'Say what this project is and how it is laid out.'),
      { findings },
    );
  },
});
