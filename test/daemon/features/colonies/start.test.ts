import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sectionsOf } from '../../../../renderer/views/colonies/report-sections.ts';
import { newSwarm } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';
import { partAskedFor, planOf } from './support.ts';

test('the window starts each kind of swarm on a path that needs no grant, and can show its report', async () => {
  const { run, addBackend } = newSwarm();
  const folder = tempFolder({ 'README.md': '# Notes\n\nIt keeps notes.\n', '[id].js': 'retry(3);\n' });
  const start = async (kind: 'survey' | 'question' | 'document', path: string, text = '') =>
    run('tasks.wait', { id: (await run('colonies.start', { kind, path, text })).id });
  const titles = ({ result = '' }) => sectionsOf(result).map(({ title }) => title);

  const { error } = await start('survey', folder);
  expect(error!.plain).toEqual({ text: 'Not all of it was done. There is no model yet.', mend: 'get_model' });

  const backend = await addBackend({ script: ({ body }) => (body.response_format ? '{"findings":[]}' : 'Notes.') });
  expect(titles(await start('survey', folder))).toEqual(expect.arrayContaining(['Summary', 'README']));
  expect(titles(await start('question', join(folder, '[id].js'), 'Does it retry?'))).toHaveLength(5);
  expect(backend.requests.at(-1)!.prompt).toContain('retry(3);');

  backend.script = ({ prompt }) => (partAskedFor(prompt) ? `On ${partAskedFor(prompt)}.` : planOf(...'ABCDE'));
  const path = join(folder, 'guide.md');
  expect(titles(await start('document', path, 'A guide'))).toEqual(['Written']);
  expect(readFileSync(path, 'utf8')).toContain('On E.');
  await expect(start('document', path, 'Another')).rejects.toThrow('is there already');
  await expect(start('survey', 'notes')).rejects.toThrow('not a full path');
  expect(await run('grants.list', {})).toEqual([]);
});
