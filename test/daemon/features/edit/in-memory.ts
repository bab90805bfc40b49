import { Draft } from '../../../../electron/daemon/features/edit/draft.ts';
import { Editor } from '../../../../electron/daemon/features/edit/editor.ts';
import { undoneOf } from '../../../../electron/daemon/features/edit/undone.ts';
import { planning } from '../../../support/edit-model.mjs';

/** Runs the editor on texts, with a model that plans `steps` and gives `reply` at each site. `steps` may be the whole model. */
export async function edited(files: Record<string, string>, job, steps, reply?) {
  const script = typeof steps === 'function' ? steps : planning(steps, reply);
  const ask = async ({ messages, schema }) => {
    const body = { messages, response_format: schema && { json_schema: { schema } } };
    return script({ body, prompt: messages.at(-1).content });
  };
  const drafts = Object.entries(files).map(([label, text]) => new Draft({ path: label, label }, text));
  const given = typeof job === 'string' ? { instruction: job } : job;
  const editor = new Editor({ signal: new AbortController().signal, report() {} }, given, ask, 1);
  const kept = await editor.edit(drafts);
  const { lines } = undoneOf({
    ...given,
    steps: editor.steps,
    plan: editor.plan,
    drafts,
    kept,
    remains: new Map(),
  });
  return {
    files: { ...files, ...Object.fromEntries(kept.map(({ label, content }) => [label, content])) },
    told: [...lines, ...drafts.flatMap(({ failure }) => failure ?? [])].join('\n'),
  };
}

/** `«old|new»` in a text marks what an edit is to make of it. */
export function marked(files: Record<string, string>) {
  const side = (which: string) =>
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, text.replace(/«([^|»]*)\|([^»]*)»/g, which)]),
    );
  return { before: side('$1'), after: side('$2') };
}
