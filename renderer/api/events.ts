import { onScopeDispose, ref } from 'vue';
import { messageOf } from '../../electron/contract/errors.ts';
import type { DaemonEvent } from '../../electron/contract/events.ts';
import { SignedOut, signIn } from './browser.ts';
import { desktop, run } from './run.ts';

const RETRY_MS = 1000;

export const connection = ref<'connecting' | 'live' | 'lost' | 'signed out'>('connecting');
/** Why the last sign-in link was refused. */
export const signInProblem = ref<string>();

const listeners = new Set<(event: DaemonEvent) => void>();
let following: AbortController | undefined;

/** Listens for as long as the component or scope that calls it lives. */
export function onEvent(listener: (event: DaemonEvent) => void): void {
  listeners.add(listener);
  onScopeDispose(() => listeners.delete(listener));
}

/** Keeps the page's one event stream open. */
export function connect(): void {
  if (desktop) return follow();
  // A browser has six connections to a server for all of its tabs, so a hidden tab gives its own up.
  document.addEventListener('visibilitychange', () => (document.hidden ? following?.abort() : follow()));
  addEventListener('storage', () => connection.value === 'signed out' && follow());
  addEventListener('hashchange', () => void spendLink().then((spent) => spent && follow()));
  void spendLink().then(follow);
}

async function spendLink(): Promise<boolean> {
  const [, code, view = ''] = /^#\/sign-in\/([^/]*)\/?(.*)$/.exec(location.hash) ?? [];
  if (code === undefined) return false;
  location.replace(`#/${view}`);
  signInProblem.value = await signIn(code).then(() => undefined, messageOf);
  return true;
}

function follow(): void {
  following?.abort();
  const { signal } = (following = new AbortController());
  const onUpdate = (event: DaemonEvent): void => {
    if (event.type === 'connected') connection.value = 'live';
    for (const listener of [...listeners]) listener(event);
  };
  const onEnd = (error: unknown): void => {
    if (signal.aborted) return;
    connection.value = error instanceof SignedOut ? 'signed out' : 'lost';
    if (connection.value === 'lost') setTimeout(() => signal.aborted || follow(), RETRY_MS);
  };
  run('events.follow', { window: true }, { onUpdate, signal }).then(onEnd, onEnd);
}
