import { posix, win32 } from 'node:path';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { LaunchPlan } from '../../../contract/model.ts';
import type { LlamaServer } from '../../../contract/runtime.ts';
import type { Command } from '../../../platform/processes/watchdog.ts';
import { serverVariables } from '../builds/ask-server.ts';
import { CHECKPOINTS, MIB, padded, type Budget } from '../planning/memory.ts';
import type { Tuning } from '../planning/tuning.ts';
import type { LessonFolder } from './saved-lessons.ts';

const MOST_PROMPT_CACHE_MIB = 8192;
/** @limit {tokens} A text that Homeswarm's own llama-server embeds */
const LONGEST_EMBEDDED_TOKENS = 2048;
const TUNING_FLAG = /^(-u?b$|--u?batch-size$|--spec-)/;
/** From here on, buffer sizes are logged only at level 4. Older builds always log them, and their level 4 logs prompts. */
const BUILD_WITH_TRACE_LEVEL = 9222;

/** Versions such as 1.0.0 came after all of those. */
const hasTraceLevel = (version: string): boolean =>
  /^\d+\.\d+\./.test(version) || Number(/^b(\d+)$/.exec(version)?.[1]) >= BUILD_WITH_TRACE_LEVEL;

/** Where two machines have RDMA, llama.cpp would move to it and leave the paired connection. */
export const RPC_VARIABLES = { GGML_RPC_NO_RDMA: '1' };

export interface LaunchRequest {
  program: LlamaServer;
  name: string;
  path: string;
  projectorPath?: string;
  /** It is an embedding model. */
  embeds?: boolean;
  plan: LaunchPlan;
  budget: Budget;
  tuning?: Tuning;
  lessons?: LessonFolder;
  /** RAM that the plan leaves free. */
  spareRamBytes: number;
  extraArguments: string[];
  port: number;
  apiKey: string;
}

/** The command line of a plan. Files are named from the model's folder, whose path some builds cannot decode. */
export function launchOf(request: LaunchRequest, platform: string, variables: NodeJS.ProcessEnv): Command {
  const { program, name, path, projectorPath, plan, budget, extraArguments, port, apiKey } = request;
  const { context, slots, cacheType, gpuLayers, expertLayersInRam, layersPerGpu, sharedCache } = plan;
  const paths = platform === 'win32' ? win32 : posix;
  const cwd = paths.dirname(path);
  const fromFolder = (file: string): string => `.${paths.sep}${paths.relative(cwd, file)}`;
  const unknown = extraArguments.find((word) => /^-\D/.test(word) && !program.flags.includes(word));
  if (unknown)
    throw new HomeswarmError('invalid', `llama-server ${program.version} has no flag ${unknown}. Leave it out.`);

  // A drop-in's own llama-server may have other names for the GPUs than the one that measured them.
  const ids = budget.gpus.flatMap(({ id, rpc }) =>
    id && (rpc || program.devices.some((device) => device.id === id)) ? id : [],
  );
  const lenders = [...new Set(budget.gpus.flatMap(({ rpc }) => rpc ?? []))];
  const promptCacheMib = Math.min(MOST_PROMPT_CACHE_MIB, Math.max(0, Math.floor(request.spareRamBytes / 4 / MIB)));
  // The user's flags replace all of ours, since a batch must hold every slot's draft.
  const { batch, draft } = (!extraArguments.some((word) => TUNING_FLAG.test(word)) && request.tuning) || {};
  /** Each is left out where this build lacks it, because an unknown flag is fatal. */
  const optional: (false | undefined | string[])[] = [
    // llama-server places layers itself only when we could not measure the GPU.
    !budget.gpuUnknown && ['--fit', 'off'],
    ids.length > 0 && ['--device', gpuLayers > 0 ? ids.join() : 'none'],
    gpuLayers > 0 && layersPerGpu !== undefined && ['--tensor-split', layersPerGpu.join()],
    // A vision part goes to the GPU by default, even when the plan has no room for it there.
    projectorPath !== undefined &&
      (plan.visionInRam ?? (gpuLayers === 0 && !budget.gpuUnknown)) && ['--no-mmproj-offload'],
    ['--ctx-checkpoints', String(plan.checkpoints ?? CHECKPOINTS)],
    // Its default is 8 GB of old prompts, on top of the model.
    ['--cache-ram', String(promptCacheMib)],
    request.lessons && ['--slot-save-path', request.lessons.path],
    batch !== undefined && ['--batch-size', String(batch)],
    draft && [
      ...['--spec-ngram-simple-size-n', String(draft.after), '--spec-ngram-simple-size-m', String(draft.tokens)],
      ...['--spec-type', 'ngram-simple'],
    ],
    hasTraceLevel(program.version) && ['--verbosity', '4'],
    ['--no-webui'],
    ['--jinja'],
  ];
  const planned: (false | undefined | string[])[] = [
    // Before --device, which names the devices that this adds.
    lenders.length > 0 && ['--rpc', lenders.join()],
    ['-c', String(padded(context) * (sharedCache ? 1 : slots)), '-np', String(slots)],
    (!budget.gpuUnknown || gpuLayers > 0) && ['-ngl', String(gpuLayers)],
    expertLayersInRam > 0 && ['--n-cpu-moe', String(expertLayersInRam)],
    plan.microBatch !== undefined && !extraArguments.includes('-ub') && ['-ub', String(plan.microBatch)],
    cacheType !== 'f16' && ['-ctk', cacheType, '-ctv', cacheType],
    sharedCache && ['--kv-unified'],
    // Such a model reads an input in one batch, so the batch is the limit on its length.
    request.embeds && ['--embeddings', '-ub', String(Math.min(context, LONGEST_EMBEDDED_TOKENS))],
    plan.noFlashAttention && ['-fa', 'off'],
    projectorPath !== undefined && ['--mmproj', fromFolder(projectorPath)],
  ];
  return {
    command: program.path,
    args: [
      ...program.args,
      ...['-m', fromFolder(path), '--alias', name.replace(/[^\w.:/-]/g, '_')],
      ...planned.flatMap((words) => words || []),
      ...optional.flatMap((words) => (words && program.flags.includes(words[0]!) ? words : [])),
      ...extraArguments,
      ...['--host', '127.0.0.1', '--port', String(port)],
    ],
    cwd,
    env: {
      ...serverVariables(variables),
      LLAMA_API_KEY: apiKey,
      ...(lenders.length > 0 && RPC_VARIABLES),
    },
  };
}
