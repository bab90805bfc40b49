// Scripted models for `edit_files`. Each takes a request's `body`, in a script of a test's backend or a benchmark's.

const fieldsOf = (body) => body.response_format?.json_schema?.schema?.properties ?? {};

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

const quoted = (names = []) => names.map((name) => `\`${name}\``).join(', ');

/** A step in the words in which a model restates it. What those leave open, it gives in a form. A text stands for itself. */
function commandsOf(step) {
  if (typeof step === 'string') return [step];
  const { kind, what, which, names, targets, language, text, in: scopes } = { ...DEFAULTS[step.kind], ...step };
  const scope = scopes?.length ? ` in ${quoted(scopes)}` : '';
  const some = which?.replace(/^all|only /, '');
  const noun = { argument: 'parameter', part: 'keyword' };
  const commands = {
    rename: () => names.map((pair) => `rename ${what} \`${pair.old}\` to \`${pair.new}\`${scope}`),
    remove: () =>
      step.if
        ? ['remove what fits']
        : targets.map((each) => `remove ${noun[each.what] ?? each.what} ${each.find && quoted([each.find])}${scope}`),
    document: () => [`add comments to ${some} ${what.join(' and ')}${scope}`],
    types: () => [`add ${what === 'all' ? '' : what} types to ${some} functions${scope}`],
    reword: () => [
      language && !step.find
        ? `translate ${what.replace('both', 'comments and docstrings')} into ${language}${scope}`
        : 'fix spelling',
    ],
    insert: () => [`insert ${quoted([text || 'lines'])}`],
    change: () => ['rewrite it'],
    spacing: () => ['fix whitespace'],
  };
  return commands[kind]();
}

/** The reply to a request that plans an edit, and undefined for any other. */
export function planned(body, ...steps) {
  const asked = Object.keys(fieldsOf(body)).sort().join();
  if (/^Restate the request/.test(body.messages?.[0]?.content)) {
    const kept = [...body.messages.at(-1).content.matchAll(/(\S+) stays/g)].map(([, name]) => `keep \`${name}\``);
    return [...steps.flatMap(commandsOf), ...kept].join('\n');
  }
  if (asked === 'only') return JSON.stringify({ only: /\bif .*/.exec(body.messages.at(-1).content)?.[0] ?? '' });
  if (asked === 'comments')
    return JSON.stringify({ comments: /no comment/.test(body.messages.at(-1).content) ? 'keep' : 'not mentioned' });
  if (asked === 'means') return JSON.stringify({ means: 'some' });
  if (asked === 'imports')
    return JSON.stringify({ imports: /import/.test(body.messages.at(-1).content) ? 'remove' : 'not mentioned' });
  const filled = steps
    .filter(({ kind }) => kind)
    .map(({ kind, find, ...own }) => ({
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
