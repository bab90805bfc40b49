import type { teamTools } from '../../contract/tools/teams.ts';
import type { Core } from '../core.ts';
import type { ToolHandlers } from './tool-call.ts';

export function teamToolHandlers(core: Core): ToolHandlers<typeof teamTools> {
  void core;
  return {};
}
