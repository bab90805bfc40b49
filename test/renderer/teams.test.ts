import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { calls, following, localTeam } from '../daemon/features/teams/support.ts';
import { lacks } from '../support/rig.ts';
import { gate, never } from '../support/scripted-backend.ts';
import { speaksPlainly } from './plain-words.ts';
import { inspect, MARKUP, newUser, openWindow, shows } from './support.ts';

/** Sessions as claude-swarm leaves them. The oldest has a long transcript. */
function storeSessions(userHome: string, count: number) {
  for (let index = 0; index < count; index++) {
    const folder = join(userHome, '.claude-swarm', 'sessions', 'project', `old-${index}`);
    const start_time = new Date(2020, 0, 1 + index).toISOString();
    const event = (step: number) => ({ type: 'assistant', message: { content: `Step ${step}.` } });
    const lines = Array.from({ length: 250 }, (_, step) => ({
      instance: 'lead',
      timestamp: start_time,
      event: event(step),
    }));
    mkdirSync(join(folder, 'state'), { recursive: true });
    const metadata = { root_directory: userHome, swarm_name: `Old ${index}`, start_time, end_time: start_time };
    writeFileSync(join(folder, 'session_metadata.json'), JSON.stringify(metadata));
    writeFileSync(join(folder, 'state', 'lead.json'), JSON.stringify({ instance_name: 'lead' }));
    if (index === 0)
      writeFileSync(join(folder, 'session.log.json'), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
}

test.skipIf(lacks('electron'))(
  'a team is trusted, run, stopped and restored, and says how it ended',
  { timeout: 180_000 },
  async () => {
    const swarm = await newUser();
    const members = {
      lead: { connections: ['scout', 'writer', MARKUP] },
      scout: {},
      writer: { connections: ['scout'], allowed_tools: ['Write'] },
      [MARKUP]: {},
    };
    const file = join(swarm.project, 'claude-swarm.yml');
    writeFileSync(file, localTeam(members, { name: `Crew ${MARKUP}`, before: ['git --version'] }));
    for (const words of ['init -q', 'add .', 'commit -qm First'])
      await execa('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words.split(' ')], {
        cwd: swarm.project,
      });
    const found = gate();
    const plans = {
      lead: ['scout', 'writer'].map((name) => calls(`mcp__${name}__task`, { prompt: `Look at ${MARKUP}` })),
      scout: [calls('read_file', { path: 'gone.txt' }), { text: `Found ${MARKUP}`, hold: found.opened }],
      writer: [calls('write_file', { path: 'README.md', content: 'Hello' }), { hold: never }],
    };
    const { page, visit, button, region, dialog } = await openWindow(swarm, 'electron');
    const backend = await swarm.addBackend({ tools: true, script: following(plans) });
    await visit('teams');
    await shows(region('Sessions'), 'No team has run yet');
    await speaksPlainly(page);

    await button('Add a team').click();
    await dialog.getByRole('textbox').fill(swarm.project);
    await button('Read it').dblclick({ delay: 150 });
    await shows(dialog, 'before: git --version');
    expect(await swarm.run('list_teams', {})).toEqual([]);
    await inspect(page, 'team-trust');
    await button('Trust it').click();
    await button(/^Run Crew/).click();
    await dialog.getByLabel('Its task').fill('Go');
    await dialog.getByLabel('Work in a Git worktree').check();
    await inspect(page, 'team-run');
    await button('Run', dialog).click();

    await shows(region('Members'), /Waiting for scout\s+Waiting\s+scout[^]*1 task · \d+ tokens · \$0.00[^]*Working/);
    await button(/^scout/, region('Members'))
      .first()
      .click();
    found.open();
    await shows(region('Transcript of scout'), /Task from lead[^]*Used read_file[^]*Failed[^]*Answered/);
    await shows(region('Transcript of scout'), `Found ${MARKUP}`);
    await expect.poll(() => backend.requests.some(({ prompt }) => prompt.includes('README.md'))).toBe(true);
    await button('Stop').click();
    await shows(page.getByRole('main'), /Stopped ·[^]*You stopped it before it had answered/);
    await shows(region('Members'), /writer[^]*Stopped/);
    await shows(region('Changed files'), /README\.md\s+Not in your own files, but in the worktree .*worktrees/);
    await inspect(page, 'team');

    backend.script = () => ({ status: 400, error: { message: 'Out of memory' } });
    await button('Restore…').click();
    expect(await dialog.getByLabel('Its task').inputValue()).toBe('Go');
    await button('Restore', dialog).click();
    await shows(page.getByRole('alert'), 'Out of memory');
    await shows(region('Members'), /lead[^]*Out of memory\s+Failed/);
    await inspect(page, 'team-failed');
    await page.getByRole('link', { name: 'All teams' }).click();
    await shows(region('Sessions'), /Out of memory[^]*Failed/);
    await inspect(page, 'teams');

    backend.script = () => 'All **done**.';
    await page.getByRole('link', { name: /Crew/ }).click();
    await button('Restore…').click();
    await button('Restore', dialog).click();
    await shows(page.getByRole('main'), 'Completed ·');
    await shows(region('Answer'), 'All done.');
    await shows(region('Changed files'), 'README.md');

    writeFileSync(file, localTeam(members, { name: 'Crew', before: ['git status'] }));
    storeSessions(swarm.userHome, 22);
    await visit('teams');
    await button(/^Review Crew/).click();
    await shows(dialog, 'before: git status');
    await button('Trust it').click();
    await button('Revoke Crew').click();
    await expect.poll(() => swarm.run('list_teams', {})).toEqual([]);

    // Its own copy of the file is no longer trusted.
    const [{ id }] = await swarm.run('teams.sessions', {});
    await visit(`teams/${id}`);
    await button('Restore…').click();
    await dialog.getByLabel('Its task').fill('Once more');
    backend.script = () => 'Done again.';
    await button('Restore', dialog).click();
    await shows(dialog, 'before: git --version');
    await button('Agree and restore').click();
    await shows(region('Answer'), 'Done again.');
    await visit('teams');

    const sessions = region('Sessions').getByRole('link');
    await expect.poll(() => sessions.count()).toBe(20);
    await button('Show earlier ones').click();
    await expect.poll(() => sessions.count()).toBe(23);
    await sessions.last().click();
    await button('Show earlier steps').click();
    await shows(region('Transcript of lead'), /Step 0\.[^]*Step 249\./);
  },
);
