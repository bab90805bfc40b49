// Jobs of several steps with the official filesystem MCP server, by Homeswarm's agent and by a plain tool loop.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import OpenAI from 'openai';
import { randomSource } from '../../test/support/samples.mjs';
import { CLI, connect } from '../support/harness.mjs';

export const FILESYSTEM_SERVER = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-filesystem/dist/index.js',
);
const SERVER_NAME = 'eval';
const ROUNDS = 8;

const cli = (...args) => execFileSync(process.execPath, [CLI, ...args], { encoding: 'utf8' });

export function agentJob({ seed }) {
  const job = jobOfSteps(seed);
  return { ...job, ours: (run) => withAgentLoop(job, run), plain: (run) => withPlainLoop(job, run) };
}

/** No job can be done in one call, since each call needs what the one before it found. */
function jobOfSteps(seed) {
  const { between, pick } = randomSource(seed);
  const value = String(between(1001, 9899));
  const name = `${pick(['red', 'blue', 'green', 'amber'])}${between(10, 99)}.txt`;
  const isAnswered = ({ answer }) => Number(answer.includes(value));
  return [
    {
      files: { 'start.txt': `The door code is in the file ${name}\n`, [name]: `The door code is ${value}.\n` },
      prompt: 'Read the text file start.txt. It names another file. Read that one too, and tell me the door code.',
      score: isAnswered,
    },
    {
      files: { 'order.txt': `The order number is ${value}.\n` },
      prompt: 'Read the text file order.txt. Then write its order number to a new file, number.txt.',
      score: ({ folder }) => {
        const path = join(folder, 'number.txt');
        return Number(existsSync(path) && readFileSync(path, 'utf8').includes(value));
      },
    },
    {
      files: { [`inbox/${name}`]: `The invoice total is ${value} euros.\n` },
      prompt: 'List the directory inbox. Then read the text file that is in it, and tell me the invoice total.',
      score: isAnswered,
    },
  ][seed % 3];
}

async function withAgentLoop(job, { call, folder }) {
  cli('servers', 'add', SERVER_NAME, '--', process.execPath, FILESYSTEM_SERVER, folder);
  cli('allow', 'tool', SERVER_NAME);
  try {
    const input = { prompt: job.prompt, mcp_servers: [SERVER_NAME], max_iterations: ROUNDS, temperature: 0 };
    const task_id = await call('spawn_agent_task', input);
    const { result } = JSON.parse(await call('wait_task', { task_id }));
    return result === undefined ? 0 : job.score({ answer: result, folder });
  } finally {
    cli('servers', 'remove', SERVER_NAME);
  }
}

/** Native calls only, as most clients do it. It goes through /v1, which passes requests on as they are. */
async function withPlainLoop(job, { folder, backend, log }) {
  const { url, token } = JSON.parse(cli('token', '--v1', '--json'));
  const openai = new OpenAI({ baseURL: url, apiKey: token, timeout: 3600_000, maxRetries: 0 });
  const server = await connect({ args: [FILESYSTEM_SERVER, folder] });
  const tools = server.listing.tools.map(({ name, description, inputSchema: parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  const messages = [{ role: 'user', content: job.prompt }];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const request = { model: backend, messages, tools, temperature: 0, max_tokens: 300 };
      const reply = await openai.chat.completions.stream(request).finalMessage();
      log(JSON.stringify(reply));
      if (!reply.tool_calls?.length) return job.score({ answer: reply.content ?? '', folder });
      messages.push({ role: 'assistant', content: reply.content, tool_calls: reply.tool_calls });
      for (const { id, function: call } of reply.tool_calls) {
        const content = await server.call(call.name, JSON.parse(call.arguments)).catch(({ message }) => message);
        messages.push({ role: 'tool', tool_call_id: id, content });
      }
    }
  } catch (error) {
    log(error.message);
  } finally {
    await server.close();
  }
  return 0;
}
