import * as z from 'zod';
import { HomeswarmError } from '../errors.ts';
import { delegationTools } from './delegation.ts';
import { fileTools } from './files.ts';
import { hostTools } from './hosts.ts';
import { scratchTools, sessionTools } from './memory.ts';
import { runtimeTools } from './runtime.ts';
import { objectParameter, tool, type Tool } from './tool.ts';
import { downstreamTools } from './downstream.ts';
import { colonyTools } from './colonies.ts';
import { teamTools } from './teams.ts';

const localSwarmTools = { ...delegationTools, ...hostTools, ...sessionTools, ...scratchTools, ...downstreamTools };

export const tools = {
  ...localSwarmTools,
  ...fileTools,
  ...runtimeTools,
  ...colonyTools,
  ...teamTools,
  more_tools: tool(
    'Other tools: sessions, scratch, compact_context, hosts, models, swarms, teams. No arguments lists them; tool gives its ' +
      'schema; tool and arguments runs it.',
    { tool: z.string().optional(), arguments: objectParameter.optional() },
  ),
};

export type ToolName = keyof typeof tools;
export type ToolArguments<Name extends ToolName> = z.output<(typeof tools)[Name]['input']>;

const namesOf = <Table extends object>(table: Table): (keyof Table)[] => Object.keys(table) as (keyof Table)[];

export const toolsets = {
  core: [
    'delegate_task',
    'spawn_task',
    'ask_files',
    'edit_files',
    'spawn_agent_task',
    'wait_task',
    'cancel_task',
    'undo_task',
    'health_check',
    'more_tools',
  ],
  'local-swarm': namesOf(localSwarmTools),
  runtime: namesOf(runtimeTools),
  colonies: namesOf(colonyTools),
  teams: namesOf(teamTools),
  all: namesOf(tools),
} satisfies Record<string, ToolName[]>;

export const isToolName = (name: string): name is ToolName => Object.hasOwn(tools, name);

/** The tools of a comma-separated list of toolsets. */
export function toolsOf(list: string): ToolName[] {
  const names = list.split(',').flatMap((entry) => {
    const toolset = entry.trim().toLowerCase();
    if (Object.hasOwn(toolsets, toolset)) return toolsets[toolset as keyof typeof toolsets];
    throw new HomeswarmError('invalid', `Unknown toolset "${entry}". Choose from: ${namesOf(toolsets).join(', ')}.`);
  });
  // A slow call answers with a task id in every toolset, so each needs the tools that follow one.
  return [...new Set<ToolName>([...names, 'wait_task', 'cancel_task', 'more_tools'])];
}

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations?: { readOnlyHint: boolean };
  _meta?: Record<string, unknown>;
}

// These cost every caller tokens and tell it nothing that a refusal would not.
const UNLISTED_KEYWORDS = new Set(
  '$schema additionalProperties propertyNames pattern minimum maximum exclusiveMinimum minLength maxLength maxItems'.split(
    ' ',
  ),
);

/** A tool as `tools/list` gives it. */
export function listingOf(name: ToolName): ToolListing {
  const { description, input, readOnly, alwaysLoad }: Tool = tools[name];
  const { type, properties, required } = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => UNLISTED_KEYWORDS.forEach((keyword) => delete jsonSchema[keyword]),
  });
  return {
    name,
    description,
    inputSchema: { type, properties, required } as ToolListing['inputSchema'],
    ...(readOnly && { annotations: { readOnlyHint: true } }),
    ...(alwaysLoad && { _meta: { 'anthropic/alwaysLoad': true } }),
  };
}
