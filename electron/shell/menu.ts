import type { BackendStatus } from '../contract/backend.ts';
import { CLIENT_STATE_TEXT, type ClientId, type ClientStatus } from '../contract/client.ts';
import type { UpdateState } from '../contract/desktop.ts';
import type { Download } from '../contract/download.ts';
import { allowLabel, REQUEST_WORDS, RUN_MEANING, usualTerms, visibly, type GrantRequest } from '../contract/grant.ts';
import type { LibraryModel, Verdict } from '../contract/model.ts';
import type { TaskSummary } from '../contract/task.ts';
import { clip, formatBytes, formatCount, plural } from '../contract/text.ts';
import type { LinkState } from './daemon-link.ts';

const SHOWN_MODELS = 8;
const SHOWN_TASKS = 5;
const SHOWN_REQUESTS = 3;

/** What the tray has read from the daemon. */
export interface Readings {
  paused: boolean;
  sharing: boolean;
  /** Negative when delegating has cost more than it saved. */
  savedTokens: number;
  backends: BackendStatus[];
  library: LibraryModel[];
  /** The newest few of `runningCount`. */
  running: TaskSummary[];
  runningCount: number;
  queuedCount: number;
  downloads: Download[];
  clients: ClientStatus[];
  requests: GrantRequest[];
}

export interface TrayState {
  link: LinkState;
  /** Absent until the daemon has first answered. */
  readings?: Readings;
  /** Backends that were ticked and are not ready yet. */
  switchingOn: string[];
  /** Why the last thing that the user chose in the menu failed. */
  failure?: string;
  update: UpdateState;
  startAtLogin: boolean;
}

export type Action =
  | { type: 'open'; route?: string }
  | { type: 'switch'; backend: string; to: 'on' | 'off' }
  | { type: 'pause'; paused: boolean }
  | { type: 'share'; on: boolean }
  | { type: 'cancelTask'; id: string }
  | { type: 'connect'; client: ClientId; skill: boolean }
  | { type: 'allow' | 'dismiss'; request: GrantRequest }
  | { type: 'startAtLogin'; on: boolean }
  | { type: 'start' | 'installUpdate' | 'closeTray' | 'quit' };

/** A row with neither an action nor a submenu is greyed out. */
export interface Row {
  label: string;
  action?: Action;
  checked?: boolean;
  submenu?: Item[];
}

export type Item = Row | 'separator';

export type Mood = 'idle' | 'loading' | 'working' | 'paused' | 'error';

/** The icon, and the line that heads the menu and fills the tooltip. */
export function summarize({ link, readings, switchingOn, failure }: TrayState): { mood: Mood; text: string } {
  if (link.status === 'failed') return { mood: 'error', text: 'Could not start' };
  if (link.status === 'stopped') return { mood: 'paused', text: 'Stopped' };
  if (link.status === 'starting' || !readings) return { mood: 'loading', text: 'Starting…' };
  const { paused, backends, library, runningCount, queuedCount, downloads } = readings;
  const queued = queuedCount > 0 ? `, ${formatCount(queuedCount)} waiting` : '';
  if (paused) return { mood: 'paused', text: `Paused${queued}` };
  const loading = library.find(({ state }) => state === 'loading')?.name ?? switchingOn[0]?.replace(/^[^/]*\//, '');
  if (loading) return { mood: 'loading', text: `Loading ${oneLine(loading, 40)}…` };
  if (runningCount > 0) return { mood: 'working', text: `Working on ${plural(runningCount, 'task')}${queued}` };
  const failed = library.find(({ name, state }) => state === 'failed' && !isOff(backends, `local/${name}`));
  if (failed) return { mood: 'error', text: `${oneLine(failed.name, 40)} could not load` };
  if (failure) return { mood: 'error', text: 'Something went wrong' };
  if (downloads.some(({ state }) => state !== 'paused' && state !== 'failed'))
    return { mood: 'loading', text: 'Downloading a model…' };
  if (backends.some(({ problem }) => !problem)) return { mood: 'idle', text: `Ready${queued}` };
  const chatting = backends.filter(canChat);
  if (chatting.length === 0) return { mood: 'idle', text: 'No model yet' };
  return chatting.every(({ switched }) => switched === 'off')
    ? { mood: 'paused', text: `Every model is off${queued}` }
    : { mood: 'error', text: `No model can be reached${queued}` };
}

export function menuOf(state: TrayState): Item[] {
  const { link, update, startAtLogin } = state;
  const readings = link.status === 'running' ? state.readings : undefined;
  const problem = link.status === 'failed' ? link.reason : state.failure;
  const saved = readings?.savedTokens ?? 0;
  const isDown = link.status === 'stopped' || link.status === 'failed';
  const groups: (Row | false)[][] = [
    [
      { label: summarize(state).text },
      saved !== 0 && { label: `About ${shortCount(Math.abs(saved))} tokens ${saved > 0 ? 'saved' : 'lost'}` },
      ...linesOf(problem ?? '').map((label) => ({ label })),
      isDown && { label: 'Start Homeswarm', action: { type: 'start' } },
    ],
    ...(readings ? daemonGroups(readings, state.switchingOn) : []),
    [
      { label: 'Open Homeswarm', action: open() },
      { label: 'Start at login', checked: startAtLogin, action: { type: 'startAtLogin', on: !startAtLogin } },
      update.status === 'ready' && {
        label: `Restart to update to ${update.version}`,
        action: { type: 'installUpdate' },
      },
    ],
    [
      link.status === 'running' &&
        link.attached && { label: 'Close the tray, keep the daemon', action: { type: 'closeTray' } },
      { label: 'Quit Homeswarm', action: { type: 'quit' } },
    ],
  ];
  return groups
    .map((group) => group.filter((row) => row !== false))
    .filter((group) => group.length > 0)
    .flatMap((group, index): Item[] => (index === 0 ? group : ['separator', ...group]));
}

/** The state without what changes all the time while work is under way. */
export function withoutProgress(state: TrayState): TrayState {
  if (!state.readings) return state;
  const downloads = state.readings.downloads.map((download) => ({ ...download, doneBytes: 0 }));
  const still = { running: [], runningCount: 0, queuedCount: 0, savedTokens: 0, downloads };
  return { ...state, readings: { ...state.readings, ...still } };
}

function daemonGroups(readings: Readings, switchingOn: string[]): Row[][] {
  const { paused, sharing, requests, downloads, clients } = readings;
  return [
    requests.slice(0, SHOWN_REQUESTS).map(requestRow),
    [...modelRows(readings, switchingOn), ...downloads.map(downloadRow)],
    taskRows(readings),
    [
      { label: paused ? 'Resume' : 'Pause and free the GPU', action: { type: 'pause', paused: !paused } },
      { label: 'Share with my other machines', checked: sharing, action: { type: 'share', on: !sharing } },
      { label: 'Connect a client', submenu: clientRows(clients) },
    ],
  ];
}

function modelRows({ backends, library, paused }: Readings, switchingOn: string[]): Row[] {
  const rows = backends
    .filter((backend) => backend.onThisMachine && canChat(backend) && !backend.model.cloud)
    .map((backend): Row => {
      const { name, host, model, switched } = backend;
      const file = host === 'local' ? library.find((known) => known.name === model.name) : undefined;
      const loading = switchingOn.includes(name) || file?.state === 'loading';
      const checked = loading || switched === 'on' || (switched !== 'off' && model.loaded === true);
      const details = [
        host !== 'local' && oneLine(host, 20),
        file && fitText(file),
        loading ? 'loading…' : stateText(backend, file, paused),
      ].filter(Boolean);
      const label = `${oneLine(model.name, 44)}${details.length > 0 ? `  (${details.join(', ')})` : ''}`;
      return { label, checked, action: { type: 'switch', backend: name, to: checked ? 'off' : 'on' } };
    });
  if (rows.length === 0) return [{ label: 'Get a model…', action: open('/models') }];
  if (rows.length <= SHOWN_MODELS + 1) return rows;
  // A long list folds, but never a ticked row.
  let room = SHOWN_MODELS - rows.filter(({ checked }) => checked).length;
  const shown = rows.filter(({ checked }) => checked || room-- > 0);
  const folded = rows.filter((row) => !shown.includes(row));
  return folded.length > 0 ? [...shown, { label: plural(folded.length, 'more model'), submenu: folded }] : shown;
}

const FIT_TEXT: Record<Verdict, string> = {
  gpu: 'fits the GPU',
  split: 'partly on the GPU',
  cpu: 'on the CPU',
  'too big': 'too big',
  unknown: 'fit unknown',
};

const fitText = ({ fit }: LibraryModel): string =>
  `${formatBytes(fit.gpu.totalBytes + fit.ram.totalBytes)}, ${FIT_TEXT[fit.verdict]}`;

function stateText({ switched, model, problem }: BackendStatus, file?: LibraryModel, paused?: boolean): string {
  if (switched === 'off') return 'off';
  if (file?.state === 'failed') return 'could not load';
  if (problem) return paused ? '' : 'unavailable';
  return model.loaded ? 'loaded' : '';
}

function downloadRow({ id, state, doneBytes, totalBytes }: Download): Row {
  const percent = `${Math.floor((100 * doneBytes) / Math.max(totalBytes, 1))}% of ${formatBytes(totalBytes)}`;
  const details =
    { downloading: percent, converting: `converting, ${percent}` }[state as string] ?? `download ${state}`;
  return { label: `${oneLine(id.split('/').at(-1)!, 44)}  (${details})`, action: open('/models') };
}

function taskRows({ running, runningCount }: Readings): Row[] {
  const rows = running.slice(0, SHOWN_TASKS).map(({ id, title, client }): Row => ({
    label: oneLine(client ? `${oneLine(client, 20)}: ${title}` : title, 56),
    submenu: [
      { label: 'Show', action: open(`/tasks/${id}`) },
      { label: 'Cancel', action: { type: 'cancelTask', id } },
    ],
  }));
  const more = runningCount - rows.length;
  return more > 0 ? [...rows, { label: `${plural(more, 'more task')}…`, action: open('/tasks') }] : rows;
}

function clientRows(clients: ClientStatus[]): Item[] {
  const rows = clients
    .filter(({ state }) => state !== 'absent')
    .map(({ id, name, state }): Row => {
      const canAdd = state === 'found' || state === 'broken';
      return {
        label: state === 'found' ? name : `${name}  (${CLIENT_STATE_TEXT[state]})`,
        checked: state === 'connected' || state === 'waiting',
        // A repair must not add a skill that the user declined.
        action: canAdd ? { type: 'connect', client: id, skill: state === 'found' } : open('/clients'),
      };
    });
  const others = { label: 'All clients…', action: open('/clients') };
  return [...(rows.length > 0 ? rows : [{ label: 'None found on this machine' }]), 'separator', others];
}

/** All of it is shown before it can be allowed, over several rows, since a menu cuts a long one. */
const requestRow = (request: GrantRequest): Row => ({
  label: `${oneLine(request.client ?? 'A client', 30)} asks to ${REQUEST_WORDS[request.kind]}…`,
  submenu: [
    ...(visibly(request.value).match(/.{1,50}/gu) ?? []).map((label) => ({ label })),
    ...(request.kind === 'run' ? linesOf(RUN_MEANING) : []).map((label) => ({ label })),
    ...(request.isWide
      ? []
      : [{ label: allowLabel(usualTerms(request)), action: { type: 'allow', request } } as const]),
    { label: 'Choose in the window…', action: open('/permissions') },
    { label: 'Dismiss', action: { type: 'dismiss', request } },
  ],
});

const open = (route?: string): Action => ({ type: 'open', route });

const canChat = ({ model }: BackendStatus): boolean => model.abilities.includes('chat');

const isOff = (backends: BackendStatus[], name: string): boolean =>
  backends.some((backend) => backend.name === name && backend.switched === 'off');

/** A menu does not wrap its rows, and one long row would make it as wide as the screen. */
const linesOf = (text: string): string[] => oneLine(text, 200).match(/\S.{0,49}(?= |$)|\S{50}/gu) ?? [];

const shortCount = (count: number): string =>
  count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** Names come from files, models and clients, and must not break a row or turn its direction. */
export const oneLine = (text: string, length: number): string =>
  clip(text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim(), length);
