import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join, resolve } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { VERSION } from '../../electron/contract/version.ts';
import { tempFolder } from '../support/temp.ts';

export async function serveFolder(folder: string) {
  const server = createServer((request, response) => {
    const path = join(folder, basename(request.url!));
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const release = (folder: string, parts: string[], env: Record<string, string> = {}) =>
  execa(process.execPath, ['build/release.mjs', folder, ...parts], {
    env: {
      GITHUB_REPOSITORY: 'owner/repo',
      GITHUB_REF_NAME: `v${VERSION}`,
      NODEJS_ORG_MIRROR: 'http://127.0.0.1:2',
      ...env,
    },
    reject: false,
  });

/** A folder for the front of PATH, so that no test reaches this machine's own systemd. */
export function systemdStandIns() {
  const names = ['systemctl', 'loginctl'];
  const script = resolve('test/install/systemd-stand-in.mjs');
  const folder = tempFolder(
    Object.fromEntries(names.map((name) => [name, `#!/bin/sh\nexec '${process.execPath}' '${script}' ${name} "$@"\n`])),
  );
  for (const name of names) chmodSync(join(folder, name), 0o755);
  return folder;
}
