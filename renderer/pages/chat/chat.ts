import { useSessionStorage } from '@vueuse/core';
import { computed, ref } from 'vue';
import { unlessThrown } from '../../../electron/contract/errors.ts';
import {
  CANCELLED,
  POLICY_VIOLATION,
  PROCESSING,
  STREAM_PROTOCOL,
  type SentEvent,
} from '../../../electron/contract/stream.ts';

export type Part =
  | { kind: 'text' | 'notice' | 'error'; text: string }
  | { kind: 'call'; id: string; name: string; input: string; result?: string; failed?: boolean };

export interface Exchange {
  prompt: string;
  parts: Part[];
  isOpen: boolean;
}

const EXCHANGES_KEY = 'homeswarm.chat.exchanges';

export const link = ref<'connecting' | 'open' | 'locked' | 'lost'>('connecting');
// A tab keeps these over a reload, and forgets them when it is closed.
export const token = useSessionStorage('homeswarm.chat.token', '');
export const exchanges = ref(JSON.parse(sessionStorage.getItem(EXCHANGES_KEY) ?? '[]') as Exchange[]);
export const isAnswering = computed(() => exchanges.value.at(-1)?.isOpen === true);

let socket: WebSocket;
/** Sent with each prompt, so that the history outlasts a lost connection. */
const conversation = useSessionStorage('homeswarm.chat.conversation', '');

// Not at each word of an answer. A history too large to keep costs only what a reload shows of it.
addEventListener('pagehide', () =>
  unlessThrown(() => sessionStorage.setItem(EXCHANGES_KEY, JSON.stringify(exchanges.value))),
);
if (isAnswering.value) end({ kind: 'notice', text: 'Stopped, since the page was reloaded.' });

export function connect(): void {
  const hex = [...new TextEncoder().encode(token.value)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  link.value = 'connecting';
  socket = new WebSocket(new URL('ws', location.href).href.replace(/^http/, 'ws'), [STREAM_PROTOCOL, `token.${hex}`]);
  socket.onopen = () => (link.value = 'open');
  socket.onmessage = ({ data }: MessageEvent<string>) => receive(JSON.parse(data) as SentEvent);
  socket.onclose = ({ code }) => {
    link.value = code === POLICY_VIOLATION ? 'locked' : 'lost';
    if (isAnswering.value) end({ kind: 'error', text: 'The connection was lost before the answer was finished.' });
  };
}

export function ask(prompt: string, mode: 'agent' | 'simple'): void {
  exchanges.value.push({ prompt, parts: [], isOpen: true });
  socket.send(JSON.stringify({ prompt, mode, conversation_id: conversation.value || undefined }));
}

export const cancel = (): void => socket.send(JSON.stringify({ type: 'cancel' }));

/** A new connection has a new history. */
export function startOver(): void {
  socket.onclose = socket.onmessage = null;
  socket.close();
  conversation.value = '';
  exchanges.value = [];
  connect();
}

function receive(event: SentEvent): void {
  const { parts } = exchanges.value.at(-1)!;
  const last = parts.at(-1);
  conversation.value = event.conversation_id;
  if (event.type === 'ollama') {
    if (last?.kind === 'text') last.text += event.data;
    else parts.push({ kind: 'text', text: event.data.trimStart() });
  } else if (event.type === 'tool_call') {
    parts.push({ kind: 'call', id: event.call_id, name: event.data.name, input: JSON.stringify(event.data.args) });
  } else if (event.type === 'tool_result') {
    const call = parts.find((part) => part.kind === 'call' && part.id === event.call_id)!;
    Object.assign(call, { result: event.data, failed: event.is_error });
  } else if (event.type === 'done') {
    end(event.data === CANCELLED ? { kind: 'notice', text: 'Stopped.' } : undefined);
  } else if (event.data !== PROCESSING) {
    parts.push({ kind: event.type === 'error' ? 'error' : 'notice', text: event.data });
  }
}

function end(lastPart?: Part): void {
  const exchange = exchanges.value.at(-1)!;
  if (lastPart) exchange.parts.push(lastPart);
  exchange.isOpen = false;
}
