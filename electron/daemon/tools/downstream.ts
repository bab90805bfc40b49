import type { downstreamTools } from '../../contract/tools/downstream.ts';
import type { Core } from '../core.ts';
import type { ToolHandlers } from './tool-call.ts';

export function downstreamToolHandlers(core: Core): ToolHandlers<typeof downstreamTools> {
  void core;
  return {};
}
