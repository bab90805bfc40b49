import { expect, test } from 'vitest';
import { readExtraArguments } from '../../../../electron/daemon/engine/llama-server/extra-arguments.ts';
import { launchOf } from '../../../../electron/daemon/engine/llama-server/launch.ts';
import { GIB } from './support.ts';

const request = {
  program: {
    path: 'llama',
    args: ['serve'],
    version: 'b1',
    devices: [{ id: 'CUDA0' }, { id: 'CUDA1' }],
    flags: ['--device', '--tensor-split', '--cache-ram', '--mlock'],
  },
  name: 'm',
  path: '/m/m.gguf',
  plan: { context: 8000, slots: 2, gpuLayers: 30, cacheType: 'q8_0', expertLayersInRam: 5, layersPerGpu: [10, 20] },
  budget: { gpus: [{ id: 'CUDA1' }, { id: 'CUDA0' }] },
  spareRamBytes: 4 * GIB,
  extraArguments: ['--mlock'],
  port: 1234,
  apiKey: 'secret',
};

test('a plan becomes flags, leaving out tuning that the build lacks', () => {
  const { args, env } = launchOf(request, 'linux', { PATH: '/bin', LLAMA_ARG_HOST: '0.0.0.0', HF_TOKEN: 'x' });
  expect(args.join(' ')).toBe(
    'serve -m ./m.gguf --alias m -c 16384 -np 2 -ngl 30 --n-cpu-moe 5 -ctk q8_0 -ctv q8_0 --device CUDA1,CUDA0 ' +
      '--tensor-split 10,20 --cache-ram 1024 --mlock --host 127.0.0.1 --port 1234',
  );
  expect(env).toEqual({ PATH: '/bin', XDG_CONFIG_HOME: '/dev/null', LLAMA_API_KEY: 'secret' });
  expect(() => launchOf({ ...request, extraArguments: ['--no-mmap'] }, 'linux', {})).toThrow(
    'b1 has no flag --no-mmap',
  );
});

test('checkpoints are capped, and a vision part stays where the plan has it', () => {
  const program = { ...request.program, flags: ['--ctx-checkpoints', '--no-mmproj-offload'] };
  const flagsOf = (changes: object) =>
    launchOf(
      { ...request, program, extraArguments: [], projectorPath: '/m/v.gguf', plan: { ...request.plan, ...changes } },
      'linux',
      {},
    ).args.join(' ');
  expect(flagsOf({})).toContain('--mmproj ./v.gguf --ctx-checkpoints 3');
  expect(flagsOf({ visionInRam: true, checkpoints: 9 })).toContain('--no-mmproj-offload --ctx-checkpoints 9');
  expect(readExtraArguments(['--ctx-checkpoints', '9', '--no-mmproj-offload']).overrides).toEqual({
    checkpoints: 9,
    visionInRam: true,
  });
});

test("a micro-batch is given once, and the user's own is planned for", () => {
  const { overrides, passedOn } = readExtraArguments(['--ubatch-size=1024']);
  expect(overrides).toEqual({ microBatch: 1024 });
  const program = { ...request.program, flags: ['-ub'] };
  for (const extraArguments of [[], passedOn]) {
    const { args } = launchOf(
      { ...request, program, extraArguments, plan: { ...request.plan, ...overrides } },
      'linux',
      {},
    );
    expect(args.join(' ').match(/-ub \d+/g)).toEqual(['-ub 1024']);
  }
});

test.each([
  ['win32', 'C:\\tmp\\測試 é', '\\'],
  ['darwin', '/Users/測試 é', '/'],
  ['linux', '/home/測試 é', '/'],
])('on %s no argument holds the path of the folder', (platform, folder, slash) => {
  const paths = { path: `${folder}${slash}m.gguf`, projectorPath: `${folder}${slash}mmproj.gguf` };
  const { args, cwd } = launchOf({ ...request, ...paths }, platform, {});
  expect(cwd).toBe(folder);
  expect(args).toEqual(expect.arrayContaining([`.${slash}m.gguf`, `.${slash}mmproj.gguf`]));
  expect(args.join(' ')).toMatch(/^[ -~]+$/);
});

test('flags that change memory become part of the plan, and tuning is passed on', () => {
  expect(readExtraArguments('--n_cpu_moe 7 -fa -ctk q8_0 --threads=4 --seed -1 -np 2 --mlock'.split(' '))).toEqual({
    overrides: { expertLayersInRam: 7, noFlashAttention: false, cacheType: 'q8_0', slots: 2 },
    passedOn: ['--threads', '4', '--seed', '-1', '--mlock'],
  });
});

test.each([
  ...[
    '--host 0.0.0.0',
    '--host=0.0.0.0',
    '--port 80',
    '--api-key x',
    '--api_key x',
    '--rpc a:1',
    '-hf a/b',
    '--tools all',
  ],
  ...['--log-file x', '--log_file x', '--slot-save-path x', '-lcd x', '--path /', '--chat-template-file x', '-m x'],
  ...['--threads --host', '--mlock --host x', '--threads', '0.0.0.0', '--flag-of-next-year'],
])('extra_args refuses %s', (words) => {
  expect(() => readExtraArguments(words.split(' '))).toThrow(/extra_args/);
});
