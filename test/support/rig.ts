import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';

const root = process.env.HOMESWARM_RIG ?? join(homedir(), '.cache', 'homeswarm-rig');

/** HOMESWARM_RIG_LLAMA names the folder of another build of llama.cpp to run the tests against. */
const llama = process.env.HOMESWARM_RIG_LLAMA ?? join(root, 'llama/bin');

const onPath = (name: string) => which.sync(name, { nothrow: true }) ?? join(root, name);

/** The real programs that tests run, where .ci/install-rig puts them. */
export const rig = {
  llamaServer: join(llama, 'llama-server'),
  llamaQuantize: join(llama, 'llama-quantize'),
  llamaFitParams: join(llama, 'llama-fit-params'),
  llamaGgufSplit: join(llama, 'llama-gguf-split'),
  ollama: join(root, 'ollama/bin/ollama'),
  electron: join(root, 'electron/electron'),
  node24: join(root, 'node24/bin/node'),
  claude: join(root, 'clients/node_modules/@anthropic-ai/claude-code-linux-x64/claude'),
  codex: join(root, 'clients/node_modules/.bin/codex'),
  gemini: join(root, 'clients/node_modules/.bin/gemini'),
  conformance2025: join(root, 'clients/node_modules/conformance-2025/dist/index.js'),
  conformance2026: join(root, 'clients/node_modules/conformance-2026/dist/index.js'),
  bwrap: onPath('bwrap'),
  socat: onPath('socat'),
  go: onPath('go'),
  goCache: join(root, 'go-cache'),
  cargo: onPath('cargo'),
  pytest: onPath('pytest'),
  git: onPath('git'),
  powershell: process.platform === 'win32' ? onPath('powershell') : join(root, 'powershell/bin/pwsh'),
};

type Part = keyof typeof rig;

export const missingParts = () => (Object.keys(rig) as Part[]).filter((part) => !existsSync(rig[part]));

/** For `describe.skipIf(lacks('ollama'))`. The run ends with a warning that names what was missing. */
export const lacks = (...parts: Part[]) => parts.some((part) => !existsSync(rig[part]));
