import { HomeswarmError } from '../../contract/errors.ts';
import { MASK, outputWithoutSecrets } from '../workspace/secrets/masks.ts';
import type { AgentTool } from './tools/tool.ts';

type Input = Record<string, unknown>;

const NAMES_FILES = /path|file|dir|folder|glob|command|cmd/i;

export const MASKED_NOTE = `Secrets in what the agent read were masked as ${MASK}. To let it read those of a file, the user can run \`homeswarm allow file PATH\`.`;

/**
 * What a tool gave, as the agent may see it. Any tool that is given a path or a command may quote files. The others
 * are left alone, since their next call may need the token that this one gave.
 */
export async function shownOutput(tool: AgentTool, input: Input, output: string): Promise<string> {
  const mayQuoteFiles = !tool.masksSecrets && Object.keys(input).some((name) => NAMES_FILES.test(name));
  return mayQuoteFiles ? outputWithoutSecrets(output, JSON.stringify(input)) : output;
}

/** A program or a tool server would write it over the secret, where no journal sees it. */
export function refuseMask(tool: AgentTool, input: Input): void {
  if (!tool.hasEffects || !JSON.stringify(input).includes(MASK)) return;
  const cause = `${MASK} stands for a secret that you may not see, so nothing was done.`;
  throw new HomeswarmError('invalid', `${cause} Change only the text beside it, and leave it out of your call.`);
}
