import { execFileSync } from 'node:child_process';
import { missingParts } from './rig.ts';

/** Tests start the built command, so build it first. Then name every real program that is not there. */
export default function setup() {
  execFileSync(process.execPath, ['build/build.mjs'], { stdio: 'inherit' });
  const missing = missingParts();
  if (missing.length === 0) return;
  const notice = `Not installed: ${missing.join(', ')}. Run .ci/install-rig to get them.`;
  if (process.env.HOMESWARM_RIG_REQUIRED) throw new Error(notice);
  return () => console.warn(`\n${'!'.repeat(100)}\nTESTS WERE SKIPPED. ${notice}\n${'!'.repeat(100)}\n`);
}
