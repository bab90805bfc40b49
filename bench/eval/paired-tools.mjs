// A coding agent's usual tools, with Claude Code's limits on what they return.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { encode } from 'gpt-tokenizer';

const READ = { lines: 2000, bytes: 256 * 1024, tokens: 25_000 };
const OUTPUT = { passed: 30_000, failed: 10_000 };

export const USUAL_TOOLS = `read {file_path, offset?, limit?}: a file's numbered lines, up to ${READ.lines}
bash {command}: runs in the project; rg, grep, sed and python3 are there
edit {file_path, old_string, new_string}: replaces text that occurs once
write {file_path, content}
answer {text}: your final message to the user; it ends the task`;

/** `shorten(path, lines, range)` may give a text in place of a read's. */
export function usualTools(folder, shorten) {
  return {
    async read({ file_path, offset, limit }) {
      const path = resolve(folder, file_path);
      const content = readFileSync(path, 'utf8');
      const first = Math.max(1, offset ?? 1);
      const lines = content.split('\n');
      const text = lines
        .slice(first - 1, first - 1 + (limit ?? READ.lines))
        .map((line, index) => `${first + index}\t${line}`)
        .join('\n');
      if ((!limit && content.length > READ.bytes) || encode(text).length > READ.tokens)
        throw new Error('The file is too large. Give offset and limit, or search it.');
      return (await shorten?.(path, lines, { offset, limit })) ?? text;
    },
    async bash({ command }) {
      const options = { cwd: folder, all: true, reject: false, stdin: 'ignore', timeout: 300_000 };
      const { all, exitCode } = await execa('bash', ['-c', command], options);
      const half = (exitCode ? OUTPUT.failed : OUTPUT.passed) / 2;
      const text = all.length > 2 * half ? `${all.slice(0, half)}\n[cut]\n${all.slice(-half)}` : all;
      return exitCode ? `Exit code ${exitCode}\n${text}` : text;
    },
    edit({ file_path, old_string, new_string }) {
      const path = resolve(folder, file_path);
      const pieces = readFileSync(path, 'utf8').split(old_string);
      if (pieces.length !== 2) throw new Error(`old_string occurs ${pieces.length - 1} times.`);
      writeFileSync(path, pieces.join(new_string));
      return 'The file has been updated.';
    },
    write({ file_path, content }) {
      writeFileSync(resolve(folder, file_path), content);
      return 'The file has been written.';
    },
  };
}
