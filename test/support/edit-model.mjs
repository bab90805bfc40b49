// Scripted models for `edit_files`. Each takes a request's `body`, in a script of a test's backend or a benchmark's.

const fieldsOf = (body) => body.response_format?.json_schema?.schema?.properties ?? {};

const ACTIONS = {
  change: 'replace',
  reword: 'translate',
  document: 'add doc comments',
  types: 'add type hints',
  insert: 'add line',
  spacing: 'fix whitespace',
};

const DEFAULTS = {
  rename: { what: 'any', in: [], except: [] },
  remove: { in: [], if: '' },
  document: { what: ['function'], which: 'all', in: [] },
  types: { what: 'all', which: 'all', in: [] },
  reword: { what: 'both', find: [], in: [], language: '' },
  insert: { find: [], in: [], text: '' },
  change: { swaps: [], in: [], span: 'line' },
  spacing: {},
};

/** The reply to a request that plans an edit, and undefined for any other. */
export function planned(body, ...steps) {
  const asked = Object.keys(fieldsOf(body)).sort().join();
  const [does, also = 'nothing'] = steps.map(({ kind }) => ACTIONS[kind] ?? kind);
  if (asked === 'about,also,does') return JSON.stringify({ about: 'code', does, also });
  if (asked === 'adds')
    return JSON.stringify({ adds: /comment/.test(body.messages.at(-1).content) ? 'comment' : 'code' });
  if (asked === 'wants')
    return JSON.stringify({ wants: /stays/.test(body.messages.at(-1).content) ? 'keep' : 'change' });
  if (asked === 'only') return JSON.stringify({ only: /\bif .*/.exec(body.messages.at(-1).content)?.[0] ?? '' });
  if (asked === 'means') return JSON.stringify({ means: 'some' });
  if (asked === 'imports')
    return JSON.stringify({ imports: /import/.test(body.messages.at(-1).content) ? 'remove' : 'not mentioned' });
  const filled = steps.map(({ kind, find, ...own }) => ({
    ...DEFAULTS[kind],
    ...(find && (kind === 'change' ? { swaps: find.map((old) => ({ old, new: '' })) } : { find })),
    ...own,
  }));
  const forms = [...filled, DEFAULTS.change];
  return JSON.stringify(forms.find((step) => Object.keys(step).sort().join() === asked));
}

/** The code of the site that a request shows. */
export const codeIn = ({ body }) =>
  /```\w*\n([^]*?)\n```/.exec(
    body.messages.findLast(({ role, content }) => role === 'user' && content.includes('```'))?.content ?? '',
  )?.[1] ?? '';

export const block = (code) => `Here it is:\n\`\`\`\n${code}\n\`\`\``;

/** Plans `steps`, and leaves every other request to `reply`. */
export const planning =
  (steps, reply = (request) => block(codeIn(request))) =>
  (request) =>
    planned(request.body, ...steps) ?? reply(request);

/** Code does all of this edit. */
export const renaming = (old, next, more) => planning([{ kind: 'rename', names: [{ old, new: next }], ...more }]);

/** The model retypes each line that holds `find`. */
export const replacing = (find, replace) =>
  planning([{ kind: 'change', find: [find] }], (request) => block(codeIn(request).replaceAll(find, replace)));
