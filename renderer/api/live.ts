import { promiseTimeout, useEventListener } from '@vueuse/core';
import { shallowReactive } from 'vue';
import type { Topic } from '../../electron/contract/events.ts';
import type { Plain } from '../../electron/contract/plain.ts';
import { onEvent } from './events.ts';
import { failureOf } from './failure.ts';

const LEAST_GAP_MS = 120;

/** `task` is any task's change of state. `focus` is for what changes outside the daemon, such as a client's files. */
export type Trigger = Topic | 'task' | 'log' | 'focus';

export interface Live<Value> {
  /** Undefined until it has been read once. */
  value?: Value;
  error?: Plain;
  reload(): void;
}

/** A value that is read now, and again whenever an event says that it may have changed. */
export function useLive<Value>(read: () => Promise<Value>, triggers: Trigger[] = []): Live<Value> {
  const live = shallowReactive<Live<Value>>({
    reload: coalesced(async () => {
      try {
        Object.assign(live, { value: await read(), error: undefined });
      } catch (error) {
        live.error = failureOf(error);
      }
    }),
  });
  onEvent((event) => {
    const cause = event.type === 'changed' ? event.topic : event.type;
    // What failed while the daemon was away says nothing about it now.
    if (cause === 'connected') live.error = undefined;
    if (cause === 'connected' || triggers.includes(cause as Trigger)) live.reload();
  });
  if (triggers.includes('focus')) useEventListener('focus', live.reload);
  live.reload();
  return live;
}

/** One run at a time. However many calls come during a run, one more follows it. */
function coalesced(work: () => Promise<void>): () => void {
  let wanted = false;
  let running = false;
  async function drain(): Promise<void> {
    for (running = true; wanted; await promiseTimeout(LEAST_GAP_MS)) {
      wanted = false;
      await work();
    }
    running = false;
  }
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
