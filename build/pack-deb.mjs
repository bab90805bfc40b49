#!/usr/bin/env node
// Takes the arguments that electron-builder gives to fpm, which it would download, and packs them with dpkg-deb.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const TEXTS = `name version iteration architecture maintainer vendor url license description package log
  category deb-priority deb-compression after-install after-remove`.split(/\s+/);
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(TEXTS.map((name) => [name, { type: 'string' }])),
    source: { type: 'string', short: 's' },
    target: { type: 'string', short: 't' },
    depends: { type: 'string', short: 'd', multiple: true },
    'deb-recommends': { type: 'string', multiple: true },
    force: { type: 'boolean' },
    debug: { type: 'boolean' },
  },
});
if (values.target !== 'deb')
  throw new Error(`Only a deb is packed here. For ${values.target}, set CUSTOM_FPM_PATH to fpm.`);

const root = mkdtempSync(join(tmpdir(), 'homeswarm-deb-'));
try {
  for (const mapping of positionals) {
    const at = mapping.lastIndexOf('=');
    cpSync(mapping.slice(0, at), join(root, mapping.slice(at + 1)), { recursive: true, verbatimSymlinks: true });
  }
  const control = {
    Package: values.name,
    Version: [values.version, values.iteration].filter(Boolean).join('-'),
    Architecture: values.architecture,
    Maintainer: values.maintainer,
    'Installed-Size': parseInt(execFileSync('du', ['-sk', root], { encoding: 'utf8' }), 10),
    Depends: values.depends.join(', '),
    Recommends: values['deb-recommends'].join(', '),
    Section: values.category,
    Priority: values['deb-priority'],
    Homepage: values.url,
    Description: values.description,
  };
  mkdirSync(join(root, 'DEBIAN'));
  const lines = Object.entries(control).map(([name, value]) => `${name}: ${value}\n`);
  writeFileSync(join(root, 'DEBIAN/control'), lines.join(''));
  for (const [name, script] of [
    ['postinst', values['after-install']],
    ['postrm', values['after-remove']],
  ]) {
    cpSync(script, join(root, 'DEBIAN', name));
    chmodSync(join(root, 'DEBIAN', name), 0o755);
  }
  // Whatever the builder's umask was, every user can run it and only root can change it.
  execFileSync('chmod', ['-R', 'u=rwX,go=rX', root]);
  const compression = process.env.HOMESWARM_DEB_COMPRESSION ?? values['deb-compression'];
  execFileSync('dpkg-deb', ['--root-owner-group', `-Z${compression}`, '--build', root, values.package]);
} finally {
  rmSync(root, { recursive: true, force: true });
}
