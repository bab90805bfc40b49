import { realpathSync } from 'node:fs';
import fc from 'fast-check';
import * as z from 'zod';
import { describe, expect, test } from 'vitest';
import { repairArguments } from '../../../electron/daemon/agent/arguments.ts';
import { evidenceFor } from '../../../electron/daemon/agent/evidence.ts';
import { runAgentLoop } from '../../../electron/daemon/agent/loop.ts';
import type { AgentRequest } from '../../../electron/daemon/agent/model.ts';
import { printedCalls } from '../../../electron/daemon/agent/printed-calls.ts';
import type { AgentEvent, AgentRun } from '../../../electron/daemon/agent/run.ts';
import { startTurn, type AgentState } from '../../../electron/daemon/agent/state.ts';
import { readingTools } from '../../../electron/daemon/agent/tools/reading-tools.ts';
import { agentTool } from '../../../electron/daemon/agent/tools/tool.ts';
import { BadReply } from '../../../electron/daemon/hosts/bad-reply.ts';
import { estimatePrompt } from '../../../electron/daemon/inference/sizing.ts';
import { SavedResults } from '../../../electron/daemon/store/saved-results.ts';
import { Vault } from '../../../electron/daemon/store/vault.ts';
import { estimateTokens } from '../../../electron/daemon/workspace/reading/tokens.ts';
import { never } from '../../support/scripted-backend.ts';
import { tempFolder } from '../../support/temp.ts';

type Reply = string | [name: string, input: object | string][];

const lookUp = (answer = (key: string) => `value of ${key}`) =>
  agentTool({ name: 'look_up', description: 'Look a key up.' }, { key: z.string() }, ({ key }) => answer(key));

/** Runs the loop on a model that gives `replies` in turn, and then the last again. */
function agent(
  replies: Reply[] | ((request: AgentRequest) => Reply),
  { usesTools = true, room = 8000, ...given }: Partial<AgentRun> & { usesTools?: boolean; room?: number } = {},
) {
  const requests: AgentRequest[] = [];
  const events: AgentEvent[] = [];
  const run: AgentRun = {
    system: 'Be brief.',
    state: startTurn('Find the values.'),
    tools: [lookUp()],
    limits: { rounds: 100 },
    signal: new AbortController().signal,
    held() {},
    onEvent: (event) => events.push(event),
    model: {
      usesTools,
      room: () => room,
      async complete(request, listener) {
        requests.push(structuredClone(request));
        listener.onTokens(100);
        const reply = Array.isArray(replies) ? (replies[requests.length - 1] ?? replies.at(-1)!) : replies(request);
        if (typeof reply === 'string') {
          for (const piece of reply.match(/[^]{1,3}/g)!) listener.onText?.(piece);
          return { text: reply, toolCalls: [] };
        }
        const textOf = (input: object | string) => (typeof input === 'string' ? input : JSON.stringify(input));
        return { text: '', toolCalls: reply.map(([name, input]) => ({ id: 'x', name, arguments: textOf(input) })) };
      },
    },
    ...given,
  };
  const home = tempFolder();
  const answer = runAgentLoop({ savedResults: new SavedResults(home, new Vault(home)) }, run);
  return { answer, requests, events, state: run.state, results: () => run.state.steps.map(({ result }) => result) };
}

describe('calls that a model prints', () => {
  const json = '{"name": "look_up", "arguments": {"key": "a"}}';
  test.for([
    json,
    `I will look first.\n\`\`\`json\n${json}\n\`\`\``,
    `<tool_call>\n${json}\n</tool_call>`,
    `<tool_call>${json}`,
    `[TOOL_CALLS][${json}]`,
    '[TOOL_CALLS]look_up[ARGS]{"key": "a"}',
    '<|tool_call>call:look_up{key:<|"|>a<|"|>}<tool_call|>',
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>look_up<｜tool▁sep｜>{"key": "a"}<｜tool▁call▁end｜>',
    '[look_up(key="a")]',
    '<function=look_up>{"key": "a"}</function>',
    "{name: 'look_up', parameters: {key: 'a',}}",
    '{"function": {"name": "functions.LookUp", "arguments": "{\\"key\\": \\"a\\"}"}}',
    '<tool_call>\n<function=look_up>\n<parameter=key>\na\n</parameter>\n</function>\n</tool_call>',
  ])('%j is run, and is not streamed as the answer', async (printed) => {
    const { answer, results, events } = agent([printed, 'It is a.'], { live: true });
    expect(await answer).toBe('It is a.');
    expect(results()).toEqual(['value of a']);
    expect(events.flatMap((event) => (event.type === 'text' ? event.text : [])).join('')).toMatch(
      /^(I will look first.\n)?It is a.$/,
    );
  });

  test.for(['{"name": "Ada", "arguments": {"for": 1}}', '{"name": "look_up"}', 'Use {braces} and <tags>.'])(
    '%j stays the answer, and is streamed whole',
    async (text) => {
      const { answer, events } = agent([text], { live: true });
      expect(await answer).toBe(text);
      expect(events.map((event) => (event.type === 'text' ? event.text : '?')).join('')).toBe(text);
    },
  );

  test.for([
    '{"name": "look_up", "arguments": {"key": "function a() {}\\nfunction b() {',
    '<tool_call>{"name": "look_up", "arguments": {"key": "half',
  ])('%j breaks off, so it is neither run nor the answer', async (printed) => {
    const { answer, results } = agent([printed, 'I failed.']);
    expect(await answer).toBe('I failed.');
    expect(results()).toEqual([expect.stringContaining('not a JSON object, so it was not run')]);
  });

  test('no text makes the reader throw', () => {
    const piece = fc.constantFrom(
      ...'{ } [ ] " , : <tool_call> <function=a> <parameter=b> ``` name look_up'.split(' '),
    );
    const isList = (pieces: string[]) => expect(printedCalls(pieces.join(''), [lookUp()]).calls).toBeInstanceOf(Array);
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => void isList(pieces)),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('arguments', () => {
  const tool = agentTool(
    { name: 'read', description: '' },
    {
      path: z.string(),
      from_line: z.number().optional(),
      all: z.boolean().optional(),
      tags: z.array(z.string()).optional(),
      order: z.enum(['new', 'old']).optional(),
    },
    () => '',
  );
  test.for([
    ['{"path": 123, "fromLine": "2", "all": "True"}', { path: '123', from_line: 2, all: true }],
    ["{file_path: 'a', tags: 'x', order: 'NEW', all: null,}", { path: 'a', tags: ['x'], order: 'new' }],
    ['"{\\"path\\": \\"a\\"}"', { path: 'a' }],
    ['{"path": "the text breaks o', undefined],
    ['["a"]', undefined],
  ] as const)('%s is read as %j', ([text, mended]) => expect(repairArguments(tool, text)).toEqual(mended));

  test('an unusable call is explained, and after two the model is held to a schema', async () => {
    const { answer, results, requests } = agent([
      [['look_up', {}]],
      [['launch', '{']],
      '{"name": "look_up", "arguments": {"key": "a"}}',
      '{"name": "answer"}',
      'Done.',
    ]);
    expect(await answer).toBe('Done.');
    expect(results()).toEqual([
      'The call lacks key, so it was not run. Call look_up(key: string).',
      expect.stringContaining('There is no tool launch. Use one of: look_up'),
      'value of a',
    ]);
    expect(requests.map(({ schema }) => schema !== undefined)).toEqual([false, false, true, true, false]);
  });
});

describe('a model without tool support', () => {
  const choices = ({ schema }: AgentRequest) =>
    (schema!.anyOf as { properties: { name: { const: string } } }[]).map(({ properties }) => properties.name.const);

  test('must call a tool first, cannot repeat a call twice, and sees plain alternating turns', async () => {
    const call = '{"name": "look_up", "arguments": {"key": "a"}}';
    const other = agentTool({ name: 'other', description: 'Another.' }, {}, () => '');
    const { answer, requests } = agent([call, call, '{"name": "answer"}', 'It is a.'], {
      usesTools: false,
      needsTool: true,
      tools: [lookUp(), other],
    });
    expect(await answer).toBe('It is a.');
    expect(requests.slice(0, 3).map(choices)).toEqual([
      ['look_up', 'other'],
      ['look_up', 'other', 'answer'],
      ['other', 'answer'],
    ]);
    expect(requests.every(({ tools }) => tools === undefined)).toBe(true);
    expect(requests[3]!.messages.map(({ role }) => role[0]).join('')).toBe('suauauau');
  });

  test('tags in an argument stay text, and a call in the place of the answer is run', async () => {
    const callOf = (key: string) => JSON.stringify({ name: 'look_up', arguments: { key } });
    const choice = '{"name": "answer"}';
    const { answer, results } = agent([callOf('<function=x>'), choice, callOf('b'), choice, 'Done.'], {
      usesTools: false,
    });
    expect(await answer).toBe('Done.');
    expect(results()).toEqual(['value of <function=x>', 'value of b']);
    await expect(agent([choice], { usesTools: false }).answer).rejects.toThrow('gave no answer');
  });

  test('a call that the schema refused is mended, but not one that was cut', async () => {
    const failing = (flaw: 'invalid' | 'cut') =>
      agent(
        () => {
          throw new BadReply(flaw, "{name: 'look_up', arguments: {key: 'a {}", flaw);
        },
        { usesTools: false, limits: { rounds: 1 } },
      );
    const [invalid, cut] = [failing('invalid'), failing('cut')];
    await Promise.all([
      expect(invalid.answer).rejects.toThrow('max_iterations'),
      expect(cut.answer).rejects.toThrow('cut'),
    ]);
    expect([invalid.results().length, cut.results().length]).toEqual([1, 0]);
  });
});

describe('limits', () => {
  let key = 0;
  const wandering = (): Reply => [['look_up', { key: String(key++) }]];

  test('a repeated call is nudged once, then stopped with the reason', async () => {
    const { answer, results } = agent([[['look_up', { key: 'a' }]]]);
    await expect(answer).rejects.toThrow('kept repeating look_up {"key":"a"}');
    expect(results()).toEqual(['value of a', expect.stringContaining('made this call already')]);
  });

  test("a tool's long answer that is handed back to it is a repetition, and a short or reworked one is not", async () => {
    const report = `It is done.\n\n${'And more of it. '.repeat(10)}`;
    const keys = ['a', 'next key', report.replace(/\s+/g, ' '), `${report} Now test it.`];
    const { answer, results } = agent([...keys.map((key): Reply => [['look_up', { key }]]), 'Done.'], {
      tools: [lookUp((key) => (key === 'a' ? 'next key' : report))],
    });
    await answer;
    expect(results()).toEqual(['next key', report, expect.stringContaining('made this call already'), report]);
  });

  test('the same call is no repetition once something has changed', async () => {
    const change = agentTool({ name: 'change', description: '', hasEffects: true }, {}, () => 'changed');
    const look: Reply = [['look_up', { key: 'a' }]];
    const { answer, results } = agent([look, [['change', {}]], look, 'Done.'], { tools: [lookUp(), change] });
    await answer;
    expect(results()).toEqual(['value of a', 'changed', 'value of a']);
  });

  test('the caller is told of calls past the limit of a round', async () => {
    const many: Reply = Array.from({ length: 20 }, (_, key) => ['look_up', { key }]);
    const { answer, results, events } = agent([many, 'Done.']);
    await answer;
    expect(results()).toHaveLength(16);
    expect(events).toContainEqual({ type: 'note', message: expect.stringMatching(/20 calls.*first 16/) });
  });

  test('rounds and tokens', async () => {
    await expect(agent(wandering, { limits: { rounds: 3 } }).answer).rejects.toThrow(/^reached max_iterations \(3\)/);
    const { answer, requests } = agent(wandering, { limits: { rounds: 9, tokens: 250 } });
    await expect(answer).rejects.toThrow('limit of 250 tokens');
    expect(requests).toHaveLength(3);
  });

  test('time and a cancel both reach a running tool', async () => {
    const hang = agentTool(
      { name: 'look_up', description: '' },
      {},
      (_, { signal }) => new Promise((_, reject) => signal.addEventListener('abort', () => reject(new Error('gone')))),
    );
    const late = agent(wandering, { tools: [hang], limits: { rounds: 9, seconds: 0.01 } });
    await expect(late.answer).rejects.toThrow('time limit');
    const controller = new AbortController();
    const cancelled = agent(wandering, { tools: [hang], signal: controller.signal });
    await expect.poll(() => cancelled.events).toHaveLength(1);
    controller.abort(new Error('cancelled'));
    await expect(cancelled.answer).rejects.toThrow('cancelled');
  });
});

describe('the context', () => {
  const sizeOf = ({ messages, tools = [] }: AgentRequest) =>
    estimatePrompt(messages) + estimateTokens(JSON.stringify(tools));

  test('each request starts with the whole of the one before, so that the server can reuse its cache', async () => {
    const { answer, requests } = agent([[['look_up', { key: 'a' }]], [['look_up', { key: 'b' }]], 'Done.']);
    await answer;
    for (const [index, request] of requests.slice(1).entries()) {
      const { messages, tools } = requests[index]!;
      expect({ ...request, messages: request.messages.slice(0, messages.length) }).toEqual({ messages, tools });
    }
  });

  test('a long output is saved, and can be read to its end a page at a time', async () => {
    const output = Array.from({ length: 900 }, (_, line) => `line ${line}\n`).join('');
    const { answer, events, requests } = agent(
      ({ messages }) => {
        const last = messages.at(-1)!;
        if (last.content.startsWith('Pause here')) return 'Reading.';
        if (last.role === 'user') return [['look_up', { key: 'a' }]];
        const more = /read_output (\{.*\})/.exec(last.content);
        return more ? [['read_output', more[1]!]] : 'Done.';
      },
      { tools: [lookUp(() => output)], room: 1500 },
    );
    await answer;
    const pages = events.flatMap((event) => (event.type === 'step' ? event.step.result : []));
    expect(pages.length).toBeGreaterThan(3);
    expect(pages.map((page) => page.replace(/\n\(Cut: .*$/, '')).join('')).toBe(output);
    expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(1500);
  });

  test('old turns become notes, which list the calls whatever the model wrote', async () => {
    let calls = 0;
    const { answer, requests } = agent(
      ({ messages }) => {
        if (messages.at(-1)!.content.startsWith('Pause here')) return 'My notes.';
        return calls < 30 ? [['look_up', { key: `k${calls++}` }]] : 'Done.';
      },
      { tools: [lookUp(() => 'a fact '.repeat(60))], room: 1200 },
    );
    await answer;
    expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(1200);
    expect(requests.at(-1)!.messages[1]!.content).toMatch(/^Find the values[^]*My notes[^]*- look_up \{"key":"k2\d"\}/);
  });

  test('earlier notes outlast a request for notes that the model answers with a call', async () => {
    let [calls, pauses] = [0, 0];
    const { answer, state } = agent(
      ({ messages }) => {
        if (messages.at(-1)!.content.startsWith('Pause here') && pauses++ === 0) return 'My notes.';
        const isDone = pauses > 1 && messages.at(-1)!.role === 'tool';
        return isDone ? 'Done.' : [['look_up', { key: `k${calls++}` }]];
      },
      { tools: [lookUp(() => 'a fact '.repeat(60))], room: 1200 },
    );
    await answer;
    expect(state.notes).toContain('My notes.');
  });

  test('of too many tools, those that suit the prompt are offered, and the caller is told', async () => {
    const tools = Array.from({ length: 200 }, (_, index) =>
      agentTool(
        { name: `s__tool_${index}`, description: index === 150 ? 'Gives the weather.' : 'Other.' },
        {},
        () => '',
      ),
    );
    const { answer, requests, events } = agent(['Done.'], { tools, room: 1500, state: startTurn('The weather?') });
    await answer;
    expect(requests[0]!.tools!.map(({ name }) => name)).toContain('s__tool_150');
    expect(sizeOf(requests[0]!)).toBeLessThan(750);
    expect(events).toEqual([{ type: 'note', message: expect.stringMatching(/only \d+ of the 200 tools/) }]);
  });
});

test('taken up from any saved state, it never runs a step with effects twice', async () => {
  const replies = ({ messages }: AgentRequest): Reply =>
    messages.length > 2
      ? 'Done.'
      : [
          ['send', { to: 'a' }],
          ['send', { to: 'b' }],
        ];
  const sender = (sent: string[]) =>
    agentTool({ name: 'send', description: '', hasEffects: true }, { to: z.string() }, ({ to }) => `${sent.push(to)}`);
  const saved: AgentState[] = [];
  await agent(replies, { tools: [sender([])], save: (state) => saved.push(structuredClone(state)) }).answer;

  const outcomes = [];
  for (const state of saved) {
    const sent: string[] = [];
    const { answer, events } = agent(replies, { tools: [sender(sent)], state });
    expect(await answer).toBe('Done.');
    outcomes.push(sent.join() + (events.some(({ type }) => type === 'note') ? ' (cut off)' : ''));
  }
  expect(outcomes).toEqual(['b (cut off)', 'b', ' (cut off)', '', '']);
});

test('the next turn of a conversation closes the calls that a stopped one left open', async () => {
  const hang = agentTool({ name: 'look_up', description: '', hasEffects: true }, {}, () => never);
  const { state, events } = agent([[['look_up', {}]]], { tools: [hang] });
  await expect.poll(() => events).toHaveLength(1);
  expect(startTurn('And now?', state).messages.slice(2)).toMatchObject([
    { role: 'tool', content: expect.stringContaining('cut off') },
    { role: 'user', content: 'And now?' },
  ]);
});

test('a file that is hidden from the agent is refused in words', async () => {
  const workspace = { folders: [realpathSync.native(tempFolder({ 'a.txt': 'private' }))], home: tempFolder() };
  const tools = readingTools({ workspace, hides: () => true });
  const { answer, results } = agent([[['read_file', { path: 'a.txt' }]], 'Done.'], { tools });
  await answer;
  expect(results()).toEqual(['a.txt may not be read.']);
});

test('a figure backs an answer only where the file speaks of what was asked', () => {
  const documents = [
    { label: 'size.ts', firstLine: 1, text: 'const maxBodyBytes = 10 * 1024 * 1024;' },
    { label: 'options.ts', firstLine: 1, text: '// How long a request may take.\nconst timeout = 10_000; // 10 s' },
  ];
  const cited = (passages: object[]) =>
    evidenceFor('It is 10 seconds.', 'What is the timeout of a request?', passages as never).citations;
  expect(cited(documents)).toMatchObject([{ path: 'options.ts', line: 2 }]);
  expect(cited(documents.slice(0, 1))).toEqual([]);
});

test('a cited place is moved to the line that bears the answer out, or named as unconfirmed', () => {
  const documents = [{ label: 'src/a.ts', firstLine: 1, text: 'one\nconst port = 8080;\nthree\n' }];
  expect(evidenceFor('It is 8080 (src/a.ts:3), see also src/b.ts:9.', 'Which port?', documents as never)).toEqual({
    citations: [{ path: 'src/a.ts', line: 2, quote: 'const port = 8080;' }],
    unconfirmed: ['src/b.ts:9'],
  });
  expect(evidenceFor('It is 9090 (src/a.ts:2).', 'Which port?', documents as never)).toEqual({
    citations: [],
    unconfirmed: ['src/a.ts:2'],
  });
});
