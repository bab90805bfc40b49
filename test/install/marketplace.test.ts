import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import extract from 'extract-zip';
import { expect, test } from 'vitest';
import { anthropic } from '../daemon/features/teams/anthropic.ts';
import { write } from '../daemon/features/clients/support.ts';
import { largeSource, QUESTION } from '../support/large-source.ts';
import { lacks, rig } from '../support/rig.ts';
import { newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { release } from './support.ts';

test.skipIf(lacks('claude'))(
  "the real Claude Code installs the release's plugins, and gets the tools and the hook",
  async () => {
    const folder = tempFolder();
    expect((await release(folder, ['plugins'])).stderr).toBe('');
    const swarm = newSwarm({ 'a.js': largeSource() }, { HOMESWARM_READ_SECONDS: '15' });
    const read = { tool: 'Read', input: { file_path: join(swarm.project, 'a.js') } };
    const { env, requests } = await anthropic(() => (requests.length === 1 ? read : 'Done.'));
    const claude = (...args: string[]) =>
      execa(rig.claude, args, { cwd: swarm.project, env: { ...swarm.env, ...env }, extendEnv: false, stdin: 'ignore' });
    expect((await claude('plugin', 'validate', join(folder, 'marketplace.json'))).stdout).toContain(
      'Validation passed',
    );

    // Claude Code takes no archive from loopback, so it is given the same files unpacked.
    const marketplace = JSON.parse(readFileSync(join(folder, 'marketplace.json'), 'utf8'));
    for (const plugin of marketplace.plugins) {
      const archive = join(folder, basename(plugin.source.url));
      expect(createHash('sha256').update(readFileSync(archive)).digest('hex')).toBe(plugin.source.sha256);
      await extract(archive, { dir: join(folder, plugin.name) });
      plugin.source = `./${plugin.name}`;
    }
    write(join(folder, '.claude-plugin/marketplace.json'), JSON.stringify(marketplace));
    await claude('plugin', 'marketplace', 'add', folder);
    await claude('plugin', 'install', 'homeswarm-large-reads@homeswarm');

    await swarm.run('daemon.hello', {});
    await claude('-p', QUESTION, '--model', 'opus');
    expect(requests[0]!.tools + requests[0]!.history).toContain('homeswarm__ask_files');
    expect(requests[1]!.results.at(-1)).toContain('This is NOT the whole file');
  },
);
