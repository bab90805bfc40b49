/** What `homeswarm stream` sends. `type` and `data` are those of the server that it replaces. */
export type StreamEvent =
  | { type: 'ollama' | 'mcp' | 'system' | 'error' | 'done'; data: string }
  | { type: 'tool_call'; data: { name: string; args: unknown }; call_id: string }
  | { type: 'tool_result'; data: string; call_id: string; name: string; is_error: boolean };

export type SentEvent = StreamEvent & { message_id: string | number; conversation_id: string };

/** A browser can set no header on a WebSocket, so it names this and `token.<its token in hex>` as subprotocols. */
export const STREAM_PROTOCOL = 'homeswarm';

/** The close code for a wrong token. */
export const POLICY_VIOLATION = 1008;

/** The data of the `system` event that opens an agent's answer, and of the `done` that ends a cancelled one. */
export const PROCESSING = 'Processing your request...';
export const CANCELLED = 'Response cancelled';
