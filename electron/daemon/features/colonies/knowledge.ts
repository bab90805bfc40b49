import pMap from 'p-map';
import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { parseJson } from '../../../contract/json.ts';
import { filledText } from '../../../contract/parameters.ts';
import { clip, formatBytes, plural } from '../../../contract/text.ts';
import { answerFrom, READING_TOKENS } from '../../inference/answers/answer.ts';
import { describeCitation } from '../../inference/evidence/citations.ts';
import { partTokensFor } from '../../inference/parts/plan.ts';
import { allowedFetch } from '../../workspace/grants/allowed-fetch.ts';
import { omissionsOf } from '../../workspace/reading/omissions.ts';
import { listingOf, matchFiles, refuseOverLimits } from '../../workspace/reading/references.ts';
import type { Listing } from '../../workspace/reading/source.ts';
import { locate, searchedFolders } from '../../workspace/workspace.ts';
import { itemsOf, listParameter, recipe, runParameters, several } from './recipe.ts';
import { asText, joined, shortfall } from './report.ts';
import type { Assignee, Swarm } from './swarm.ts';
import { synthesisOf } from './synthesis.ts';

const DOCUMENTS = '**/*.{md,mdx,markdown,rst,adoc,txt,pdf,docx,pptx}';
/** @limit {bytes} A reply from a KMKB server */
const KMKB_REPLY_BYTES = 100_000;
const AT_ONCE = 4;

const questionsOn = (topic: string): string[] => [
  `What is ${topic}?`,
  `How does ${topic} work?`,
  `What are the main features of ${topic}?`,
  `What problems does ${topic} solve?`,
  `How is ${topic} used?`,
];

interface Outcome {
  status: 'success' | 'not_found' | 'failed';
  result?: unknown;
  sources?: string[];
  error?: string;
}

/** The JSON reply of the user's KMKB server. */
export async function askKmkb(
  swarm: Swarm,
  address: string,
  route: 'ask' | 'search',
  question: object,
): Promise<unknown> {
  const url = `${address.replace(/\/+$/, '')}/${route}`;
  const headers = { 'content-type': 'application/json' };
  const request = {
    url,
    method: 'POST',
    headers,
    body: JSON.stringify(question),
    seconds: 60,
    maxBytes: KMKB_REPLY_BYTES,
  };
  const { status, text } = await allowedFetch(swarm.deps.grants, request, swarm.asker);
  const reply = parseJson(text);
  if (status < 300 && reply != null && !(reply as { error?: unknown }).error) return reply;
  const cause = `${url} gave no answer in JSON of at most ${formatBytes(KMKB_REPLY_BYTES)} (status ${status}): ${clip(text, 200)}`;
  throw new HomeswarmError('unavailable', `${cause}. Check the server, or the setting kmkbUrl.`);
}

async function fromKmkb(question: string, address: string, swarm: Swarm): Promise<Outcome> {
  const result = await askKmkb(swarm, address, 'ask', { question, top_k: 3 });
  const { answer, sources } = result as { answer?: unknown; sources?: unknown };
  const isBlank = (value: unknown): boolean => !value || Object.keys(value).length === 0;
  const isEmpty = isBlank(result) || answer === '' || answer === null || (sources !== undefined && isBlank(sources));
  return { result, status: isEmpty ? 'not_found' : 'success' };
}

export async function documentsOf({ workspace }: Swarm): Promise<Listing> {
  const match = (folder: string): ReturnType<typeof matchFiles> =>
    matchFiles(DOCUMENTS, { workspace, base: locate(workspace, folder), pattern: DOCUMENTS });
  const listing = listingOf(await Promise.all(searchedFolders(workspace).map(match)), workspace);
  refuseOverLimits(listing.sources);
  return listing;
}

/** An answer counts only when lines of a document bear on it. */
async function fromDocuments(
  question: string,
  query: string,
  documents: Listing,
  assignee: Assignee,
): Promise<Outcome> {
  const { deps, task } = assignee.swarm;
  const backend = await assignee.backend();
  const room = Math.min(READING_TOKENS, partTokensFor(backend, { question }));
  const { ask } = assignee.jobModel(backend);
  const inquiry = { question, query, sources: documents.sources, home: deps.home, room, readings: 2, ask };
  const { answer, citations, read, files } = await answerFrom(inquiry);
  const { unread, notes } = omissionsOf(files);
  documents.unread.push(...unread);
  task.note(...notes);
  if (read.length === 0) return { result: 'Nothing found: no document matches this.', status: 'not_found' };
  if (!answer) {
    const labels = [...new Set(read.map(({ label }) => label))].join(', ');
    return { result: `Nothing found: no line of the best matches (${labels}) answers this.`, status: 'not_found' };
  }
  assignee.discoveries++;
  (task.record.citations ??= []).push(...citations);
  return { result: answer, sources: citations.map(describeCitation), status: 'success' };
}

interface Input {
  queries: string[];
  topic?: string;
  kmkbUrl?: string;
  synthesize: boolean;
}

export const kmkbSwarm = recipe<Input>()({
  description:
    "Ask the knowledge base, or else the workspace's documents, with sources. queries: string[] or one topic.",
  readOnly: true,
  input: { queries: listParameter, synthesize: z.boolean().default(true), ...runParameters },
  prepare({ queries: given, synthesize }, { deps }) {
    let topic: string | undefined;
    const queries = itemsOf('queries', given, filledText, (text) => {
      topic = text.trim();
      // Put into five more questions, a question would be nonsense.
      return topic.endsWith('?') ? [topic] : questionsOn(topic);
    });
    const { kmkbUrl } = deps.settings.current;
    return {
      title: topic ?? plural(queries.length, 'question'),
      staffing: { roles: [...several(AT_ONCE, 'memory'), 'synthesizer'] },
      needs: queries.length > 0 && !kmkbUrl ? 'memory' : undefined,
      input: { queries, topic, kmkbUrl, synthesize },
    };
  },
  async run({ queries, topic, kmkbUrl, synthesize }, swarm) {
    const documents = kmkbUrl || queries.length === 0 ? undefined : await documentsOf(swarm);
    const results = await pMap(queries, async (query, place) => {
      const outcome = await swarm.attempt('memory', query, (assignee) =>
        // Words such as "features" would find documents on any topic.
        documents ? fromDocuments(query, topic ?? query, documents, assignee) : fromKmkb(query, kmkbUrl!, swarm),
      );
      const { result, sources, error, status }: Outcome = outcome;
      return { index: place, query, result, sources, error, status };
    });
    const findings = results.flatMap(({ query, result, status }) =>
      status === 'success' ? `${query} ${asText(result)}` : [],
    );
    const searched = kmkbUrl ?? `${plural(documents?.sources.length ?? 0, 'document')} of the workspace`;
    const unread = documents ? [...new Set([...documents.unread, ...documents.notes])] : [];
    return joined(
      { incomplete: shortfall(results, 'question'), queries: queries.length, searched },
      unread.length > 0 ? { unread: unread.slice(0, 5) } : {},
      await synthesisOf(swarm, synthesize && queries.length > 1, findings, 'Sum up the answers.'),
      { results },
    );
  },
});
