import pMap from 'p-map';
import * as z from 'zod';
import type { Citation } from '../../../contract/task.ts';
import { clip, plural } from '../../../contract/text.ts';
import { describeCitation, distinct, locateQuote, STORED_CITATIONS } from '../../inference/evidence/citations.ts';
import { coverageOf, type Coverage } from '../../inference/parts/coverage.ts';
import { mapParts, type Settled } from '../../inference/parts/map.ts';
import type { Part } from '../../inference/parts/part.ts';
import { partTokensFor, planParts } from '../../inference/parts/plan.ts';
import { termsOf } from '../../workspace/search/terms.ts';
import { shapedAs } from '../../inference/replies/own-schema.ts';
import { costOfTokens } from '../../tasks/cost-alone.ts';
import { isWebPage } from '../../workspace/reading/formats.ts';
import { nothingRead } from '../../workspace/reading/inputs.ts';
import { joinOmissions, omissionsOf } from '../../workspace/reading/omissions.ts';
import { framed } from '../../workspace/reading/passage.ts';
import type { ScannedFile } from '../../workspace/reading/scan.ts';
import type { Source } from '../../workspace/reading/source.ts';
import { listSources, refuseOverLimits } from '../../workspace/reading/references.ts';
import { tokensOf } from '../../workspace/reading/tokens.ts';
import type { RecipeContext } from './recipe.ts';
import { allowanceFor, bestParts, describeSelection, type Sought } from './selection.ts';
import type { Assignee, Swarm } from './swarm.ts';

/** @limit Findings for each part and angle of a review */
const FINDINGS_PER_PART = 4;
const SHOWN_PLACES = 3;
const OPINION = "The quotes are checked. What is said of them is the model's opinion, and may be wrong.";

const reply = z.object({
  findings: z.array(z.object({ quote: z.string().max(200), finding: z.string().max(400) })).max(FINDINGS_PER_PART),
});
const shaped = shapedAs(reply);

export interface Target {
  sources: Source[];
  unread?: string[];
  notes: string[];
}

export interface Angle extends Sought {
  name: string;
  /** What to look for, in a sentence or two. */
  brief: string;
}

interface Finding {
  /** The angles from which it was seen. It is shown under the first. */
  angles: string[];
  text: string;
  citations: Citation[];
}

/** What is to be read of a target. */
interface Reading {
  files: Pick<ScannedFile, 'lineCount'>[];
  /** For each angle. */
  parts: Part[][];
  coverage(settled: Settled): Pick<Coverage, 'text' | 'failed' | 'unread' | 'notes'>;
}

/** What one member made of the target. */
interface Inspection extends Settled {
  angle: Angle;
  model: string;
  findings: Finding[];
  /** Findings whose quotes are not in the source. */
  dropped: number;
  /** Parts whose reply held as many findings as it may. */
  full: number;
}

export async function targetOf(references: string[], { deps, workspace }: RecipeContext): Promise<Target> {
  const listing = await listSources(references, workspace, deps.stored);
  refuseOverLimits(listing.sources);
  // A review of a web page is one of its markup.
  return { ...listing, sources: listing.sources.map((source) => ({ ...source, asWritten: isWebPage(source.label) })) };
}

export const textTarget = (label: string, text: string): Target => ({
  sources: [{ label, text: text.replaceAll('\r\n', '\n'), size: Buffer.byteLength(text), showsSecrets: true }],
  notes: [],
});

/** Cuts a target into parts that fit a member's model beside the longest brief: all of it, or else its best excerpts. */
async function cut(
  { sources, ...skipped }: Target,
  angles: Angle[],
  { deps, task }: Swarm,
  model?: string,
): Promise<Reading> {
  const backend = await deps.modelCalls.backendFor({ name: model }, task);
  const question = angles.map(({ brief }) => brief).sort((a, b) => b.length - a.length)[0]!;
  const partTokens = partTokensFor(backend, { question, schema: shaped.schema });
  const pool = deps.modelCalls.poolOf({ backend: model, preferred: backend.name });
  const work = { angles: angles.length, partTokens };
  const allowance = allowanceFor(sources, work, pool.length > 0 ? pool : [backend], deps.speeds);
  if (!allowance) {
    const plan = await planParts({ sources, partTokens, keepsAll: true }, task.signal);
    if (plan.parts.length === 0) throw nothingRead(joinOmissions(skipped, omissionsOf(plan.files)));
    const coverage = (settled: Settled): Coverage => coverageOf(plan, settled, skipped);
    return { files: plan.files, parts: angles.map(() => plan.parts), coverage };
  }

  task.report('Searching the files');
  // One at a time, so that the first builds the index for the others.
  const found = await pMap(angles, (angle) => bestParts(sources, angle, allowance, deps.home), {
    concurrency: 1,
    signal: task.signal,
  });
  const { files } = found[0]!;
  const omissions = joinOmissions(skipped, omissionsOf(files));
  if (files.every(({ error }) => error)) throw nothingRead(omissions);
  const coverage: Reading['coverage'] = ({ done, failures }) => {
    const [reason] = failures.values();
    const failed = reason ? ` ${failures.size} failed: ${clip(reason, 200)}` : '';
    const text = describeSelection(files, [...done.keys()]) + failed;
    return { ...omissions, text, failed: failures.size > 0 || files.some(({ error }) => error) };
  };
  return { files, parts: found.map(({ parts }) => parts), coverage };
}

/** Reads every part from one angle. A part that fails is recorded, and the others go on. */
async function inspect(assignee: Assignee, parts: Part[], angle: Angle): Promise<Inspection> {
  const backend = await assignee.backend();
  const seen = { dropped: 0, full: 0 };

  async function findingsIn(part: Part): Promise<Finding[]> {
    const content =
      `${framed(part, false)}\n\n${angle.brief}\n\nReply with JSON. "findings": the most important ones, ` +
      'or [] if there are none. "quote": the line of the file that shows it, copied exactly. "finding": one sentence.';
    const json = await assignee.jobModel(backend).ask({ messages: [{ role: 'user', content }], ...shaped });
    const { findings } = reply.parse(JSON.parse(json));
    const checked = findings.flatMap(({ quote, finding }) => {
      const [text, citations] = [finding.trim(), locateQuote(part, quote)];
      return text && citations.length > 0 ? { angles: [angle.name], text, citations } : [];
    });
    seen.dropped += findings.length - checked.length;
    if (mergeDuplicates(checked).length === FINDINGS_PER_PART) seen.full++;
    return checked;
  }

  const { results, done, failures } = await mapParts(parts, {
    ask: findingsIn,
    concurrency: assignee.jobModel(backend).slots,
    onFailure: () => true,
    onEnd: (_, { done }) =>
      assignee.swarm.task.report(`${angle.name}: read ${done.size} of ${plural(parts.length, 'part')}`),
  });
  const findings = mergeDuplicates(results.flat());
  assignee.discoveries += findings.length;
  if (failures.size > 0) assignee.failedWith(`${plural(failures.size, 'part')} of ${parts.length} could not be read.`);
  return { angle, model: backend.name, findings, done, failures, ...seen };
}

/** One finding for those that say much the same of one line, or the very same of several. */
function mergeDuplicates(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];
  const byKey = new Map<string, Finding[]>();
  for (const { angles, text, citations } of findings) {
    const keys = [`=${text.toLowerCase()}`, ...citations.map(({ path, line }) => `${path}:${line}`)];
    let finding = keys.flatMap((key) => byKey.get(key) ?? []).find((other) => areAlike(other.text, text));
    if (!finding) merged.push((finding = { angles: [], text, citations: [] }));
    finding.angles = [...new Set([...finding.angles, ...angles])];
    finding.citations = distinct([...finding.citations, ...citations]);
    for (const key of keys) byKey.set(key, [...new Set([...(byKey.get(key) ?? []), finding])]);
  }
  return merged;
}

function areAlike(one: string, other: string): boolean {
  const [first, second] = [one, other].map((text) => [...new Set(termsOf(text))].filter((term) => term.length > 3)) as [
    string[],
    string[],
  ];
  const shared = first.filter((term) => second.includes(term)).length;
  return one === other || shared > 0.5 * Math.min(first.length, second.length);
}

export interface Inspected {
  /** For each inspection, its findings in words. Null when nothing could be read from that angle. */
  texts: (string | null)[];
  /** The same without remarks, for a synthesis. */
  findings: string[];
  coverage: string;
  incomplete?: string;
}

/** Puts the inspections of one target into words, with each finding once. */
function conclude({ task }: Swarm, reading: Reading, inspections: Inspection[]): Inspected {
  const findings = mergeDuplicates(inspections.flatMap((inspection) => inspection.findings));
  const texts = inspections.map(({ angle: { name }, dropped, full, done, failures }) => {
    if (done.size + failures.size === 0) return 'The search found no line for this angle, so nothing was read.';
    const own = findings.filter(({ angles }) => angles[0] === name);
    const shared = findings.filter(({ angles }) => angles.indexOf(name) > 0);
    const lines = [
      ...own.map(describeFinding),
      ...[...new Set(shared.map(({ angles }) => angles[0]))].map((first) => `See also the findings under ${first}.`),
      own.length + shared.length === 0 && (dropped > 0 ? 'No checked finding.' : 'The model reported nothing.'),
      dropped > 0 && `Dropped ${plural(dropped, 'finding')} whose quote is not in the source.`,
      full > 0 && `${plural(full, 'part')} reached the limit of ${FINDINGS_PER_PART} findings, and may hold more.`,
      failures.size > 0 && `INCOMPLETE: ${plural(failures.size, 'part')} could not be read.`,
    ];
    return done.size > 0 ? lines.filter(Boolean).join('\n') : null;
  });

  const failures = new Map(inspections.flatMap((inspection) => [...inspection.failures]));
  const done = new Map(
    inspections.flatMap((inspection) => [...inspection.done]).filter(([part]) => !failures.has(part)),
  );
  const coverage = reading.coverage({ done, failures });
  task.omit(coverage);
  task.record.citations = distinct(findings.flatMap(({ citations }) => citations)).slice(0, STORED_CITATIONS);
  task.aloneTokens = costOfTokens(tokensOf([...new Set(reading.parts.flat())]));
  const incomplete = coverage.failed ? `${coverage.text} Calling again reads only what failed.` : undefined;
  return {
    texts,
    findings: findings.map(describeFinding),
    coverage: findings.length > 0 ? `${coverage.text} ${OPINION}` : coverage.text,
    incomplete,
  };
}

function describeFinding({ text, citations }: Finding): string {
  const places = citations.slice(0, SHOWN_PLACES).map((citation) => `\n  ${describeCitation(citation)}`);
  const rest = citations.slice(SHOWN_PLACES).map(({ path, line }) => `${path}:${line}`);
  return `- ${text}${places.join('')}${rest.length > 0 ? `\n  also ${rest.join(', ')}` : ''}`;
}

/** Each angle goes to a learner of its own, or else all to `assignee`. */
export async function inspectFrom(
  angles: Angle[],
  target: Target,
  swarm: Swarm,
  assignee?: Assignee,
): Promise<Inspected & Pick<Reading, 'files'> & { model: string; parts: Part[] }> {
  const reading = await cut(target, angles, swarm, swarm.modelFor(assignee?.member.role ?? 'learner'));
  const inspections = await pMap(angles, (angle, index) => {
    const read = (own: Assignee): Promise<Inspection> => inspect(own, reading.parts[index]!, angle);
    return assignee ? read(assignee) : swarm.assign('learner', angle.name, read);
  });
  const { files, parts } = reading;
  return { ...conclude(swarm, reading, inspections), model: inspections[0]!.model, files, parts: parts[0]! };
}
