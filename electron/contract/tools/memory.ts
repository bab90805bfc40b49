import * as z from 'zod';
import { scratchKey as key } from '../commands/memory.ts';
import { filledText } from '../commands/tasks.ts';
import { backend, offset, samplingParameters, tool } from './tool.ts';

const session_id = z.string();

export const sessionTools = {
  create_session: tool('Start a conversation with a local model. Returns a session id.', {
    backend,
    system_prompt: z.string().optional(),
  }),
  send_message: tool(
    'Send a message in a session and get the reply. Old turns are summarised when they no longer fit.',
    {
      session_id,
      message: filledText,
      ...samplingParameters,
    },
  ),
  session_history: tool("A session's turns, oldest first.", { session_id, offset }, { readOnly: true }),
  close_session: tool('End a session and delete its history.', { session_id }),
  list_sessions: tool('Open sessions.', { offset }, { readOnly: true }),
};

export const scratchTools = {
  scratch_set: tool('Store text under a key, to pass it later as files: ["scratch:KEY"].', { key, value: z.string() }),
  scratch_get: tool('The text stored under a key.', { key }, { readOnly: true }),
  scratch_list: tool('The stored keys.', { offset }, { readOnly: true }),
  scratch_delete: tool('Delete a key.', { key }),
};
