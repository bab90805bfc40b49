import * as z from 'zod';
import { validate } from '../../../contract/validate.ts';
import type { ToolSpec } from '../../hosts/driver.ts';

export interface ToolContext {
  /** Whom the agent works for, which decides what is granted. */
  client?: string;
  taskId?: string;
  signal: AbortSignal;
  /** The step is held up for this reason, such as a grant that the user is being asked for. */
  held(reason?: string): void;
}

export interface AgentTool extends ToolSpec {
  /** Running it twice could do harm, so a step that was cut off is reported and not run again. */
  hasEffects?: boolean;
  /** It decides by itself which secrets of a file to show. */
  masksSecrets?: boolean;
  /** What it throws goes back to the model as text. */
  run(input: Record<string, unknown>, context: ToolContext): Promise<string>;
}

export function agentTool<Shape extends z.ZodRawShape>(
  traits: Pick<AgentTool, 'name' | 'description' | 'hasEffects' | 'masksSecrets'>,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, context: ToolContext) => string | Promise<string>,
): AgentTool {
  const schema = z.object(shape);
  const { type, properties, required } = z.toJSONSchema(schema, { io: 'input' });
  return {
    ...traits,
    parameters: { type, properties, required },
    run: async (input, context) => run(validate(schema, input, traits.name), context),
  };
}
