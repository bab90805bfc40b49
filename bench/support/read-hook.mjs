export const numbered = (lines) => lines.map((line, index) => `${index + 1}\t${line}`).join('\n');

/** Calls a bridge as Claude Code's hooks do in one session. */
export function hooksOn(client, session) {
  const send = (input) => client.call('large_reads_hook', { session, ...input });
  return {
    ask: (prompt) => send({ event: 'UserPromptSubmit', prompt }),
    /** The shortened read, or undefined when it is passed. */
    async read(path, lines, range = {}) {
      const answer = await send({
        event: 'PostToolUse',
        input: JSON.stringify({ file_path: path, ...range }),
        type: 'text',
        content: lines.slice(0, range.limit).join('\n'),
        startLine: '1',
        totalLines: String(lines.length),
      });
      return answer ? JSON.parse(answer).hookSpecificOutput?.updatedToolOutput.file.cells[0].source : undefined;
    },
  };
}
