import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { block, codeIn, planning } from '../../../support/edit-model.mjs';
import { swarmWithBackend } from '../../../support/swarm.ts';

const MISHAPS: Record<string, (code: string) => string> = {
  obeys: (code) => code,
  truncates: (code) => code.slice(0, code.length / 2),
  forgets: () => '',
  repeats: (code) => `${code}\n${code}`,
  reformats: (code) => `\n    ${code.replaceAll("'", '"').replaceAll('’', "'").replaceAll(',', ' ,\n')}  \r\n`,
  invents: (code) => `import x from 'x';\n${code}\nreturn;`,
  explains: (code) => `${code} // The rest is unchanged.\n\`\`\`\n\`\`\`\nother();`,
};
const OTHERS = ['keep( 1 ,2 );  ', '', '\t// It’s “fine”', 'const é = `a\\n`;', '/* a */ keep("b");', '  '];

test('whatever a model does, no byte outside a site changes, and undo restores every byte', async () => {
  const swarm = await swarmWithBackend({ files: { 'a.js': '' }, script: () => '' });
  const path = join(swarm.project, 'a.js');
  const line = fc.tuple(
    fc.option(fc.constantFrom(...Object.keys(MISHAPS)), { freq: 2 }),
    fc.constantFrom(...OTHERS),
    fc.constantFrom('\n', '\r\n'),
  );
  let written = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 3 }), fc.constantFrom('', '\uFEFF'), async (lines, bom) => {
      const parts = lines.map(([mishap, other, ending], at) =>
        mishap
          ? [' \t', `x.substr('${mishap}’', ${at});`, ` // Aside.${ending}`]
          : [other.replace('é', `é${at}`) + ending, '', ''],
      );
      const original = bom + parts.flat().join('');
      writeFileSync(path, original);
      swarm.backend.script = planning([{ kind: 'change', find: ['substr'] }], (request) =>
        block(MISHAPS[/'(\w+)/.exec(codeIn(request))![1]!]!(codeIn(request).replace('substr', 'slice'))),
      );
      const { id } = await swarm.run('edit_files', { instruction: 'Use slice for substr', files: ['a.js'] });
      const { changes } = await swarm.run('tasks.wait', { id });

      const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      const outside = parts.map(
        ([before, site, after]) => literal(before!) + (site && '(?:(?!Aside)[^])*?') + literal(after!),
      );
      expect(readFileSync(path, 'utf8')).toMatch(new RegExp(`^${bom}${outside.join('')}$`));
      if (changes.length > 0) await swarm.run('undo_task', { task_id: id }).then(() => written++);
      expect(readFileSync(path, 'utf8')).toBe(original);
    }),
    { seed: 19, numRuns: 40 },
  );
  expect(written).toBeGreaterThan(5);
});
