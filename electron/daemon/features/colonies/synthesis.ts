import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/text.ts';
import { markUnbacked } from '../../inference/evidence/claims.ts';
import { condense } from '../../inference/parts/summarise.ts';
import { estimateTokens } from '../../workspace/reading/tokens.ts';
import { itemsOf, listParameter, objectOrText, recipe, runParameters } from './recipe.ts';
import { asText, type SwarmReport } from './report.ts';
import type { Assignee, Swarm } from './swarm.ts';

const REPLY_TOKENS = 400;
/** An agent that is `partial` often says that it is done. */
const UNSUCCESSFUL = ['failed', 'error', 'partial', 'not_found'];

/** Sums up findings of any length, and marks any figure or name that they do not hold. */
async function sumUp(assignee: Assignee, findings: string[], purpose: string): Promise<string> {
  const { deps, task } = assignee.swarm;
  const backend = await assignee.backend();
  const whole = findings.join('\n\n');
  const room = deps.sizing.promptRoom(backend, REPLY_TOKENS) - estimateTokens(purpose) - 100;
  const brief = { targetTokens: Math.floor(room / 2), backend: backend.name };
  const notes = estimateTokens(whole) <= room ? whole : await condense(deps, task, whole, brief);
  const instruction = 'Write one short paragraph. Use only the findings above, and copy names and numbers exactly.';
  const text = await assignee.ask(`<findings>\n${notes}\n</findings>\n\n${purpose} ${instruction}`, {
    expectedTokens: REPLY_TOKENS,
  });
  return markUnbacked(text, { kind: 'finding', text: `${whole} ${purpose}` });
}

/** The `synthesis` of a report. The findings stand without it, so it does not wait for a host that is down. */
export async function synthesisOf(
  swarm: Swarm,
  wanted: boolean,
  findings: string[],
  purpose: string,
): Promise<SwarmReport> {
  if (!wanted || findings.length === 0) return { synthesis: null };
  const member = swarm.withRole('synthesizer')[0] ?? guestOf(swarm);
  try {
    await swarm.deps.backends.choose({ name: swarm.modelFor('synthesizer') });
    return { synthesis: await swarm.assign([member], 'Synthesis', (assignee) => sumUp(assignee, findings, purpose)) };
  } catch (error) {
    return { synthesis: null, incomplete: `There is no synthesis. ${swarm.explain(error)}` };
  }
}

/** No type of colony has a synthesizer of its own. */
function guestOf({ colony }: Swarm): Assignee['member'] {
  return { id: `${colony.id}-synthesizer`, role: 'synthesizer', status: 'idle', discoveries: 0, refusals: 0 };
}

const resultItem = objectOrText('answer', z.record(z.string(), z.unknown()));

export const synthesize = recipe<{ findings: string[]; given: number; context: string }>()({
  description: 'Merge the results of a swarm into one summary. results: [{answer | response | result}].',
  readOnly: true,
  input: { results: listParameter, context: z.string().default(''), ...runParameters },
  prepare({ results, context }) {
    const items = itemsOf('results', results, resultItem);
    const findings = items.flatMap(({ status, role, task, answer, response, result }) => {
      const text = answer || response || result;
      if (!text || UNSUCCESSFUL.includes(String(status))) return [];
      return [[role, task].filter(Boolean).map(asText).join(', '), asText(text)].filter(Boolean).join(': ');
    });
    if (findings.length === 0) {
      throw new HomeswarmError('invalid', 'results holds no answer, response or result that succeeded. Give some.');
    }
    const input = { findings, given: items.length, context };
    return { title: plural(items.length, 'result'), staffing: { roles: ['synthesizer'] }, needs: 'synthesizer', input };
  },
  run: ({ findings, given, context }, swarm) =>
    swarm.assign('synthesizer', 'Synthesis', async (assignee) => {
      const synthesis = await sumUp(assignee, findings, `${context}\nSum up the findings.`.trim());
      return { input_count: given, skipped: given - findings.length, model: assignee.model, synthesis };
    }),
});
