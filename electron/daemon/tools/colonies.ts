import type { colonyTools } from '../../contract/tools/colonies.ts';
import type { Core } from '../core.ts';
import type { ToolHandlers } from './tool-call.ts';

export function colonyToolHandlers(core: Core): ToolHandlers<typeof colonyTools> {
  void core;
  return {};
}
