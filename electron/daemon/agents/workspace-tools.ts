import * as z from 'zod';
import { HomeswarmError } from '../../contract/errors.ts';
import { validate } from '../../contract/validate.ts';
import type { ToolSpec } from '../backends/driver.ts';
import { readSource } from '../inputs/inputs.ts';
import { listSources, refuseOverLimits, type Source, type Stored } from '../inputs/references.ts';
import { withSlashes } from '../permissions/paths.ts';
import { looksSecret } from '../permissions/rules.ts';
import type { Workspace } from '../permissions/workspace.ts';
import { runJob } from '../workers/run-job.ts';

export interface AgentTool extends ToolSpec {
  accepts(input: unknown): boolean;
  run(input: unknown): Promise<string>;
}

function agentTool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>) => Promise<string>,
): AgentTool {
  const schema = z.object(shape);
  const { type, properties, required } = z.toJSONSchema(schema, { io: 'input' });
  return {
    name,
    description,
    parameters: { type, properties, required },
    accepts: (input) => schema.safeParse(input).success,
    run: async (input) => run(validate(schema, input, name)),
  };
}

const refuseStored = (): never => {
  throw new HomeswarmError('refused', 'Only files of the workspace can be read.');
};
const NOTHING_STORED: Stored = { scratch: refuseStored, task: refuseStored };

/** What an agent can do with no set-up. All of it only reads, and only inside the workspace. */
export function workspaceTools(workspace: Workspace): AgentTool[] {
  async function sourcesOf(reference: string): Promise<Source[]> {
    const listing = await listSources([reference], workspace, NOTHING_STORED);
    refuseOverLimits(listing);
    // A caller may name such a file on purpose. A model may only have been told to by another file.
    if (listing.sources.some((source) => 'path' in source && looksSecret(withSlashes(source.path)))) {
      throw new HomeswarmError('refused', `${reference} looks secret and may not be read.`);
    }
    return listing.sources;
  }

  const glob = z.string().default('**');
  return [
    agentTool('list_files', 'List the files that match a glob.', { glob }, async (input) =>
      (await sourcesOf(input.glob)).map(({ label }) => label).join('\n'),
    ),
    agentTool(
      'search',
      'Find the lines that match a regular expression.',
      { pattern: z.string(), glob },
      async (input) => {
        const limits = { seconds: 20, doing: 'The search', remedy: 'Use a simpler pattern or a narrower glob.' };
        const matches = await runJob(
          'search',
          { sources: await sourcesOf(input.glob), pattern: input.pattern },
          limits,
        );
        return matches.join('\n') || 'No line matches.';
      },
    ),
    agentTool(
      'read_file',
      'Read a file from a line on.',
      { path: z.string(), from_line: z.number().min(1).default(1) },
      async (input) => {
        const [source, another] = await sourcesOf(input.path);
        if (another) throw new HomeswarmError('invalid', `${input.path} is more than one file. Use list_files.`);
        const { text, firstLine } = await readSource(source!);
        const lines = text
          .replace(/\n$/, '')
          .split('\n')
          .map((line, index) => `${firstLine + index}: ${line}`);
        return lines.slice(input.from_line - 1).join('\n') || 'The file ends before that line.';
      },
    ),
  ];
}
