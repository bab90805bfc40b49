// The build replaces this file with its values, so that a bridge lists the tools without making their schemas.
import * as z from 'zod';
import { tools, type ToolName } from './index.ts';
import type { Tool } from './tool.ts';

export { toolsets } from './index.ts';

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

function listingOf(name: string, { description, input, readOnly, alwaysLoad }: Tool): ToolListing {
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

/** Each tool as `tools/list` gives it. */
export const listings = Object.fromEntries(
  Object.entries(tools).map(([name, tool]) => [name, listingOf(name, tool)]),
) as Record<ToolName, ToolListing>;
