// npm's `prepare`: the build, and what `npm install -g GIT_URL` needs around it (npm/cli issues 8440 and 3692).
// That command hands its -g on to the install in its temporary clone. So the clone gets no dependencies, and the
// folder being installed becomes a link to the clone, which is then deleted.
import { execFileSync } from 'node:child_process';
import { copyFileSync, lstatSync, mkdirSync, rmSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const npm = (args, options = { stdio: 'inherit' }) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], options);
const installInto = (folder, ...args) =>
  npm(['ci', '--global=false', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...args]);

if (process.env.npm_config_global === 'true' && basename(process.cwd()).startsWith('git-clone')) {
  if (!lstatSync('node_modules/esbuild', { throwIfNoEntry: false })) installInto('.', '--include=dev');
  const installed = join(npm(['root', '--global'], { encoding: 'utf8' }).trim(), 'homeswarm');
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(installed);
    mkdirSync(installed);
    for (const name of ['package.json', 'package-lock.json']) copyFileSync(name, join(installed, name));
    // --include=dev is in the environment, and would win over --omit.
    installInto(installed, '--omit=dev', '--include=prod');
    rmSync(join(installed, 'package-lock.json'));
  }
}
npm(['run', 'build', '--global=false', '--prefix', '.']);
