// Asks ask_files counting questions about real logs and tables, and holds each first line to a plain scan.
// The data is LogPAI's loghub, LogDx, Michael Waskom's seaborn-data and the Vega project's vega-datasets.
//   node bench/eval/count.mjs --url URL --part unseen --loghub LOGHUB --seaborn SEABORN --vega VEGA --ci LOGDX
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { connect, daemonIn, homeswarmOn, median } from '../support/harness.mjs';
import { casesOf, total, verdictOn } from './count-data.mjs';
import { setsIn } from './sets.mjs';

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: { loghub: text, seaborn: text, vega: text, ci: text, url: text, part: text, mode: text, only: text },
});
const sets = options.part && (await setsIn('counts', options.part)).map(({ cases }) => cases);
if (!sets || sets.flatMap(Object.keys).some((name) => !options[name.split(':')[0]]) || !options.url) {
  console.error(
    'Give --loghub, --seaborn and --vega (checkouts of logpai/loghub, mwaskom/seaborn-data and vega/vega-datasets),\n' +
      '--ci (one of eyuansu62/LogDx, for questions about CI logs),\n' +
      '--url (an OpenAI-style server) and --part tuned|unseen. Without --mode count, Homeswarm chooses the mode.\n' +
      '--only 1,5 asks only those questions.',
  );
  process.exit(1);
}

const homeswarm = homeswarmOn(options.url);
async function tokensUsed() {
  const { url, token } = daemonIn(join(homeswarm.env.HOME, '.homeswarm'));
  const metrics = await (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
  return total([...metrics.matchAll(/^\w*tokens_total\{.*\} (\d+)$/gm)].map(([, tokens]) => Number(tokens)));
}

const cases = sets.flatMap((files) => casesOf(files, options)).map((each, index) => ({ ...each, number: index + 1 }));
const asked = cases.filter(({ number }) => options.only?.split(',').includes(String(number)) ?? true);
const results = [];
for (const { number, path, question, expected } of asked) {
  const cwd = dirname(resolve(path));
  const args = [...homeswarm.args, '--workspace', cwd, '--patience', '3600'];
  const client = await connect({ ...homeswarm, args, cwd });
  const before = await tokensUsed();
  const result = await client
    .call('ask_files', { question, files: [resolve(path)], mode: options.mode })
    .catch((error) => `Failed: ${error.message.replaceAll(/\d/g, '#')}`);
  await client.close();
  const [firstLine] = result.split('\n');
  const [verdict, tokens] = [verdictOn(firstLine, expected), (await tokensUsed()) - before];
  results.push({ verdict, tokens });
  console.log(`${number}. ${verdict}, ${tokens} tokens: ${question} (${JSON.stringify(expected)})\n   ${firstLine}`);
}
for (const kind of ['right', 'wrong', 'told-no-figure'])
  console.log(`${kind}: ${results.filter(({ verdict }) => verdict === kind).length} of ${results.length}`);
const tokens = results.map((result) => result.tokens);
console.log(`Model tokens a question: median ${median(tokens)}, most ${Math.max(...tokens)}`);
process.exit(0);
