import type { Received } from './scripted-backend.ts';

/** The code that `edit_files` shows a model. */
export const codeIn = ({ prompt }: Received) => /```\n([^]*)\n```/.exec(prompt)![1]!;

/** A model for `edit_files` that replaces one word, in whichever form it is asked for. */
export const replacing = (find: string, replace: string) => (request: Received) => {
  const code = codeIn(request);
  if (request.body.response_format) return JSON.stringify({ edits: code.includes(find) ? [{ find, replace }] : [] });
  return `Here it is:\n\`\`\`js\n${code.replaceAll(find, replace)}\n\`\`\``;
};
