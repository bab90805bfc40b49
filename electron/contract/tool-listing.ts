import { HomeswarmError } from './errors.ts';
import type { PathNeed } from './grant.ts';

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations?: { readOnlyHint: boolean };
  _meta?: Record<string, unknown>;
}

export interface ToolResult {
  /** The result itself, then anything that must be said beside it. */
  texts: string[];
  isError?: boolean;
  /** The call did nothing, for want of these. */
  needs?: PathNeed[];
}

export interface ToolCatalogue {
  listings: Record<string, ToolListing>;
  toolsets: Record<string, string[]>;
}

/** The tools of a comma-separated list of toolsets. */
export function toolsOf({ toolsets }: ToolCatalogue, list: string): string[] {
  const names = list.split(',').flatMap((entry) => {
    const toolset = entry.trim().toLowerCase();
    if (Object.hasOwn(toolsets, toolset)) return toolsets[toolset]!;
    throw new HomeswarmError(
      'invalid',
      `Unknown toolset "${entry}". Choose from: ${Object.keys(toolsets).join(', ')}.`,
    );
  });
  // A slow call answers with a task id in every toolset, so each needs the tools that follow one.
  return [...new Set([...names, 'wait_task', 'cancel_task', 'more_tools'])];
}
