import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tempFolder } from '../support/temp.ts';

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
