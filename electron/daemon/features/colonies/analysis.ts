import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { LIMITS } from '../../../contract/limits.ts';
import { filledText } from '../../../contract/parameters.ts';
import { clip } from '../../../contract/text.ts';
import { searchedFolders, type Workspace } from '../../workspace/workspace.ts';
import { inspectFrom, targetOf, textTarget, type Inspected, type Target } from './inspect.ts';
import { clamp, recipe, runParameters, several } from './recipe.ts';
import { joined } from './report.ts';
import type { Swarm } from './swarm.ts';
import { synthesisOf } from './synthesis.ts';

const TOPIC_CHARACTERS = 200;
const UNREAD = "UNCHECKED: no source was read, so this is only the model's own knowledge.";

const PERSPECTIVES = [
  {
    name: 'Structure',
    focus: 'how it is organised, and how its parts depend on each other',
    terms: 'import export class module interface',
  },
  {
    name: 'Patterns',
    focus: 'the conventions and approaches that recur in it',
    terms: 'base factory handler register convention',
  },
  { name: 'Quality', focus: 'mistakes, gaps and unclear places', terms: 'error exception todo fixme assert' },
  { name: 'Performance', focus: 'what costs time, memory or effort', terms: 'cache loop slow memory timeout' },
  { name: 'Security', focus: 'risks, and what could be misused', terms: 'auth password secret token exec' },
  {
    name: 'Maintainability',
    focus: 'what makes it easy or hard to change',
    terms: 'deprecated legacy config test workaround',
  },
];
type Perspective = (typeof PERSPECTIVES)[number];

interface Input {
  shown: string;
  question: string;
  count: number;
  /** Absent for a topic, of which there is nothing to read. */
  target?: Target;
}

/** What looks like a path is one, so that a misspelt path is refused and not analysed as a topic. */
function isReference(text: string, workspace: Workspace): boolean {
  if (text.includes('\n') || text.length > LIMITS.pathLength) return false;
  if (
    /^(scratch:|task:|git:\S+$|run:\S|~|\.{0,2}[/\\](?![/*])|[a-z]:[/\\])|^\S*([/\\*]\S*|\.\w+(:[\d-]+)?)$/i.test(text)
  )
    return true;
  return searchedFolders(workspace).some((folder) => existsSync(resolve(folder, text)));
}

export const chunkedAnalysis = recipe<Input>()({
  description:
    'Answer a question about a file, folder, glob or text of any size from 2-6 perspectives, with checked quotes.',
  readOnly: true,
  input: { target: filledText, question: filledText, num_perspectives: z.int().default(4), ...runParameters },
  async prepare({ target: given, question, num_perspectives }, place) {
    const text = given.trim();
    const isTopic = text.length <= TOPIC_CHARACTERS && !text.includes('\n');
    const asText = isTopic ? undefined : textTarget('text', given);
    const target = isReference(text, place.workspace) ? await targetOf([text], place) : asText;
    const count = clamp(num_perspectives, 2, PERSPECTIVES.length);
    const input = { shown: clip(given, LIMITS.pathLength), question, count, target };
    const staffing = { roles: [...several(count, 'learner'), 'synthesizer' as const] };
    return { title: question, staffing, needs: 'learner', input };
  },
  async run({ shown, question, count, target }, swarm) {
    const perspectives = PERSPECTIVES.slice(0, count);
    const angles = perspectives.map(({ name, focus, terms }) => ({
      name,
      query: question,
      terms: terms.split(' '),
      brief: `Question: ${question}\n\nFind what bears on the question in the file above. Look only at ${focus}.`,
    }));
    const { texts, findings, coverage, incomplete } = target
      ? await inspectFrom(angles, target, swarm)
      : await discuss(shown, question, perspectives, swarm);
    const analyses = perspectives.map(({ name, focus }, index) => ({
      index,
      perspective: name,
      focus,
      analysis: texts[index],
    }));
    const summary = await synthesisOf(swarm, true, findings, `Question: ${question}\nAnswer it.`);
    if (!target && summary.synthesis) summary.synthesis = `${UNREAD} ${summary.synthesis as string}`;
    return joined({ incomplete, target: shown, question, perspectives: count, coverage }, summary, { analyses });
  },
});

async function discuss(topic: string, question: string, perspectives: Perspective[], swarm: Swarm): Promise<Inspected> {
  const findings = await Promise.all(
    perspectives.map(({ name, focus }) =>
      swarm.assign('learner', name, (assignee) =>
        assignee.ask(`Topic: ${topic}\nQuestion: ${question}\n\nAnswer in a few sentences. Look only at ${focus}.`),
      ),
    ),
  );
  return { texts: findings.map((text) => `${UNREAD} ${text}`), findings, coverage: UNREAD };
}
