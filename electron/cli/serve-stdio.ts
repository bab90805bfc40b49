import { startBridge } from '../bridge/bridge.ts';
import { toolsOf } from '../contract/tools/index.ts';
import { keepHeapSmall } from './heap.ts';

export interface McpOptions {
  toolsets?: string;
  workspace?: string[];
  patience?: number;
}

export function serveStdio({ toolsets = 'core', workspace = [], patience }: McpOptions = {}): void {
  keepHeapSmall();
  startBridge({ toolNames: toolsOf(toolsets), workspace, patience });
}
