import { ProtocolError, ProtocolErrorCode, type GetPromptResult, type Prompt } from '@modelcontextprotocol/server';

interface Job {
  description: string;
  /** By name, with what each is. None is required, since the conversation may hold it already. */
  arguments: Record<string, string>;
  text: string;
}

const JOBS: Record<string, Job> = {
  find: {
    description: 'Find the code that answers a question',
    arguments: { question: 'What to look for' },
    text:
      'Answer my question about this project. Call Homeswarm\'s ask_files with mode "find", the question and files ["."]. ' +
      'Answer from its excerpts with path:line, and read more only by ranges.',
  },
  why_failed: {
    description: 'Find out why a command or a log failed',
    arguments: { source: 'A command such as npm test, or the path of a log' },
    text:
      'Find out why it failed, without reading all of its output. Call Homeswarm\'s ask_files with mode "find", the question ' +
      '"What failed, and with which error?" and, in files, the path of the log or "run:COMMAND". If I name neither, use ' +
      "this project's test command. Then tell me the cause and how to mend it.",
  },
  describe_changes: {
    description: 'Draft a commit message from the diff',
    arguments: {},
    text:
      'Draft a commit message without reading the whole diff. Call Homeswarm\'s ask_files with files ["git:staged"], or ' +
      '["git:diff"] if nothing is staged, and the question "Summarise what changed". Do not commit.',
  },
  summarise: {
    description: 'Summarise long files or documents',
    arguments: { files: 'Paths or globs' },
    text:
      "Summarise the files without reading them yourself. Call Homeswarm's ask_files with their paths and the question " +
      '"Summarise this". Tell me of anything that it did not read.',
  },
  edit: {
    description: 'Make the same simple change in many files',
    arguments: { change: 'What to change, and where' },
    text:
      "Make the change with Homeswarm's edit_files. Give it steps, and this project's test command as check if it has one. " +
      'Tell me what changed and what was not done.',
  },
};

/** The common jobs, which clients show as slash commands. */
export const listPrompts = (): Prompt[] =>
  Object.entries(JOBS).map(([name, job]) => ({
    name,
    description: job.description,
    arguments: Object.entries(job.arguments).map(([name, description]) => ({ name, description })),
  }));

export function getPrompt(name: string, given: Record<string, string> = {}, client?: string): GetPromptResult {
  const job = Object.hasOwn(JOBS, name) ? JOBS[name] : undefined;
  if (!job) throw invalid(`Unknown prompt "${name}". Choose from: ${Object.keys(JOBS).join(', ')}.`);
  const known = Object.keys(job.arguments);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown)
    throw invalid(`The prompt ${name} has no argument "${unknown}". It takes ${known.join(', ') || 'none'}.`);
  const valueOf = (key: string): string => {
    if (!given[key]?.trim()) return '(take it from our conversation, or ask me)';
    // It sends us only the first word, but shows its model the whole line.
    return client === 'claude-code' ? '(all that I typed after the command)' : given[key];
  };
  const values = known.map((key) => `${key}: ${valueOf(key)}`);
  const text = [job.text, ...values].join('\n\n');
  return { description: job.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}

const invalid = (message: string): ProtocolError => new ProtocolError(ProtocolErrorCode.InvalidParams, message);
