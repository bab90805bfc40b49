import * as z from 'zod';
import { hostName } from '../commands/hosts.ts';
import { backend, offset, tool } from './tool.ts';

export const hostTools = {
  health_check: tool('Which models are usable, their context, and the workspace.', { backend }, { readOnly: true }),
  list_backends: tool(
    'Every backend (<host>/<model>) with its context, slots and abilities.',
    { offset },
    { readOnly: true },
  ),
  list_backend_hosts: tool('Inference hosts with their state and models.', { offset }, { readOnly: true }),
  register_backend_host: tool(
    'Propose an Ollama, llama-server or OpenAI-style host. It gets no prompt until the user accepts it.',
    { name: hostName, base_url: z.string(), api_key: z.string().optional() },
  ),
  unregister_backend_host: tool('Remove a host.', { name: z.string() }),
};
