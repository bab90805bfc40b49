import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  assetName,
  fakeReleases,
  programs,
  scriptedServer,
  SLOW,
  TAG,
  tarball,
} from '../daemon/engine/provisioning/support.ts';
import { describe as describeShape } from '../support/model-shapes.mjs';
import { tinyModel } from '../support/real-servers.ts';
import { lacks } from '../support/rig.ts';
import { isAlive } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { writeGguf } from '../support/tiny-gguf.mjs';
import {
  catalogueOfTinyModels,
  FRONTS,
  inspect,
  lacksChromium,
  MARKUP,
  newUser,
  openWindow,
  shows,
} from './support.ts';

test.skipIf(lacks('electron') || lacks('llamaServer'))(
  'Models fits, loads, searches, downloads and deletes',
  async () => {
    const folder = tempFolder({ [`${MARKUP}.gguf`]: 'Not a model.' });
    const bytes = readFileSync(tinyModel(join(folder, 'tiny.gguf')));
    const repos = {
      ...catalogueOfTinyModels(),
      'acme/Pico-GGUF': { 'pico-Q4_K_M.gguf': bytes, 'pico-Q8_0.gguf': bytes },
    };
    const swarm = await newUser(repos, { HOMESWARM_MODELS: folder });
    const { page, visit, button, region, dialog } = await openWindow(swarm, 'electron');
    const row = (name: string | RegExp) => page.getByRole('listitem', { name });
    await visit('models');
    await page.getByText('1 file cannot be used').click();
    await shows(page.getByRole('main'), `${MARKUP}.gguf`);

    await button(/^tiny/).click();
    const slider = page.getByRole('slider', { name: 'Context' });
    const needed = async () => Number(await page.getByRole('meter', { name: 'RAM' }).getAttribute('aria-valuenow'));
    const before = await needed();
    await slider.press('Home');
    await expect.poll(needed).toBeLessThan(before);
    const context = parseInt((await slider.getAttribute('aria-valuetext'))!.replace(',', ''));
    await button(/^Load with/).click();
    await shows(row('tiny'), 'Loaded');
    const { server } = (await swarm.run('models.list', {})).models[0]!;
    expect(server!.plan.context).toBe(context);
    await inspect(page, 'library');
    await row('tiny').getByRole('radio', { name: 'Off' }).click();
    await expect.poll(() => isAlive(server!.pid)).toBe(false);
    await shows(row('tiny'), 'Runs on the CPU');

    await page.getByRole('radio', { name: 'Catalogue' }).click();
    await shows(page.getByRole('main'), 'Recommended');
    await inspect(page, 'catalogue');
    await button(/^Qwen3.5 4B/).click();
    await shows(row('Qwen3.5 4B'), /Context\s+([\d,]+) tokens[^]* with \1 tokens/);

    await swarm.run('settings.set', { changes: { ramLimitMib: 16 } });
    await shows(row('Qwen3.5 4B'), 'Too big');
    await button(/^Download/, row('Qwen3.5 4B')).click();
    await shows(dialog, 'It is too big to run on this machine.');
    expect(await swarm.run('downloads.list', {})).toEqual([]);
    await button('Cancel', dialog).click();
    await page.getByRole('radio', { name: 'Library' }).click();
    await shows(row('tiny'), 'Too big');
    await swarm.run('settings.set', { changes: { ramLimitMib: null } });
    await shows(row('tiny'), 'Runs on the CPU');

    await page.getByRole('radio', { name: 'Hugging Face' }).click();
    await page.getByRole('searchbox').fill('nothing');
    await button('Search').click();
    await shows(page.getByRole('main'), 'No GGUF model matches');
    await page.getByRole('searchbox').fill('pico');
    await button('Search').click();
    await button(/^acme\/Pico-GGUF/).click();
    swarm.hub.faults.push({ stallAfter: 200 * 1024, inDownload: true });
    await button(/^Download .*Q4_K_M/).click();
    await shows(region('Downloads'), /200 KB of \d+ KB/);
    await inspect(page, 'download');
    await button('Pause the download').click();
    await shows(region('Downloads'), 'Paused');
    await button('Resume the download').click();
    await shows(row('Q4_K_M').last(), 'In your library');

    await page.getByRole('radio', { name: 'Library' }).click();
    await button(/^pico/i).click();
    await button('Delete').click();
    await button('Delete', dialog).click();
    // While a dialog is open, nothing behind it has a role.
    await dialog.waitFor({ state: 'detached' });
    await row(/pico/i).waitFor({ state: 'detached' });
    expect((await swarm.run('models.list', {})).models.map(({ name }) => name)).toEqual(['tiny']);
  },
);

describe.skipIf(lacksChromium || process.platform !== 'linux')('with a scripted llama-server', () => {
  const server = scriptedServer("echo '  CUDA0: Test GPU (12288 MiB, 11800 MiB free)'");

  function folderWithGemma() {
    const folder = tempFolder();
    writeGguf(join(folder, 'gemma-3-12b.gguf'), describeShape('gemma-3-12b'));
    return folder;
  }

  test.for(FRONTS)(
    'in the $front, the engine is installed only after the user has seen what it is',
    async ({ front, missing }, { skip }) => {
      skip(missing);
      const mirror = await fakeReleases({ [TAG]: { [assetName(TAG)]: tarball({ 'llama-server': server }) } });
      const variables = { PATH: programs({}), HOMESWARM_LLAMA_SERVER: '', HOMESWARM_LLAMA_MIRROR: mirror.url };
      const swarm = await newUser({}, { ...variables, HOMESWARM_MODELS: folderWithGemma() });
      const { page, visit, button, dialog } = await openWindow(swarm, front);
      await shows(page.getByRole('main'), `It runs on llama.cpp ${TAG}`);
      await visit('models');
      await page.getByRole('link', { name: 'Install…' }).click();
      await shows(dialog, `llama.cpp ${TAG}`);
      await dialog.getByLabel('Source').selectOption('winget');
      await shows(dialog.getByRole('alert'), 'No program that installs from winget was found');
      await dialog.getByLabel('Source').selectOption('github');
      await button('Install', dialog).waitFor();
      await inspect(page, 'install');
      expect(mirror.downloaded).toEqual([]);
      await button('Install', dialog).click();
      await shows(page.locator('body'), `llama-server ${TAG} is installed.`);
      await page.getByRole('link', { name: 'Install…' }).waitFor({ state: 'detached' });
    },
  );

  test('a llama-server that is too old for a model is a failure with an Update button', async () => {
    const old = `[ "$1" = -m ] && { echo "error loading model: unknown model architecture: 'gemma3'" >&2; exit 1; }${server}`;
    const mirror = await fakeReleases({ [TAG]: { [assetName(TAG)]: tarball({ 'llama-server': server }) } });
    const variables = {
      PATH: programs({ 'llama-server': old }),
      HOMESWARM_LLAMA_SERVER: '',
      HOMESWARM_LLAMA_MIRROR: mirror.url,
    };
    const swarm = await newUser({}, { ...variables, HOMESWARM_MODELS: folderWithGemma() });
    await expect(swarm.run('models.start', { model: 'gemma' })).rejects.toThrow('too old');
    const { page, visit, button, dialog } = await openWindow(swarm, 'browser');
    await visit('models');
    await shows(page.getByRole('complementary'), 'Model failed');
    await shows(page.getByRole('alert'), 'This llama-server is too old to load gemma-3-12b.');
    await inspect(page, 'library-too-old');
    await page.getByRole('link', { name: 'Update…' }).click();
    await button('Update', dialog).click();
    await shows(page.locator('body'), `llama-server ${TAG} is installed.`);
    await shows(page.getByRole('complementary'), 'Ready');
  });

  test('a slow build and a slow model say so, and a file of ours that is no model can be deleted', async () => {
    const program = join(programs({ 'llama-server': scriptedServer(':', 7000, SLOW) }), 'llama-server');
    const swarm = await newUser({}, { HOMESWARM_LLAMA_SERVER: program, HOMESWARM_MODELS: folderWithGemma() });
    const junk = join(swarm.home, 'models', 'junk.gguf');
    mkdirSync(dirname(junk), { recursive: true });
    writeFileSync(junk, 'Not a model.');
    const { page, visit, button, dialog } = await openWindow(swarm, 'browser');
    await visit('models/catalogue');
    await shows(page.getByRole('main'), /times more slowly than with one that does/);
    await shows(page.getByRole('listitem', { name: 'Qwen3.5 4B' }), /Slow here.*Writes about [\d.]+ tokens\/s/s);
    await inspect(page, 'catalogue-slow');
    await visit('models');
    await page.getByText('1 file cannot be used').click();
    await button('Delete').click();
    await button('Delete', dialog).click();
    await expect.poll(() => existsSync(junk)).toBe(false);
  });

  test('a model outgrows the GPU as its context grows', async () => {
    const program = join(programs({ 'llama-server': server }), 'llama-server');
    const swarm = await newUser({}, { HOMESWARM_LLAMA_SERVER: program, HOMESWARM_MODELS: folderWithGemma() });
    const { page, visit, button } = await openWindow(swarm, 'browser');
    const meters = () => page.getByRole('meter').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
    await shows(page.getByRole('main'), 'Test GPU with 12 GB');
    await visit('models');
    await button(/^gemma/).click();
    await page.getByLabel('Requests at once').selectOption('2');
    await page.getByRole('slider').press('End');
    await expect.poll(meters).toEqual(['GPU memory', 'RAM']);
    await inspect(page, 'library-gpu');
    await page.getByRole('slider').press('Home');
    await expect.poll(meters).toEqual(['GPU memory']);
  });
});
