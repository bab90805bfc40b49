import { literalPattern } from '../../../contract/text.ts';
import type { Backend } from '../../hosts/host.ts';
import type { Prompt } from '../../inference/job-model.ts';
import { Refusal } from '../../workspace/writing/replacements.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { reversiblyMasked } from '../../workspace/secrets/masks.ts';
import { merged } from '../../workspace/secrets/span.ts';

export type Ask = (
  prompt: Prompt & { temperature?: number; expectedTokens?: number; maxTokens?: number },
) => Promise<string>;

/** The model of one task. It is asked nothing twice, and a task that resumes after a restart finds its replies. */
export function modelOf(deps: TaskDeps, task: ActiveTask, backend: Backend, wanted?: string): Ask {
  const replies = new Map<string, Promise<string>>();
  return (prompt) => {
    const key = JSON.stringify(prompt);
    const request = { temperature: 0, ...prompt, backend: wanted, preferred: backend.name };
    const complete = async (): Promise<string> => (await deps.modelCalls.complete(request, task)).text;
    if (!replies.has(key)) replies.set(key, deps.partResults.remember([task.id, key], complete));
    return replies.get(key)!;
  };
}

/** Shows the model masks in place of a file's secrets, and puts them back into its reply. */
export function hiding(secrets: string[], ask: Ask): Ask {
  if (secrets.length === 0) return ask;
  return async (prompt) => {
    const all = prompt.messages.map(({ content }) => content).join('\0');
    const spans = secrets.flatMap((secret) =>
      [...all.matchAll(new RegExp(literalPattern(secret), 'g'))].map(({ index }) => ({
        start: index,
        end: index + secret.length,
      })),
    );
    const masked = reversiblyMasked(all, merged(spans));
    const contents = masked.text.split('\0');
    const reply = masked.restore(
      await ask({
        ...prompt,
        messages: prompt.messages.map((message, at) => ({ ...message, content: contents[at]! })),
      }),
    );
    if (reply === undefined) throw new Refusal('it changed the mask of a secret');
    return reply;
  };
}
