import type { runtimeTools } from '../../contract/tools/runtime.ts';
import type { Core } from '../core.ts';
import type { ToolHandlers } from './tool-call.ts';

export function runtimeToolHandlers(core: Core): ToolHandlers<typeof runtimeTools> {
  void core;
  return {};
}
