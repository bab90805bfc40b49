import { HomeswarmError } from '../errors.ts';
import type { ToolName } from './index.ts';
import { listings, toolsets } from './listings.ts';

export const isToolName = (name: string): name is ToolName => Object.hasOwn(listings, name);

/** The tools of a comma-separated list of toolsets. */
export function toolsOf(list: string): ToolName[] {
  const names = list.split(',').flatMap((entry) => {
    const toolset = entry.trim().toLowerCase();
    if (Object.hasOwn(toolsets, toolset)) return toolsets[toolset as keyof typeof toolsets];
    throw new HomeswarmError(
      'invalid',
      `Unknown toolset "${entry}". Choose from: ${Object.keys(toolsets).join(', ')}.`,
    );
  });
  // A slow call answers with a task id in every toolset, so each needs the tools that follow one.
  return [...new Set<ToolName>([...names, 'wait_task', 'cancel_task', 'more_tools'])];
}
