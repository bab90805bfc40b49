import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { describe } from '../../test/support/model-shapes.mjs';
import { allProcesses, readProc } from '../../test/support/processes.mjs';
import { writeGguf } from '../../test/support/tiny-gguf.mjs';
import { CLI, connect, rigProgram, runCommand, tempFolder } from '../support/harness.mjs';

const DISK_MB = 256;
const HOSTS = ['one', 'two'];
let nextPort = 20_000;

/** A user's machine: a small disk for its state and projects, two hosts, a real llama-server and a daemon. */
export class Machine {
  disk = tempFolder();
  home = join(this.disk, '.homeswarm');
  #hosts = new Map();

  constructor(name) {
    this.name = name;
  }

  async start() {
    await execa('mount', ['-t', 'tmpfs', '-o', `size=${DISK_MB}m`, 'tmpfs', this.disk]);
    const models = tempFolder();
    writeGguf(join(models, 'tiny.gguf'), describe('tiny'));
    const server = join(models, 'llama-server');
    writeFileSync(server, `#!/bin/sh\nexec '${rigProgram('llama/bin/llama-server')}' --threads 1 "$@"\n`, {
      mode: 0o755,
    });
    this.env = {
      PATH: process.env.PATH,
      HOME: this.disk,
      HOMESWARM_DISCOVERY: 'off',
      HOMESWARM_MODELS: models,
      HOMESWARM_LLAMA_SERVER: server,
    };
    for (const name of HOSTS) {
      const port = nextPort++;
      await this.#startHost(port);
      await this.cli('hosts', 'add', name, `http://127.0.0.1:${port}`);
    }
    await this.cli('settings', 'set', 'defaultBackend', 'one/model');
  }

  cli(...args) {
    return execa(process.execPath, [CLI, ...args], { env: this.env, extendEnv: false });
  }

  async connect(name, files) {
    const cwd = join(this.disk, name);
    mkdirSync(cwd);
    for (const [file, text] of Object.entries(files)) writeFileSync(join(cwd, file), text);
    const args = [CLI, 'mcp', '--toolsets', 'all', '--workspace', cwd, '--patience', '5'];
    return { project: cwd, ...(await connect({ args, env: this.env, cwd })) };
  }

  run(command, input) {
    return runCommand(this.home, command, input);
  }

  /** This machine's processes whose command line matches. */
  processes(pattern) {
    const isOurs = (pid) => readProc(`${pid}/environ`).split('\0').includes(`HOME=${this.disk}`);
    return allProcesses().filter(
      (pid) => isOurs(pid) && pattern.test(readProc(`${pid}/cmdline`).replaceAll('\0', ' ')),
    );
  }

  daemons = () => this.processes(/homeswarm\.cjs serve/);
  llamaServers = () => this.processes(/^\S*llama-server .* --port/);

  async killHost(which, seconds) {
    const [port, child] = [...this.#hosts][Math.floor(which * HOSTS.length)];
    if (child.killed) return false;
    child.kill('SIGKILL');
    await sleep(seconds * 1000);
    await this.#startHost(port);
    return true;
  }

  async fillDisk(seconds) {
    const filler = join(this.disk, 'filler');
    await execa('dd', ['if=/dev/zero', `of=${filler}`, 'bs=1M', 'oflag=append', 'conv=notrunc'], { reject: false });
    await sleep(seconds * 1000);
    rmSync(filler, { force: true });
    return true;
  }

  async #startHost(port) {
    const stdio = ['ignore', 'pipe', 'inherit'];
    const child = spawn(process.execPath, [join(import.meta.dirname, 'host.mjs'), String(port)], { stdio });
    await once(child.stdout, 'data');
    this.#hosts.set(port, child);
  }
}
