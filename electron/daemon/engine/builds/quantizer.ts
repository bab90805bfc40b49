import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { LlamaServer } from '../../../contract/runtime.ts';
import { describeFailure, runUtility } from '../../../platform/processes/run-program.ts';
import { findProgram } from '../../../platform/processes/search-path.ts';
import type { Quantize } from '../conversion/weights.ts';

const TIMEOUT_SECONDS = 10 * 60;

/** The llama-quantize that belongs to this llama-server, or else any in `folders`. */
export async function findQuantizer(
  server: LlamaServer | undefined,
  folders: (string | undefined)[],
  signal: AbortSignal,
): Promise<Quantize> {
  const beside = server ? [dirname(server.path), dirname(await realpath(server.path))] : [];
  const own = await findProgram('llama-quantize', [...beside, ...folders]);
  const [program, ...command] = own ? [own] : server?.args.length ? [server.path, 'quantize'] : [];
  if (!program) {
    const [cause, flag] = server
      ? [`there is none beside ${server.path}`, ' --update']
      : ['llama.cpp is not installed', ''];
    const message = `Converting a model needs llama-quantize, and ${cause}. Run \`homeswarm runtime install${flag}\` first.`;
    throw new HomeswarmError('unavailable', message, {
      plain: {
        text: `This model must be converted, which needs ${server ? 'a newer ' : ''}llama-server.`,
        mend: server ? 'update_runtime' : 'install_runtime',
      },
    });
  }
  // The files are named from their folder, whose path some builds cannot decode.
  return async (cwd, input, output, type) => {
    const args = [...command, '--pure', input, output, type];
    const ran = await runUtility(program, args, { seconds: TIMEOUT_SECONDS, signal, cwd });
    if (ran.passed) return;
    const cause = `llama-quantize failed: ${describeFailure(ran)}`;
    throw new HomeswarmError('failed', `${cause}. Download a GGUF copy of the model instead.`);
  };
}
