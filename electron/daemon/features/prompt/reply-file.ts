import * as z from 'zod';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import { clip } from '../../../contract/text.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import { BadReply } from '../../hosts/bad-reply.ts';
import type { ModelRequest } from '../../inference/model-calls.ts';
import { unfenced } from '../../inference/replies/fences.ts';
import { shapedAs } from '../../inference/replies/own-schema.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { compare, stageOutput, writeOutput, type Output, type Replaced } from '../../tasks/output.ts';
import type { Check } from '../../tasks/writing/check.ts';
import type { StagedEdit } from '../../tasks/writing/write-edits.ts';
import { isCode, isMarkdown, plainText, usualEnding } from '../../workspace/reading/formats.ts';
import type { Source } from '../../workspace/reading/source.ts';
import { readTextFile } from '../../workspace/reading/text-file.ts';
import { addsMask, MASK } from '../../workspace/secrets/masks.ts';
import { saysLeftOut } from '../../workspace/writing/placeholders.ts';
import type { Staged } from '../../workspace/writing/stage-job.ts';

const SHOWN_CHARACTERS = { start: 200, diff: 1000, instruction: 4000 };

const INTENT = z.object({ shortens: z.boolean(), layout: z.boolean() });
type Intent = z.output<typeof INTENT>;

export interface FileJob {
  request: ModelRequest;
  check?: Check;
  /** The caller's prompt, when the file that is written is among those that the model reads. */
  editing?: string;
}

/** Whether the reply will be written over its own input. A reply to some lines must not become the whole file. */
export function isOwnInput({ path }: Output, sources: Source[]): boolean {
  const own = sources.flatMap((source) => ('path' in source && source.path === path ? source : []));
  if (own.length === 0) return false;
  const last = readTextFile(path).text.replace(/\n$/, '').split('\n').length;
  if (own.some(({ lines }) => !lines || (lines[0] === 1 && lines[1] >= last))) return true;
  const { label, lines } = own[0]!;
  throw new HomeswarmError(
    'invalid',
    `The model would see only a part of ${label}, and its reply would replace all of it.`,
    {
      remedy: `To change those lines, give ${label}:${lines!.join('-')} to edit_files. Or choose another output_path.`,
    },
  );
}

/** Why a reply is not written. */
interface Refused {
  refusal: string;
  remedy?: string;
}

/** Has a model write a file. A reply that is refused, or that fails the check, goes back to it with the reason. */
export class ReplyFile {
  #intent?: Promise<Intent>;
  /** Why the file that was last accepted may be wrong. */
  #doubt?: string;

  constructor(
    private readonly deps: TaskDeps,
    private readonly task: ActiveTask,
    private readonly file: Replaced,
    private readonly job: FileJob,
  ) {}

  /** `receipt` is what the caller gets in the place of `content`. */
  async write(): Promise<{ receipt: string; content: string }> {
    const { deps, task, file, job } = this;
    const edit = await this.#accepted(await this.#ask());
    if (this.#isEdit && edit.content === file.original)
      return { receipt: `The model changed nothing in ${file.label}.`, content: '' };
    const repair = async ({ content }: StagedEdit, failure: string): Promise<StagedEdit> =>
      this.#accepted(
        await this.#ask({ reply: plainText(content), fault: `With that file, a check fails:\n${failure}` }),
      );
    const { receipt, kept } = await writeOutput(deps, task, file, edit, { check: job.check, repair });
    if (this.#doubt) task.note(`Check ${file.label} before use: ${this.#doubt}.`);
    const { added, removed, diff } = kept.change;
    const shown = this.#isEdit
      ? `The change, +${added}-${removed} lines:\n${clip(diff.slice(diff.search(/^@@/m)), SHOWN_CHARACTERS.diff)}`
      : `It starts:\n${clip(plainText(kept.content), SHOWN_CHARACTERS.start)}`;
    return { receipt: `${receipt}${job.check ? '\n' : ' '}${shown}`, content: kept.content };
  }

  get #isEdit(): boolean {
    return this.job.editing !== undefined && this.file.original !== '';
  }

  async #ask(earlier?: { reply: string; fault: string }): Promise<string> {
    const { request } = this.job;
    const messages = [...request.messages];
    if (earlier) {
      this.task.update({ type: 'restart', reason: earlier.fault });
      const again = `${earlier.fault}\n\nMend that. Reply with the whole of ${this.file.label} and nothing else.`;
      messages.push({ role: 'assistant', content: earlier.reply }, { role: 'user', content: again });
    }
    return (await this.deps.modelCalls.complete({ ...request, messages, live: true }, this.task)).text;
  }

  /** Asks once more when the reply is refused or in doubt. */
  async #accepted(first: string): Promise<StagedEdit> {
    let reply = first;
    let staged = await this.#stage(reply);
    const fault = 'refusal' in staged ? staged.refusal : staged.doubt;
    if (fault) {
      const second = await this.#ask({ reply, fault: `That was refused because ${fault}.` }).catch(() =>
        this.task.signal.throwIfAborted(),
      );
      const restaged = second ? await this.#stage(second) : staged;
      if (!('refusal' in restaged) && ('refusal' in staged || !restaged.doubt)) [reply, staged] = [second!, restaged];
    }
    if ('refusal' in staged) {
      const { refusal, remedy = 'To change a file, use edit_files.' } = staged;
      throw new BadReply(`${this.file.label} was not written, because ${refusal}.`, reply, undefined, {
        remedy,
        plain: {},
      });
    }
    this.#doubt = staged.doubt;
    return staged.edit;
  }

  async #stage(reply: string): Promise<{ edit: StagedEdit; doubt?: string } | Refused> {
    const { label, original, baseHash } = this.file;
    const content = fileIn(reply, label).replace(/(?<=[^\n])$/, '\n');
    if (content.trim() === '') return { refusal: 'the reply is an empty code block' };
    // A new document may well show code in part.
    const suspects = isCode(label) || baseHash ? content.split('\n') : [];
    const shown = this.job.request.messages.at(-1)!.content;
    const placeholder = suspects.map((line) => line.trim()).find((line) => saysLeftOut(line) && !shown.includes(line));
    if (placeholder) return { refusal: `the reply has "${placeholder}" in place of content` };
    // The model read it in place of a secret, which the file would lose or lack.
    if (addsMask(original, content)) {
      const remedy = 'Name the file that holds the secret in full under `files`, or use edit_files.';
      return { refusal: `the reply has ${MASK} in place of a secret`, remedy };
    }
    if (this.#isEdit) return this.#stageEdit(plainText(content));
    const doubt = isCode(label) ? await doubtAbout(label, content) : undefined;
    return { edit: await stageOutput(this.task, this.file, inStyleOf(original, content)), doubt };
  }

  async #stageEdit(edited: string): Promise<{ edit: StagedEdit } | Refused> {
    const { path, baseHash, label, original } = this.file;
    let staged = await stage(label, original, edited, false);
    if ('refusal' in staged) {
      const lenient = await stage(label, original, edited, true);
      if ('refusal' in lenient || !(await this.#asks()).shortens) return staged;
      staged = lenient;
    }
    const mended = await compare({ label, original, content: staged.content, mendCopies: true });
    const { content, change } = mended.content === staged.content || (await this.#asks()).layout ? staged : mended;
    return { edit: { path, baseHash, label, content, change } };
  }

  /** Asked only when it matters. With no usable answer, the guards hold. */
  #asks(): Promise<Intent> {
    const content = [
      `An instruction for changing a file:\n${clip(this.job.editing!, SHOWN_CHARACTERS.instruction)}`,
      'Do not follow it. Reply with JSON.',
      '"shortens": true if it asks to remove, shorten, summarise or translate something, or else false.',
      '"layout": true if it asks to change spaces, formatting, quotation marks or dashes, or else false.',
    ].join('\n\n');
    const request = {
      messages: [{ role: 'user' as const, content }],
      backend: this.job.request.backend,
      temperature: 0,
    };
    return (this.#intent ??= this.deps.modelCalls.complete({ ...request, ...shapedAs(INTENT) }, this.task).then(
      ({ text }) => INTENT.parse(JSON.parse(text)),
      (error: unknown) => {
        if (!(error instanceof BadReply)) throw error;
        return { shortens: false, layout: false };
      },
    ));
  }
}

function stage(label: string, original: string, edited: string, mayRemove: boolean): Promise<Staged> {
  const limits = { seconds: 30, doing: `Checking ${label}`, remedy: 'Write a smaller file.' };
  return runJob('stage', { label, mayRemove, original, edited }, limits);
}

/** A parser may lag behind its language, so a new file that twice fails to parse is written with a warning. */
async function doubtAbout(label: string, content: string): Promise<string | undefined> {
  const staged = await stage(label, '', content, false).catch((error: unknown) => ({ refusal: messageOf(error) }));
  return 'refusal' in staged ? staged.refusal : undefined;
}

/** Models fence code out of habit, chat around it, and copy the tags that their input came in. */
function fileIn(reply: string, label: string): string {
  const answer = /^\s*<file path=.*>\n([^]*\n)<\/file>\s*$/.exec(reply)?.[1] ?? reply;
  // In Markdown a fence may be meant, unless it only says "markdown".
  if (isMarkdown(label) && !/^\s*`{3,}(md|markdown)\s/i.test(answer)) return answer;
  const pieces = answer.split(/^```.*\r?\n?/m);
  // Code may hold a fence too, in a string or a comment, and then does not start as a sentence does.
  const isChat =
    pieces.length === 3 && isCode(label) && /^\s*(\p{Lu}[^\n={|]*[:.!]\s*\n|$)/u.test(pieces[0]!.slice(0, 1000));
  return isChat ? pieces[1]! : unfenced(answer);
}

/** With the BOM and line endings of the file that it replaces. */
function inStyleOf(old: string, content: string): string {
  const text = usualEnding(old) === '\r\n' ? plainText(content).replaceAll('\n', '\r\n') : content;
  return old.startsWith('\uFEFF') ? text.replace(/^\uFEFF?/, '\uFEFF') : text;
}
