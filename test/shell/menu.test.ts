import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { BackendStatus } from '../../electron/contract/backend.ts';
import type { LibraryModel } from '../../electron/contract/model.ts';
import type { TaskSummary } from '../../electron/contract/task.ts';
import {
  menuOf,
  summarize,
  withoutProgress,
  type Item,
  type Readings,
  type Row,
  type TrayState,
} from '../../electron/shell/menu.ts';
import { escapeBody, noticeLimiter, noticeOf } from '../../electron/shell/notices.ts';
import { NO_READINGS } from '../../electron/shell/readings.ts';

function backend(name: string, model: object = {}, more: Partial<BackendStatus> = {}): BackendStatus {
  const [host, ...rest] = name.split('/');
  const info = { name: rest.join('/'), context: 4096, slots: 1, abilities: ['chat' as const], ...model };
  const idle = { load: { running: 0, waiting: 0 }, pool: { member: true, reason: '' } };
  return { name, host: host!, url: '', model: info, isDefault: false, onThisMachine: true, ...idle, ...more };
}

const file = (name: string, state = 'unloaded', verdict = 'gpu') =>
  ({ name, state, fit: { verdict, gpu: { totalBytes: 5 * 2 ** 30 }, ram: { totalBytes: 2 ** 29 } } }) as LibraryModel;

const task = (more: Partial<TaskSummary> = {}) =>
  ({ id: 't1', title: 'Sum up', status: 'running', createdAt: 0, ...more }) as TaskSummary;

const state = (readings: Partial<Readings> = {}, more: Partial<TrayState> = {}): TrayState => ({
  link: { status: 'running', attached: false },
  readings: { ...NO_READINGS, ...readings },
  switchingOn: [],
  update: { status: 'idle' },
  startAtLogin: false,
  ...more,
});

const rowsOf = (items: Item[] = []) => items.filter((item) => item !== 'separator');
const labels = (items?: Item[]) => rowsOf(items).map(({ label }) => label);
const row = (tray: TrayState, label: RegExp) => rowsOf(menuOf(tray)).find((known) => label.test(known.label));
const allRows = (items?: Item[]): Row[] => rowsOf(items).flatMap((known) => [known, ...allRows(known.submenu)]);

const qwen = backend('local/qwen');
const off = backend('local/qwen', {}, { switched: 'off', problem: 'off' });

describe('the icon and the headline', () => {
  test.each<[TrayState, string, string]>([
    [state({}, { readings: undefined }), 'loading', 'Starting…'],
    [state({}, { link: { status: 'stopped' } }), 'paused', 'Stopped'],
    [state({}, { link: { status: 'failed', reason: 'full' } }), 'error', 'Could not start'],
    [state(), 'idle', 'No model yet'],
    [state({ backends: [qwen] }), 'idle', 'Ready'],
    [state({ library: [file('qwen', 'loading')], runningCount: 1 }), 'loading', 'Loading qwen…'],
    [state({}, { switchingOn: ['ollama/org/llama'] }), 'loading', 'Loading org/llama…'],
    [state({ runningCount: 2, queuedCount: 1200 }), 'working', 'Working on 2 tasks, 1,200 waiting'],
    [state({ paused: true, runningCount: 2 }), 'paused', 'Paused'],
    [state({ backends: [qwen], library: [file('qwen', 'failed')] }), 'error', 'qwen could not load'],
    [state({ backends: [off], library: [file('qwen', 'failed')] }), 'paused', 'Every model is off'],
    [state({ backends: [backend('box/a', {}, { problem: 'down' })] }), 'error', 'No model can be reached'],
    [state({ backends: [qwen] }, { failure: 'no' }), 'error', 'Something went wrong'],
  ])('%#: $1, $2', (tray, mood, text) => expect(summarize(tray)).toEqual({ mood, text }));
});

describe('the menu', () => {
  test('reads from top to bottom', () => {
    const tray = state({
      savedTokens: 1_234_567,
      backends: [backend('local/qwen', { loaded: true }), backend('ollama/llama:8b')],
      library: [file('qwen', 'loaded')],
      running: [task({ client: 'cursor' })],
      runningCount: 1,
      downloads: [
        { id: 'org/repo/big.gguf', label: '', state: 'downloading', doneBytes: 2 ** 29, totalBytes: 2 ** 31 },
      ],
    });
    expect(labels(menuOf(tray))).toEqual([
      'Working on 1 task',
      'About 1.23M tokens saved',
      'qwen  (5.5 GB, fits the GPU, loaded)',
      'llama:8b  (ollama)',
      'big.gguf  (25% of 2.0 GB)',
      'cursor: Sum up',
      'Pause and free the GPU',
      'Share with my other machines',
      'Connect a client',
      'Open Homeswarm',
      'Start at login',
      'Quit Homeswarm',
    ]);
  });

  test.each([
    [undefined, false, false, 'm  (ollama)'],
    [undefined, true, true, 'm  (ollama, loaded)'],
    ['on', false, true, 'm  (ollama)'],
    ['off', false, false, 'm  (ollama, off)'],
    ['off', true, false, 'm  (ollama, off)'],
  ] as const)('a model switched %s, loaded %s, is ticked: %s', (switched, loaded, checked, label) => {
    const action = { type: 'switch', backend: 'ollama/m', to: checked ? 'off' : 'on' };
    const backends = [backend('ollama/m', { loaded }, { switched })];
    expect(row(state({ backends }), /^m /)).toEqual({ label, checked, action });
  });

  test('leaves out models that are remote, in the cloud or for embeddings', () => {
    const backends = [
      backend('box/a', {}, { onThisMachine: false }),
      backend('ollama/b', { cloud: true }),
      backend('ollama/c', { abilities: ['embedding'] }),
    ];
    expect(allRows(menuOf(state({ backends }))).filter(({ action }) => action?.type === 'switch')).toEqual([]);
    expect(row(state({ backends }), /^Get a model/)?.action).toEqual({ type: 'open', route: '/models' });
  });

  test('gives a loss as a number, and no figure before there is one', () => {
    expect(labels(menuOf(state({ savedTokens: -1500 })))).toContain('About 1.5K tokens lost');
    expect(row(state({ savedTokens: 0 }), /tokens/)).toBeUndefined();
  });

  test('folds a long list, but never a ticked model', () => {
    const backends = Array.from({ length: 30 }, (_, index) => backend(`ollama/m${index}`, { loaded: index === 29 }));
    expect(row(state({ backends }), /^m29/)?.checked).toBe(true);
    expect(row(state({ backends }), /more models/)?.submenu).toHaveLength(22);
  });

  test('connects a client that was found, and sends one that needs the user to the window', () => {
    const clients = (['absent', 'found', 'broken', 'unreadable'] as const).map((known) => {
      return { id: 'zed' as const, name: known, state: known, registered: false, files: [] };
    });
    const submenu = rowsOf(row(state({ clients }), /^Connect/)?.submenu);
    expect(submenu.map(({ label, action }) => [label, action?.type])).toEqual([
      ['found', 'connect'],
      ['broken  (Needs repair)', 'connect'],
      ['unreadable  (Config cannot be read)', 'open'],
      ['All clients…', 'open'],
    ]);
    expect(submenu.slice(0, 2)).toMatchObject([{ action: { skill: true } }, { action: { skill: false } }]);
  });

  test('shows all of what it offers to allow, in rows that a menu does not cut', () => {
    const path = `/${'long/'.repeat(40)}`;
    const tray = state({ requests: [{ kind: 'folder', value: `${path}a\u200b\nb`, createdAt: 0, client: 'claude' }] });
    const shown = labels(row(tray, /^claude asks/)?.submenu);
    expect(shown.splice(-3)).toEqual(['Allow for a day', 'Choose in the window…', 'Dismiss']);
    expect(shown.join('')).toBe(`${path}a\\u{200b}\\u{a}b`);
    expect(shown.filter((line) => line.length > 50)).toEqual([]);
  });

  test('does not grant the home folder with a click', () => {
    const tray = state({ requests: [{ kind: 'read', value: '/home/me', createdAt: 0, isWide: true }] });
    expect(labels(row(tray, /^A client asks/)?.submenu)).toEqual(['/home/me', 'Choose in the window…', 'Dismiss']);
  });

  test('without a daemon, it gives the reason and a way to start', () => {
    const tray = state({ backends: [qwen] }, { link: { status: 'failed', reason: 'The disk is full.' } });
    expect(labels(menuOf(tray)).slice(0, 4)).toEqual([
      'Could not start',
      'The disk is full.',
      'Start Homeswarm',
      'Open Homeswarm',
    ]);
  });

  test('wraps a failure, so that its remedy can be read', () => {
    const failure = 'qwen did not load: llama-server exited with code 1. Download it again, or choose another model.';
    const lines = labels(menuOf(state({}, { failure }))).slice(1, 4);
    expect(lines.join(' ')).toContain(failure);
    expect(lines.filter((line) => line.length > 50)).toEqual([]);
  });

  test("offers a downloaded update, and to leave the user's own daemon running", () => {
    const tray = state(
      {},
      { link: { status: 'running', attached: true }, update: { status: 'ready', version: '2.0.0' } },
    );
    expect(labels(menuOf(tray)).slice(-3)).toEqual([
      'Restart to update to 2.0.0',
      'Close the tray, keep the daemon',
      'Quit Homeswarm',
    ]);
  });

  test('tells progress, which can wait, from a change that cannot', () => {
    const steady = (readings: Partial<Readings>) => menuOf(withoutProgress(state({ backends: [qwen], ...readings })));
    expect(steady({ running: [task()], runningCount: 1, queuedCount: 9, savedTokens: 5 })).toEqual(steady({}));
    expect(steady({ paused: true })).not.toEqual(steady({}));
    expect(steady({ backends: [off] })).not.toEqual(steady({}));
  });

  test('any name stays one short line', () => {
    const text = fc.string({
      unit: fc.constantFrom('a', '\n', '\t', '\0', '\u202e', '😀', ' '),
      maxLength: 300,
      size: 'max',
    });
    const property = fc.property(text, (name) => {
      const running = [task({ title: name, client: name })];
      const tray = state({ backends: [backend(`${name}/${name}`)], running, runningCount: 1 }, { failure: name });
      for (const { label } of allRows(menuOf(tray))) expect(label).toMatch(/^[^\p{Cc}\p{Cs}\u202e]{0,90}$/u);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('notices', () => {
  const ended = (status: TaskSummary['status'], seconds: number, secondsAgo = 0) => {
    const error = { code: 'failed' as const, message: 'It broke.' };
    const finishedAt = 9e6 + seconds * 1000;
    const event = { type: 'task', task: task({ status, error, startedAt: 9e6, finishedAt }) } as const;
    return noticeOf(event, finishedAt + secondsAgo * 1000);
  };

  test('come for a task that ran long, and not for one that was short or cancelled', () => {
    expect(ended('completed', 300)).toEqual({ title: 'Task finished in 5 min', body: 'Sum up', route: '/tasks/t1' });
    expect(ended('failed', 300)?.body).toBe('Sum up: It broke.');
    expect([ended('completed', 59), ended('cancelled', 300), ended('running', 300)].filter(Boolean)).toEqual([]);
  });

  test('do not come again when the edits of a task are applied or undone', () => {
    expect(ended('completed', 300, 45)).toBeUndefined();
  });

  test('a burst brings one, but a success never hides a failure', () => {
    const mayShow = noticeLimiter();
    const [done, failed] = [ended('completed', 300)!, ended('failed', 300)!];
    const shown = [mayShow(done, 0), mayShow(done, 1000), mayShow(failed, 2000), mayShow(done, 31_000)];
    expect(shown).toEqual([true, false, true, true]);
  });

  test('markup stays text', () => {
    expect(escapeBody('<b>R&D</b>', 'linux')).toBe('&lt;b&gt;R&amp;D&lt;/b&gt;');
    expect(escapeBody('<b>', 'darwin')).toBe('<b>');
  });
});
