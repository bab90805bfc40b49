import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { isRecording } from './definitions.ts';
import { cliReference } from './reference/commands.ts';
import { limitsReference } from './reference/limits.ts';
import { settingsReference } from './reference/settings.ts';
import { toolReference } from './reference/tools.ts';

test.each([
  ['docs/tool-reference.md', toolReference],
  ['docs/command-reference.md', cliReference],
  ['docs/settings-reference.md', settingsReference],
  ['docs/limits.md', limitsReference],
])('%s agrees with the definitions', async (filepath, blocks) => {
  const page = await format((await blocks()).join('\n\n'), { ...(await resolveConfig(filepath)), filepath });
  if (isRecording) writeFileSync(filepath, page);
  expect(readFileSync(filepath, 'utf8'), 'Run `npm run record:reference`').toBe(page);
});
