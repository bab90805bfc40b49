import { existsSync, lstatSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { filledText } from '../../../contract/parameters.ts';
import { formatBytes, head, plural } from '../../../contract/text.ts';
import { planWrite } from '../../tasks/output.ts';
import { formatOf, withoutBom } from '../../workspace/reading/formats.ts';
import { readSource } from '../../workspace/reading/inputs.ts';
import { omissionsOf } from '../../workspace/reading/omissions.ts';
import { readTextFile } from '../../workspace/reading/text-file.ts';
import { locate, locateForWriting } from '../../workspace/workspace.ts';
import { itemsOf, listParameter, recipe } from './recipe.ts';
import { shortfall, type ReportItem } from './report.ts';
import type { Swarm } from './swarm.ts';

const READ_BYTES = {
  /** @limit {bytes} What `file_swarm` reads of one file */
  each: 100_000,
  /** @limit {bytes} What `file_swarm` reads in one call */
  all: 2_000_000,
};

const operation = z.object({ action: z.string(), path: filledText, content: z.string().nullish() });
type Operation = z.output<typeof operation>;

/** Writes what the caller gave, byte for byte, through the journal. */
export function writeDirectly(
  { deps, task, workspace }: Swarm,
  given: string,
  content: string,
): { path: string; bytes: number } {
  const { path } = planWrite(workspace, given);
  refuseRetry(task);
  task.signal.throwIfAborted();
  deps.journal.write(task.id, path, content);
  return { path, bytes: Buffer.byteLength(content) };
}

/** The same bytes again could only overwrite what has changed since, or append twice. */
function refuseRetry({ proposes }: Swarm['task']): void {
  if (proposes) throw new HomeswarmError('refused', 'A retry changes no file unasked. Make the call again.');
}

function existingFile(path: string, given: string): string {
  if (existsSync(path) && statSync(path).isFile()) return path;
  throw new HomeswarmError('not_found', `There is no regular file "${given}". Check the path.`);
}

async function perform(
  { action, path: given, content }: Operation,
  swarm: Swarm,
  room: { bytes: number },
): Promise<object> {
  const { workspace, deps, task } = swarm;
  switch (action.trim().toLowerCase()) {
    case 'exists':
      return { exists: existsSync(locate(workspace, given)) };
    case 'read': {
      const path = existingFile(locate(workspace, given), given);
      const { size } = statSync(path);
      if ((room.bytes -= Math.min(size, READ_BYTES.each)) < 0) {
        throw new HomeswarmError('too_large', `One call reads at most ${formatBytes(READ_BYTES.all)}. Use ask_files.`);
      }
      const { text, isUtf8, isCut } = readTextFile(path, READ_BYTES.each);
      // Plain text comes as it is written, since the caller may write it back.
      if (formatOf(path) === 'text' && isUtf8 && !text.includes('\0'))
        return { content: withoutBom(text), truncated: isCut };
      const source = { label: given, path, size, asWritten: true, showsSecrets: true };
      const document = await readSource({ ...source, lines: [1, READ_BYTES.each] });
      if (document.lostLines > 0 || document.passages[0]!.image)
        throw new HomeswarmError(
          'invalid',
          `"${given}" is binary or in another encoding than UTF-8. Save it as UTF-8.`,
        );
      task.omit(omissionsOf([document]));
      const whole = document.passages.map((passage) => passage.text).join('\n');
      return { content: head(whole, READ_BYTES.each), truncated: whole.length > READ_BYTES.each };
    }
    case 'write':
      return { bytes: writeDirectly(swarm, given, needed(content)).bytes };
    case 'append': {
      const { path, baseHash } = planWrite(workspace, given);
      writeDirectly(swarm, given, (baseHash ? readTextFile(path).text : '') + needed(content));
      return { bytes: Buffer.byteLength(needed(content)) };
    }
    case 'delete': {
      const path = existingFile(locateForWriting(workspace, given), given);
      if (
        lstatSync(join(locate(workspace, dirname(given)), basename(given)), { throwIfNoEntry: false })?.isSymbolicLink()
      ) {
        throw new HomeswarmError(
          'refused',
          `"${given}" is a link, whose removal could not be undone. Remove it yourself.`,
        );
      }
      refuseRetry(task);
      deps.journal.remove(task.id, path);
      return {};
    }
    default:
      throw new HomeswarmError('invalid', `"${action}" is no action. Use read, write, append, exists or delete.`);
  }
}

/** A forgotten field must not empty a file. */
function needed(content: Operation['content']): string {
  if (typeof content === 'string') return content;
  throw new HomeswarmError('invalid', 'content is missing. Give "" for an empty file.');
}

export const fileSwarm = recipe<{ operations: Operation[] }>()({
  description:
    'Workspace file operations, in order and undoable. operations: [{action: read|write|append|exists|delete, path, content?}].',
  input: { operations: listParameter },
  prepare(given) {
    const operations = itemsOf('operations', given.operations, operation);
    return { title: plural(operations.length, 'operation'), staffing: { roles: [] }, input: { operations } };
  },
  async run({ operations }, swarm) {
    // After a restart everything is done again, and an append must not land twice.
    await swarm.deps.journal.rollBack(swarm.task.id);
    const room = { bytes: READ_BYTES.all };
    const results: ReportItem[] = [];
    for (const [index, item] of operations.entries()) {
      await nextTurn(undefined, { signal: swarm.task.signal });
      const named = { index, action: item.action, path: item.path };
      try {
        results.push({ ...named, status: 'success', ...(await perform(item, swarm, room)) });
      } catch (error) {
        results.push({ ...named, status: 'failed', error: swarm.explain(error) });
      }
    }
    return { incomplete: shortfall(results, 'operation'), operations: operations.length, results };
  },
});

export const heavyWrite = recipe<{ path: string; content: string }>()({
  description: 'Write text to a workspace file, with no model. Undoable.',
  input: { path: filledText, content: z.string() },
  prepare(input, { workspace }) {
    planWrite(workspace, input.path);
    return { title: input.path, staffing: { roles: [] }, input };
  },
  run({ path: given, content }, swarm) {
    const { path, bytes } = writeDirectly(swarm, given, content);
    return Promise.resolve({ status: 'completed', path, bytes_written: bytes, direct_execute: true });
  },
});
