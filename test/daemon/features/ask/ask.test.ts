import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { serviceLog } from '../../../support/samples.mjs';
import { never } from '../../../support/scripted-backend.ts';
import { newSwarm, swarmWithBackend } from '../../../support/swarm.ts';
import { codeFiles, fieldsOf, fileIn, isReading, linesIn, quoting, reading } from './support.ts';

const READING = "The model's reading, which may be wrong: ";

describe('with no model', () => {
  const files = {
    ...codeFiles(5),
    'src/retry.js': 'export function retryUpload(file) {\n  return backoff(file, 7);\n}\n',
    'app.log': '10:00:01 INFO up\n10:00:02 ERROR disk failed\n10:00:03 ERROR disk failed\n',
  };

  test('find, outline and a count by match work, and an answer says what would', async () => {
    const swarm = newSwarm(files);
    const { text, error } = await swarm.connect();
    expect(await text('ask_files', { mode: 'find', question: 'Where is an upload retried?', files: ['src'] })).toMatch(
      /^src\/retry.js:1-3.*\nexport function retryUpload\(file\) \{\n {2}return backoff\(file, 7\);\n\}\n[^]*Code searched 6 files/,
    );
    expect(await text('ask_files', { mode: 'outline', files: ['src/retry.js'] })).toMatch(
      /^src\/retry.js \(3 lines\)\n1-3 .*retryUpload/,
    );
    expect(await text('ask_files', { mode: 'count', match: 'disk failed', files: ['app.log'] })).toMatch(/^2 of 3 /);
    expect(await text('ask_files', { mode: 'find', question: 'zeppelin', files: ['src'] })).toMatch(
      /^No line that was searched/,
    );
    expect(await error('ask_files', { question: 'Why?', files: ['src'] })).toMatch(/Mode "find".* need no model/);
    expect((await swarm.cli(['ask', '--mode', 'find', 'retry upload', 'src'])).stdout).toMatch(/^src\/retry.js:1-3/);
  });

  test('parameters that contradict each other are refused', async () => {
    const { error } = await newSwarm(files).connect();
    const refusal = (input: object) => error('ask_files', { files: ['src'], ...input });
    expect(await refusal({ question: '' })).toContain('question is missing');
    expect(await refusal({ mode: 'find' })).toContain('question is missing');
    expect(await refusal({ mode: 'count', match: 'retry(' })).toContain('match is no regular expression');
    expect(await refusal({ mode: 'list', question: 'Q', schema: { type: 'object' } })).toContain(
      'Leave one of them out',
    );
  });
});

test('a search does not fail with the model that was to help it', async () => {
  const script = () => ({ status: 400, error: { message: 'No such template' } });
  const { text } = await swarmWithBackend({ files: codeFiles(5), script });
  const input = { mode: 'find', question: 'total', files: ['src'], max_minutes: 1 };
  expect(await text('ask_files', input)).toMatch(/^src\/m\d.js:/);
});

describe('an answer', () => {
  test('from a 2 MB log rests on a few lines, and says what was searched and what was read', async () => {
    const log = serviceLog(2 ** 21, ['FATAL disk /dev/sdb1 failed with code 77']);
    const { text, backend, run } = await swarmWithBackend({ files: { 'app.log': log.text }, script: quoting(/FATAL/) });
    const result = await text('ask_files', { question: 'Which disk failed?', files: ['app.log'] });
    const [, first, shown] = /\napp.log:(\d+)-\d+.*\n([^]*?code 77)/.exec(result)!;
    expect(Number(first) + shown!.split('\n').length - 1).toBe(log.lines[0]);
    const lineCount = (log.text.split('\n').length - 1).toLocaleString('en-US');
    expect(result).toMatch(
      new RegExp(
        `^${READING}.*code 77\n[^]*Code searched 1 file, ${lineCount} lines. The model read \\d+ lines? of them.$`,
      ),
    );
    expect(encode(result).length).toBeLessThan(1000);
    expect(encode(backend.requests.map(({ prompt }) => prompt).join()).length).toBeLessThan(1600);
    await expect.poll(async () => (await run('daemon.status', {})).savedTokens).toBeGreaterThan(0);
  });

  test('stops at the first reading that answers, is remembered, and uses the words that the model adds', async () => {
    const script = reading((lines) => lines.find((line) => line.includes('RETRIES')), 'fact', ['retries']);
    const { text, backend } = await swarmWithBackend({
      files: codeFiles(80, { 31: 'const MAX_RETRIES = 7;' }),
      script,
    });
    for (let times = 0; times < 2; times++)
      expect(await text('ask_files', { question: 'Wie oft wird es wiederholt?', files: ['src'] })).toMatch(
        new RegExp(`^${READING}const MAX_RETRIES = 7;\nsrc/m31.js:`),
      );
    expect(backend.requests.filter(isReading)).toHaveLength(1);
  });

  test('follows a name to where it is defined', async () => {
    const files = {
      ...codeFiles(80),
      'src/upload.js': 'export function upload(file) {\n  return send(file, { timeout: SLOW_LINK });\n}\n',
      'src/constants.js': 'export const SLOW_LINK = 45;\n',
    };
    const script = reading((lines) =>
      lines.includes('export const SLOW_LINK = 45;') ? 'SLOW_LINK, which is 45.' : 'It is SLOW_LINK.',
    );
    const { text } = await swarmWithBackend({ files, script });
    expect(await text('ask_files', { question: 'What timeout has an upload?', files: ['src'] })).toMatch(
      /which is 45.\n[^]*src\/constants.js:1-1/,
    );
  });

  test('follows a setting to where it gets its value, when its best match is the use that was read', async () => {
    const files = {
      ...codeFiles(80),
      'src/checker.js':
        'export function startChecker(config) {\n  return threads(config.pool_size, config.pool_size);\n}\n',
      'src/setup.js': "export function setup(app) {\n  app.add('pool_size', 45);\n}\n",
    };
    const script = reading((lines) =>
      lines.join().includes("'pool_size', 45") ? 'pool_size is 45.' : 'It is pool_size.',
    );
    const { text } = await swarmWithBackend({ files, script });
    expect(await text('ask_files', { question: 'Threads of the checker?', files: ['src'] })).toContain('is 45.');
  });

  test('is dropped when it rests on a name of the question that the files do not speak of', async () => {
    const { text, backend } = await swarmWithBackend({ files: { 'a.txt': 'syslogd: restart from 10.0.0.7\n' } });
    const answerTo = (question: string, words: string[], speaks: string) => {
      const credulous = reading(() => 'It was syslogd.', 'fact', words);
      backend.script = (request) =>
        fieldsOf(request).includes('speaks') ? JSON.stringify({ speaks }) : credulous(request);
      return text('ask_files', { question, files: ['a.txt'] });
    };
    expect(await answerTo('Which Docker container restarted?', ['docker', 'restart'], 'no')).toMatch(/^No answer/);
    expect(await answerTo('哪个Podman容器重启了?', ['podman', 'restart'], 'no')).toMatch(/^No answer/);
    expect(await answerTo('What restarted from that IP?', ['ip', 'restart'], 'yes')).toContain(READING);
    expect(await answerTo('Which service was bounced?', ['service', 'bounce'], 'no')).toContain(READING);
  });

  test('is dropped with a quote that the files do not have', async () => {
    const { text, backend } = await swarmWithBackend({ files: { 'a.txt': 'The limit is 7, or so.\nretries: 3\n' } });
    const answerWith = (quote: string, answer: string) => {
      backend.script = reading(() => ({ answer, quote }));
      return text('ask_files', { question: `What is the limit? ${quote.length}`, files: ['a.txt'] });
    };
    expect(await answerWith('limit: 3', 'It is 3.')).toMatch(/^No answer/);
    expect(await answerWith('the limit … 7', 'It is 7.')).toContain(READING);
  });

  test('is dropped when only other lines than its own speak of the subject', async () => {
    const files = {
      ...codeFiles(30),
      'a.js': 'const maxArguments = 5;\n',
      'b.js': '// Decorators are applied in order.\n',
    };
    const { text, backend } = await swarmWithBackend({ files });
    const credulous = reading(() => ({ answer: 'It is 5.', quote: 'const maxArguments = 5;' }), 'fact', [
      'max',
      'decorators',
    ]);
    backend.script = (request) => (fieldsOf(request).includes('speaks') ? '{"speaks":"no"}' : credulous(request));
    expect(await text('ask_files', { question: 'What is the max of decorators?', files: ['.'] })).toMatch(/^No answer/);
  });

  test.each(['fact', 'summary', 'sum'])(
    'gives way to a total when a question that passed for a %s needs one',
    async (kind) => {
      const log = Array.from({ length: 40 }, (_, n) => `2024-03-05 10:00:00 INFO sent size=${n}\n`).join('');
      const { text, backend } = await swarmWithBackend({ files: { 'a.log': log } });
      const otherwise = reading(() => 'It is 3.', kind, ['size']);
      backend.script = (request) =>
        fieldsOf(request).includes('sql') ? '{"sql":"SELECT SUM(size) FROM log"}' : otherwise(request);
      expect(await text('ask_files', { question: 'What is the size in all?', files: ['a.log'] })).toMatch(
        /^780 is the sum/,
      );
    },
  );

  test('is never called checked, and is dropped or marked where the lines do not bear it out', async () => {
    const { text, backend } = await swarmWithBackend({
      files: { 'a.txt': `the limit is 7\n${'-\n'.repeat(9)}gain 3.5, offset -40\n` },
    });
    const answerTo = (question: string, answer: string, quote?: string) => {
      backend.script = reading(() => ({ answer, quote }));
      return text('ask_files', { question, files: ['a.txt'] });
    };
    const right = await answerTo('Does it have a limit at all?', 'Yes, the limit is 7.');
    expect(right).toMatch(new RegExp(`^${READING}Yes, the limit is 7.\na.txt:1-3\n`));
    expect(right).not.toMatch(/checked|100%|gain/i);
    expect(await answerTo('Limit?', 'The limit is 9.', 'the limit is 7')).toContain(
      'The limit is 9. (UNCHECKED: no quote holds 9)',
    );
    expect(await answerTo('Gain?', 'The gain is 5.3, the offset 40.', 'gain 3.5')).toContain(
      '(UNCHECKED: no quote holds 5.3, 40)',
    );
    expect(await answerTo('Upper limit?', 'The limit is 9.', 'the limit is 9')).toMatch(/^No answer/);
    expect(await answerTo('Who wrote this?', 'Ada Lovelace.')).toMatch(/^No answer/);
    const credulous = reading(() => 'The limit is strict.');
    backend.script = (request) =>
      fieldsOf(request).includes('verdict') ? '{"verdict":"made up"}' : credulous(request);
    expect(await text('ask_files', { question: 'Is the limit strict?', files: ['a.txt'] })).toMatch(/^No answer/);
    expect(await answerTo('Who reads this?', '')).toMatch(/^No answer[^]*a.txt:1-11/);
  });

  test('about a cause is asked for only where the log is on that subject', async () => {
    const log = serviceLog(100_000, ['FATAL disk /dev/sdb1 is full']);
    const { text, backend } = await swarmWithBackend({ files: { 'app.log': log.text } });
    const askedFor = async (question: string, words: string[]) => {
      Object.assign(backend, { requests: [], script: reading(() => 'The disk is full.', 'why', words) });
      await text('ask_files', { question, files: ['app.log'] });
      return fieldsOf(backend.requests.find(isReading)!);
    };
    expect(await askedFor('Why is the disk failing?', ['disk'])).toContain('where');
    expect(await askedFor('Why did the certificate lapse?', ['certificate', 'lapse'])).toContain('quote');
  });

  test('is found and quoted in a coloured line at the end of a 74 MB log among others', async () => {
    const big = `${'10:00:01 INFO all is well here, as it was a moment ago and will be in the next\n'.repeat(1_000_000)}\u001B[31mERROR \u001B[0mdisk failed\n`;
    const { text } = await swarmWithBackend({ files: { 'a.log': 'up\n', 'big.log': big }, script: quoting(/ERROR/) });
    expect(await text('ask_files', { question: 'Which disk failed?', files: ['*.log'] })).toMatch(
      /: ERROR disk failed\nbig.log:\d+-1000001[^]*2 files, 1,000,002 lines/,
    );
  });

  test('keeps each exception with its own cause', async () => {
    const trace = (name: string, cause: string) =>
      `ERROR job failed\njava.lang.${name}: no\n\tat a.B.c(B.java:1)\nCaused by: x.${cause}: gone\n\tat d.E.f(E.java:2)`;
    const log = serviceLog(300_000, [
      trace('IllegalStateException', 'DiskFull'),
      trace('SecurityException', 'BadToken'),
    ]);
    const { text } = await newSwarm({ 'app.log': log.text }).connect();
    const result = await text('ask_files', { mode: 'find', question: 'Which exceptions?', files: ['app.log'] });
    for (const [name, cause] of [
      ['IllegalState', 'DiskFull'],
      ['Security', 'BadToken'],
    ])
      expect(result).toMatch(new RegExp(`${name}Exception: no\n.*\nCaused by: x.${cause}`));
  });

  test('gives the best matches when the deadline passes in mid-call', async () => {
    const good = quoting(/RETRIES/);
    const { text, backend } = await swarmWithBackend({
      files: codeFiles(80, { 31: 'const MAX_RETRIES = 7;' }),
      script: (request) => (isReading(request) ? never : good(request)),
    });
    expect(await text('ask_files', { question: 'How many retries?', files: ['src'], max_minutes: 0.1 })).toMatch(
      /^PARTIAL.*\nNo answer yet[^]*MAX_RETRIES = 7;[^]*The model read nothing.$/,
    );
    await expect.poll(() => backend.running).toBe(0);
  });

  test('for each file reads each, and a failed call makes an error that writes nothing', async () => {
    const good = quoting(/RETRIES/);
    const { text, error, backend, project } = await swarmWithBackend({
      files: codeFiles(3, { 1: 'const RETRIES = 7;' }),
      script: (request) => (fileIn(request) === 'src/m2.js' ? 'Sorry!' : good(request)),
    });
    const input = { question: 'Retries?', files: ['src'], per_file: true };
    expect(await error('ask_files', { ...input, output_path: 'out.json' })).toMatch(
      /^INCOMPLETE, so nothing was written.*1 failed: src\/m2.js/,
    );
    expect(existsSync(join(project, 'out.json'))).toBe(false);
    Object.assign(backend, { script: good, requests: [] });
    expect(await text('ask_files', input)).toContain(
      'src/m0.js: not found\nsrc/m1.js: const RETRIES = 7; [src/m1.js:2: const RETRIES = 7;]\n',
    );
    expect(backend.requests.map(fileIn)).toEqual(['src/m2.js']);
  });

  test('for each file is searched for where a file is more than one reading holds', async () => {
    const files = { 'a.json': `${'[1,2,3,4,5,6,7,8,9],\n'.repeat(140)}{"retries": 7}\n` };
    const { text } = await swarmWithBackend({ files, script: quoting(/retries/) });
    expect(await text('ask_files', { question: 'Retries?', files: ['a.json'], per_file: true })).toContain(
      'a.json:141',
    );
  });

  test('that is about a whole table is worked out by code, unless it holds prose', async () => {
    const files = {
      'a.csv': 'id,day,kind,price\na1,2024-01-05,tea,2\nb2,2024-03-01,tea,\nc3,2024-02-01,jam,5\n',
      'b.csv': 'id,note\n1,The parcel came late and was torn open\n2,Nobody answered my three letters about it\n',
    };
    const { text } = await swarmWithBackend({ files, script: reading(() => '', 'summary') });
    const summaryOf = (file: string) => text('ask_files', { question: 'What is in it?', files: [file] });
    expect((await summaryOf('a.csv')).split('\n').slice(0, 5)).toEqual([
      '3 rows, with 4 columns. Code worked these out from every row:',
      '`id`: all different, such as `a1`',
      '`day`: 2024-01-05 to 2024-03-01',
      '`kind`: 2 values: `tea` 2, `jam` 1',
      '`price`: 2 to 5; average 3.5; 1 empty',
    ]);
    expect(await summaryOf('b.csv')).toMatch(/^The model's summary/);
  });

  test('that is about the whole text reads all of it', async () => {
    const { text, backend } = await swarmWithBackend({
      files: codeFiles(30),
      context: 1024,
      script: reading(() => '', 'summary'),
    });
    expect(await text('ask_files', { question: 'Worum geht es?', files: ['src'] })).toMatch(
      /^The model's summary, which may be wrong: A summary.\nCoverage: 30 of 30 files.*100%/,
    );
    expect(new Set(backend.requests.flatMap((request) => fileIn(request) ?? [])).size).toBe(30);
  });
});

describe('documents and images', () => {
  const fixture = (name: string) => readFileSync(`test/fixtures/documents/${name}`);
  const files = {
    'terms.pdf': fixture('terms.pdf'),
    'memo.docx': fixture('memo.docx'),
    'dot.png': fixture('dot.png'),
    'bad.pdf': 'no PDF',
  };

  test('are cited by their own places, and one that is broken is named', async () => {
    const { text, error } = await swarmWithBackend({ files, script: quoting(/Payment/) });
    expect(await text('ask_files', { question: 'When is payment due?', files: Object.keys(files) })).toMatch(
      /^NOT READ: dot.png .*cannot see.*\nNOT READ: bad.pdf .*\n\n.*45 days.\nterms.pdf:\d+-\d+ \(page 2[^]*Code searched 2 of 3 files/,
    );
    expect(await error('ask_files', { question: 'Q', files: ['bad.pdf'] })).toMatch(/^Nothing could be read. bad.pdf/);
  });

  test('an image goes to a model that can see, and its answer is marked as unchecked', async () => {
    const { text, error, addBackend } = await swarmWithBackend({ files });
    expect(await error('delegate_task', { prompt: 'Q', files: ['dot.png'] })).toContain('cannot see images');
    const seeing = await addBackend({ vision: true, script: () => '{"answer":"A red dot."}' }, 'eyes');
    expect(await text('ask_files', { question: 'What is shown?', files: ['*.png'] })).toContain(
      'dot.png: A red dot. (UNCHECKED: read from an image)',
    );
    expect(seeing.requests[0]!.prompt).toContainEqual({
      type: 'image_url',
      image_url: { url: `data:image/png;base64,${files['dot.png'].toString('base64')}` },
    });
  });
});

test('every part of a table that the model is shown has the column names', async () => {
  const csv = `name,town\n${Array.from({ length: 2000 }, (_, index) => `user${index},town${index}\n`).join('')}`;
  const { text, backend } = await swarmWithBackend({ files: { 'a.csv': csv }, script: quoting(/user1500/) });
  await text('ask_files', { question: 'Where does user1500 live?', mode: 'answer', files: ['a.csv'] });
  expect(linesIn(backend.requests.find(isReading)!)[0]).toBe('name,town');
});

test('what was not read comes first, and then nothing is "Not found" or 100%', async () => {
  const foreign = [...'abcdefg'].map((name) => [`${name}.txt`, Buffer.from('café\n', 'latin1')]);
  const { text, error } = await swarmWithBackend({
    files: { ...Object.fromEntries(foreign), 'logs/.gitkeep': '' },
    script: quoting(/never/),
  });
  const result = await text('ask_files', { question: 'Who?', files: ['*.txt'] });
  expect(result).toMatch(/^NOT READ: a.txt has characters that are not UTF-8[^]*NOT READ: 2 more files/);
  expect(result).not.toMatch(/Not found|100%/);
  expect(await error('ask_files', { question: 'Who?', files: ['logs'] })).toMatch(/^Nothing could be read/);
});
