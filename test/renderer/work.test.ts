import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { describe, expect, test } from 'vitest';
import { editorLink } from '../../electron/contract/editors.ts';
import { fieldsOf, reading } from '../daemon/features/ask/support.ts';
import { renaming } from '../support/edit-model.mjs';
import { tempFolder } from '../support/temp.ts';
import { speaksPlainly } from './plain-words.ts';
import { FRONTS, inspect, MARKUP, newUser, openWindow, shows } from './support.ts';

// Windows allows no < in a name.
const ODD = process.platform === 'win32' ? 'Über & co' : `Über ${MARKUP}`;
const steps = (from: number) => Array.from({ length: 30 }, (_, at) => `step(${from + at});\n`).join('');
const ORDERS = `${steps(1)}oldLog('${MARKUP}');\n${steps(32)}oldLog('sent');\n`;
const FILES = {
  [`${ODD}.js`]: "oldLog('odd');\n",
  'orders.js': ORDERS,
  'retry.js':
    '// Waits before the next attempt.\nexport function backOff(attempt) {\n  return 250 * 2 ** attempt;\n}\n',
  'server.log': '10:00:01 INFO started\n10:00:02 ERROR disk slow\n10:00:03 ERROR disk gone\n',
  'invoices.txt': `Müller owes 120.\n=cmd|calc owes 9.\n${MARKUP} owes 35.\n`,
};
const RECORDS = [
  { customer: 'Müller', amount: 120 },
  { customer: '=cmd|calc', amount: 9 },
  { customer: MARKUP, amount: 777 },
];
const REPLY = [
  '# Plan',
  `1. **Read** \`a.js\` ${MARKUP}`,
  '2. ![secret](http://127.0.0.1:2/leak.png) [run](javascript:alert(1)) [docs](https://example.com/a)',
  '',
  '| Name | Size |\n|---|--:|\n| a.js | 12 |',
  '',
  '```js\nconst tag = "<script>alert(1)</script>";\n```',
].join('\n');

describe.for(FRONTS)('$front', ({ front, missing }) => {
  test.skipIf(missing)(
    'picked files are searched, counted, asked about, extracted and edited',
    { timeout: 240_000 },
    async () => {
      const swarm = await newUser();
      const shop = join(swarm.userHome, 'shop');
      mkdirSync(shop);
      for (const [name, text] of Object.entries(FILES)) writeFileSync(join(shop, name), text);
      const read = (name: string) => readFileSync(join(shop, name), 'utf8');
      const { page, app, visit, button, region, dialog } = await openWindow(swarm, front);
      const task = region('Task');
      const saved = tempFolder();
      await app?.evaluate(
        ({ app, dialog, shell }, { folder, saved }) => {
          dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
          dialog.showSaveDialog = (async () => ({ canceled: false, filePath: saved })) as never;
          app.getApplicationNameForProtocol = (url) => (url === 'vscode://' ? 'Code' : '');
          shell.openExternal = async (url) => void Object.assign(globalThis, { opened: url });
        },
        { folder: shop, saved: join(saved, 'records') },
      );

      async function drop(name: string) {
        const session = await page.context().newCDPSession(page);
        const data = { items: [], files: [join(shop, name)], dragOperationsMask: 1 };
        for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
          await session.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
        if (app) return;
        await shows(dialog, 'A browser does not tell where a dropped file lies');
        await dialog.getByRole('checkbox', { name }).check();
        await button('Add 1 item').click();
      }
      async function chooseShop() {
        if (app) return button('Choose folders…').click();
        await button('Choose files and folders…').click();
        await dialog.getByRole('textbox').fill(join(shop, 'gone'));
        await page.keyboard.press('Enter');
        await shows(dialog.getByRole('alert'), 'is not there');
        await dialog.getByRole('textbox').fill('~');
        await page.keyboard.press('Enter');
        await button('shop', dialog.getByRole('list')).click();
        await shows(dialog, `${ODD}.js`);
        await inspect(page, `${front}-folders`);
        await button('Add this folder').click();
      }
      async function fill(job: string, label: string, text: string) {
        await visit('new');
        await page.getByRole('radio', { name: job }).click();
        await page.getByLabel(label).fill(text);
      }

      await fill('Find', 'What to find', 'wait before the next attempt');
      await button('Find').click();
      await shows(page.getByRole('alert'), 'Choose the files or folders');
      await chooseShop();
      await shows(region('Files'), 'shop');
      expect(await page.getByRole('alert').count()).toBe(0);
      await button('Find').click();
      const excerpt = task.getByRole('group', { name: /^retry\.js:1-4/ });
      await shows(excerpt, /3\s+return 250 \* 2 \*\* attempt;/);
      await excerpt.locator('.text-keyword').first().waitFor();
      await inspect(page, `${front}-found`);
      await button('View the file', excerpt).click();
      await shows(dialog, /2\s+export function backOff/);
      const link = editorLink({ editor: 'vscode', path: join(shop, 'retry.js'), line: 1 });
      if (app) {
        await button('Open in VS Code', dialog).click();
        await expect.poll(() => app.evaluate(() => (globalThis as { opened?: string }).opened)).toBe(link);
      } else {
        await dialog.getByLabel('Editor').selectOption('VS Code');
        expect(await dialog.getByRole('link', { name: 'Open in VS Code' }).getAttribute('href')).toBe(link);
      }
      await inspect(page, `${front}-file`);
      await page.keyboard.press('Escape');
      await excerpt.getByText('Open in VS Code').waitFor();

      await fill('Count', 'What to count', '');
      await button('Narrow it…').click();
      await page.getByLabel('Only lines that match').fill('ERROR (');
      await button('Count').click();
      await shows(page.getByRole('alert'), 'not a regular expression');
      await page.getByLabel('Only lines that match').fill('ERROR');
      await button('Count').click();
      await shows(task, /\n2 of \d+ \w+ match \/ERROR\/.*server\.log:2/s);

      await fill('Ask', 'Your question', 'How long does backOff wait?');
      await page.getByLabel('Only lines that match').fill('');
      await page.getByLabel('Your question').press('Enter');
      await shows(page.getByRole('alert'), /There is no model yet\.\s+Get a model/);
      const backend = await swarm.addBackend({
        script: reading(() => ({ answer: 'It starts at **250** ms.', quote: 'return 250 * 2 ** attempt;' })),
      });
      await page.getByRole('alert').waitFor({ state: 'detached' });
      await button('Ask').click();
      await shows(region('Answer').locator('strong'), '250');
      await shows(task.locator('tr[aria-current]'), /^3\s+return 250/m);

      await visit('new');
      await button('Remove shop').click();
      await visit('models');
      await drop('invoices.txt');
      await shows(region('Files'), 'invoices.txt');
      await fill('Extract', 'What to extract', 'Who owes what');
      await page.getByLabel('Name of column 1').fill('customer');
      await page.getByLabel('Name of column 2').fill('amount');
      await page.getByLabel('Kind of column 2').selectOption('Number');
      await inspect(page, `${front}-new-task`);
      backend.script = (request) =>
        fieldsOf(request).includes('records') ? JSON.stringify({ records: RECORDS }) : 'ok';
      await button('Extract').click();
      const records = region('Records');
      await shows(records, /Müller\s+120\s+invoices\.txt:1/);
      await shows(records.getByRole('cell', { name: /Not in the file word for word/ }), '777');
      await button('amount', records).click();
      await shows(records.getByRole('row').nth(1), '=cmd|calc');
      await inspect(page, `${front}-records`);
      async function save(name: string) {
        if (!app) {
          const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
          return readFileSync(await download.path(), 'utf8');
        }
        await button(name).click();
        await shows(page.getByRole('main'), 'Saved ');
        await button('Dismiss').click();
        return readFileSync(join(saved, 'records'), 'utf8');
      }
      expect(await save('Save as CSV')).toMatch(
        /^\uFEFFcustomer,amount,_file,_line,_unchecked\nMüller,120,invoices.txt,1,\n'=cmd\|calc,9,/,
      );
      expect(JSON.parse(await save('Save as JSON'))).toMatchObject(RECORDS);

      writeFileSync(join(shop, 'latin.js'), Buffer.from("oldLog('caf\xe9');\n", 'latin1'));
      backend.script = renaming('oldLog', 'log');
      await fill('Edit', 'What to change', 'Rename oldLog to log');
      await button('Remove invoices.txt').click();
      await (app
        ? chooseShop()
        : button('Choose files and folders…')
            .click()
            .then(() => shows(dialog, 'latin.js'))
            .then(() => button('Add this folder').click()));
      await button('Propose the edit').click();
      const changes = region('Changes');
      const orders = changes.getByRole('group', { name: 'orders.js' });
      await shows(changes, /2 files in shop.*Nothing has been written/s);
      await shows(region('Not done'), 'latin.js: it is not UTF-8');
      await shows(orders, `31\t\t-\toldLog('${MARKUP}');\n\t31\t+\tlog('${MARKUP}');`);
      expect(await orders.locator('mark').allInnerTexts()).toEqual(['oldLog', 'log', 'oldLog', 'log']);
      await shows(task, 'Partly done');
      await speaksPlainly(page);
      expect(await task.innerText()).not.toMatch(/no result|apply_task|more_tools|INCOMPLETE|step\(45\)/);
      await button('24 unchanged lines', orders).click();
      await shows(orders, /45\s+45\s+step\(45\);/);
      await inspect(page, `${front}-diff`);
      await page.getByRole('radio', { name: 'Split' }).click();
      await shows(orders, "62\t-\toldLog('sent');\t62\t+\tlog('sent');");
      await orders.getByRole('button', { expanded: true }).click();
      await orders.getByRole('table').waitFor({ state: 'detached' });
      expect(read('orders.js')).toBe(ORDERS);

      await button('Apply', orders).click();
      await shows(changes, '1 of 2 files written');
      const edited = ORDERS.replaceAll('oldLog', 'log');
      expect([read('orders.js'), read(`${ODD}.js`)]).toEqual([edited, "oldLog('odd');\n"]);
      await button('Apply the rest').click();
      await shows(changes, 'Written to your files');
      expect(await task.innerText()).not.toMatch(/Nothing (is|has been) written/);

      writeFileSync(join(shop, 'orders.js'), 'Changed since.');
      await button('Undo all').click();
      const notice = page.getByRole('alert').filter({ hasText: 'Nothing was undone' });
      const [above, below] = [await task.boundingBox(), await notice.boundingBox()].map((box) => box!);
      await expect.poll(async () => (await task.boundingBox())!.height + above!.y).toBeLessThanOrEqual(below!.y);
      await inspect(page, `${front}-diff-split`);
      writeFileSync(join(shop, 'orders.js'), edited);
      await button('Undo all').click();
      await shows(changes, 'Undone');
      expect(await notice.count()).toBe(0);
      expect([read('orders.js'), read(`${ODD}.js`)]).toEqual([ORDERS, "oldLog('odd');\n"]);
      expect(await swarm.run('grants.list', {})).toEqual([]);

      const fetched: string[] = [];
      page.on('request', (request) => fetched.push(request.url()));
      backend.script = () => REPLY;
      const tools = await swarm.connect([], { client: new Client({ name: 'claude-code', version: '1' }) });
      await visit(`tasks/${await tools.text('spawn_task', { prompt: 'Plan the Straße work' })}`);
      const reply = region('Reply');
      await shows(reply.locator('pre'), 'const tag = "<script>alert(1)</script>";');
      await shows(reply.getByRole('heading'), 'Plan');
      await shows(reply.getByRole('listitem').first(), `Read a.js ${MARKUP}`);
      await shows(reply.getByRole('row').last(), /a\.js\s+12/);
      expect(await reply.locator('a').evaluateAll((links) => links.map((each) => each.outerHTML))).toEqual([
        expect.stringMatching(/href="https:\/\/example.com\/a".*noopener noreferrer/),
      ]);
      expect(await reply.locator('img, script').count()).toBe(0);
      await inspect(page, `${front}-markdown`);
      expect(fetched.filter((url) => /leak|example/.test(url))).toEqual([]);

      // A long job asks first, and so does work at which the model has failed its trials.
      backend.script = (request) =>
        sleep(1100, JSON.stringify(fieldsOf(request).includes('records') ? { records: [] } : 'ok'));
      const notes = tempFolder(
        Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`${at}.txt`, 'A note. '.repeat(200)])),
      );
      await swarm.addBackend({ slots: 1, script: backend.script }, 'slow');
      const schema = { type: 'object', properties: { note: { type: 'string' } } };
      await visit(
        `tasks/${(await swarm.run('window.ask', { paths: [notes], question: 'Notes', schema, backend: 'slow' })).id}`,
      );
      await shows(task, /This has not run yet. Reading 1,500 files whole would take about/);
      await speaksPlainly(page);
      await button('Read it all').click();
      await button('Cancel').click();
      await swarm.run('hosts.remove', { name: 'slow' });
      backend.script = () => 'ok';
      await swarm.run('tasks.wait', { id: (await swarm.run('backends.calibrate', {})).id });
      backend.script = renaming('oldLog', 'log');
      await fill('Edit', 'What to change', 'Call oldLog log');
      await button('Propose the edit').click();
      await shows(page.getByRole('alert'), 'got only 0 of 4 trials of edits right');
      await button('Try it all the same').click();
      await shows(changes, '2 files in shop');

      await visit('tasks');
      const searches = {
        'Claude Code': 'Plan the',
        'INVOICES.txt owes': 'Who owes',
        'oldlog über rename': 'Rename oldLog',
      };
      for (const [search, title] of Object.entries(searches)) {
        await page.getByRole('searchbox').fill(search);
        await shows(page.getByRole('main'), new RegExp(`${title}.*\\n1 task$`, 's'));
      }
    },
  );
});
