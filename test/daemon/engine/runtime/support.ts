import { chmodSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run as readHeader } from '../../../../electron/daemon/engine/library/header-job.ts';
import { describe as describeShape } from '../../../support/model-shapes.mjs';
import { tinyModel } from '../../../support/real-servers.ts';
import { rig } from '../../../support/rig.ts';
import { newSwarm } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';
import { writeGguf } from '../../../support/tiny-gguf.mjs';

export const MIB = 2 ** 20;
export const GIB = 2 ** 30;

/** A true header and a hole for the weights. The vocabulary is cut down, since parsing it is most of the time. */
export function sparseModel(path: string, shape: string, changes: object = {}) {
  mkdirSync(dirname(path), { recursive: true });
  writeGguf(path, { ...describeShape(shape), vocab: 288, ...changes });
  return path;
}

export const shapeAt = async (path: string) => (await readHeader([{ path, bytes: statSync(path).size }]))!;

export async function shapeNamed(name: string) {
  const shape = await shapeAt(sparseModel(join(tempFolder(), 'model.gguf'), name));
  return { ...shape, vocabulary: describeShape(name).vocab };
}

export const tinyBytes = () => readFileSync(tinyModel());

/** Under a schema the tiny model stops by itself. */
export const SHORT_ANSWER = {
  type: 'object',
  properties: { ok: { type: 'boolean' } },
  required: ['ok'],
  additionalProperties: false,
};

/**
 * The real llama-server behind a shell script that records each launch and then runs `before`. With `gpuMib` it claims
 * GPUs of those sizes, and drops the flags that name them.
 */
export function wrappedServer({ before = '', gpuMib = [] as number[], build = 0 } = {}) {
  const folder = tempFolder({ launches: '' });
  const path = join(folder, 'llama-server');
  const devices = gpuMib.map((mib, index) => `  CUDA${index}: NVIDIA Test (${mib} MiB, ${mib} MiB free)`);
  writeFileSync(
    path,
    `#!/bin/sh
case "$*" in
  *--list-devices*) echo "${['Available devices:', ...devices].join('\n')}"; exit;;
  ${build > 0 ? `*--version*) echo 'version: ${build} (abc1234)'; exit;;` : ''}
  *--help*) "${rig.llamaServer}" --help | grep -v -e --rpc; exit;;
  *--version*|*no-such-model*) exec "${rig.llamaServer}" "$@";;
esac
echo "$*" >> "${folder}/launches"
${before}
for word; do
  shift
  case "$word" in --device|--tensor-split) skip=1;; *) [ -n "$skip" ] || set -- "$@" "$word"; skip=;; esac
done
exec "${rig.llamaServer}" --threads 1 "$@"
`,
  );
  chmodSync(path, 0o755);
  return { path, folder, launches: () => readFileSync(join(folder, 'launches'), 'utf8').split('\n').slice(0, -1) };
}

/** A machine with llama-server and a tiny model under each name. */
export function machine(names = ['alpha'], server = wrappedServer(), variables: Record<string, string> = {}) {
  const models = tempFolder();
  for (const name of names) tinyModel(join(models, `${name}.gguf`));
  const swarm = newSwarm({}, { HOMESWARM_MODELS: models, HOMESWARM_LLAMA_SERVER: server.path, ...variables });
  const ask = async (name: string) => {
    const { id } = await swarm.run('spawn_task', { prompt: 'Well?', backend: `local/${name}`, schema: SHORT_ANSWER });
    return swarm.run('tasks.wait', { id, owner: true });
  };
  const loaded = async () => (await swarm.run('models.servers', {})).servers.map(({ model }) => model).sort();
  /** Leaves memory for this many tiny models, each with two slots. */
  async function roomFor(count: number) {
    await swarm.run('settings.set', { changes: { modelContext: 2048, modelSlots: 2 } });
    const [{ fit }] = (await swarm.run('models.list', {})).models;
    await swarm.run('settings.set', { changes: { ramLimitMib: ((count + 0.5) * fit.ram.totalBytes) / MIB } });
  }
  return { ...swarm, models, launches: server.launches, ask, loaded, roomFor };
}
