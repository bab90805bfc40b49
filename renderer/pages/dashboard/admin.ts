import { useDebounceFn } from '@vueuse/core';
import { ref, shallowRef } from 'vue';
import { messageOf } from '../../../electron/contract/errors.ts';
import type { LogEntry } from '../../../electron/contract/events.ts';

const SHOWN_LINES = 300;
const RECONNECT_MS = 2000;

export interface Host {
  name: string;
  base_url: string;
  models: { name: string }[] | null;
  up: boolean;
  accepted: boolean;
  proposed_url?: string;
  last_error?: string;
}

interface Lists {
  backends: { name: string; base_url: string; model: string }[];
  hosts: Host[];
  servers: { name: string; command: string; args?: string[]; url?: string; connected: boolean; error?: string }[];
}

export const apiKey = ref('');
export const isLocked = ref(false);
export const problem = ref('');
export const lists = shallowRef<Lists>();
export const log = ref<LogEntry[]>([]);

async function request(route: string, body?: object): Promise<Response> {
  const headers = { authorization: `Bearer ${apiKey.value}`, 'content-type': 'application/json' };
  const response = await fetch(`admin/${route}`, {
    headers,
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  isLocked.value = response.status === 401;
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function refresh(): Promise<void> {
  const read = (route: string): Promise<never> => request(route).then((response) => response.json() as Promise<never>);
  try {
    const [backends, hosts, servers] = await Promise.all([read('backends'), read('hosts'), read('mcp-servers')]);
    lists.value = { backends, hosts, servers };
    problem.value = '';
  } catch (error) {
    problem.value = messageOf(error);
  }
}

/** The lists are read again after a failure too, since a server that does not start is still stored. */
export async function change(route: string, body: object): Promise<void> {
  await request(route, body).finally(refresh);
}

// The lists are not polled, because reading them is itself logged.
const refreshSoon = useDebounceFn(refresh, 300);

/** With fetch, since an EventSource cannot send the key. */
export async function followLog(): Promise<void> {
  try {
    const reader = (await request('logs')).body!.pipeThrough(new TextDecoderStream()).getReader();
    log.value = [];
    void refresh();
    for (let unread = '', chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const events = (unread + chunk.value).split('\n\n');
      unread = events.pop()!;
      const entries = events.map((event) => JSON.parse(event.slice('data: '.length)) as LogEntry);
      log.value = [...log.value, ...entries].slice(-SHOWN_LINES);
      if (entries.some(({ msg, tool }) => msg.startsWith('host ') || /register/.test(String(tool)))) void refreshSoon();
    }
  } catch {
    problem.value = 'There is no connection to the server. This page tries again by itself.';
  }
  if (!isLocked.value) setTimeout(() => void followLog(), RECONNECT_MS);
}
