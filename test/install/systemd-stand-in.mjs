// Plays systemctl and loginctl for one user, under a temporary HOME: `node systemd-stand-in.mjs PROGRAM ARGS…`.
// It logs each call to ~/calls, and fails one whose words hold the text of ~/refuse.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const { HOME } = process.env;
const call = process.argv.slice(2).join(' ');
const [enabled, refuse] = [join(HOME, 'enabled'), join(HOME, 'refuse')];
appendFileSync(join(HOME, 'calls'), `${call}\n`);

if (existsSync(refuse) && call.includes(readFileSync(refuse, 'utf8'))) {
  console.error('Failed to connect to bus: No medium found');
  process.exit(1);
}
if (call.includes(' enable ')) writeFileSync(enabled, '');
if (call.includes(' disable ')) rmSync(enabled, { force: true });
if (call.includes(' is-enabled ')) process.exit(existsSync(enabled) ? 0 : 1);
if (call.includes(' restart ')) {
  const unit = readFileSync(join(HOME, '.config/systemd/user/homeswarm.service'), 'utf8');
  const quoted = /^ExecStart=(.*)$/m.exec(unit)[1].match(/"(\\.|[^"])*"/g);
  const [program, ...args] = quoted.map((word) => JSON.parse(word).replace(/([%$])\1/g, '$1'));
  // As at a boot, it gets nothing of the installing shell.
  spawn(program, args, { cwd: HOME, env: { HOME }, detached: true, stdio: 'ignore' }).unref();
}
