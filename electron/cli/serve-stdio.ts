import { startBridge } from '../bridge/bridge.ts';
import { toolsOf } from '../contract/tools/names.ts';
import { keepBridgeSmall } from './heap.ts';

export interface McpOptions {
  toolsets?: string;
  workspace?: string[];
  patience?: number;
}

export function serveStdio({ toolsets = 'core', workspace = [], patience }: McpOptions = {}): void {
  keepBridgeSmall();
  startBridge({ toolNames: toolsOf(toolsets), workspace, patience });
}
