import * as z from 'zod';
import { messageOf } from '../../../contract/errors.ts';
import type { Citation } from '../../../contract/task.ts';
import { clip, formatCount, plural } from '../../../contract/text.ts';
import { answerFrom, Late, type Inquiry } from '../../inference/answers/answer.ts';
import { describeSearched } from '../../inference/answers/excerpts.ts';
import { describeCitation } from '../../inference/evidence/citations.ts';
import { isOwnFault, mapBatch } from '../../inference/parts/map.ts';
import { shapedAs } from '../../inference/replies/own-schema.ts';
import type { Requester } from '../../scheduler/requester.ts';
import { readSource } from '../../workspace/reading/inputs.ts';
import { newProgress } from '../../workspace/reading/records.ts';
import type { ScannedFile } from '../../workspace/reading/scan.ts';
import { isImage, type Source } from '../../workspace/reading/source.ts';
import type { Answer } from './job.ts';

const seen = z.object({ answer: z.string().max(1500) });

interface FileAnswer {
  answer: string;
  citations: Citation[];
  file: ScannedFile;
}

/** An answer for each file, from its own best excerpts. One whose model call fails does not stop the others. */
export async function answerEach(
  inquiry: Inquiry,
  { batch, concurrency, onDone }: { batch: Requester; concurrency: number; onDone: (count: number) => void },
): Promise<Answer> {
  const { sources } = inquiry;
  const answers = new Map<Source, FileAnswer>();
  const failures: string[] = [];
  await mapBatch(batch, sources, concurrency, async (source) => {
    batch.signal.throwIfAborted();
    if (inquiry.hasTimeFor?.(0, 0) === false) return;
    try {
      const answer = await (isImage(source) ? answerImage : answerText)(source, inquiry);
      if (answer) answers.set(source, answer);
    } catch (error) {
      if (error instanceof Late) return;
      if (!isOwnFault(error) || (answers.size === 0 && failures.length >= 4)) throw error;
      failures.push(`${source.label}: ${clip(messageOf(error), 200)}`);
    }
    onDone(answers.size + failures.length);
  });

  const inOrder = sources.flatMap((source) => answers.get(source) ?? []);
  const files = inOrder.map(({ file }) => file);
  const answered = inOrder.filter(({ file }) => !file.error);
  const some = answered.length < sources.length ? `${formatCount(answered.length)} of ` : '';
  const places = answered.flatMap(({ file: { label }, citations: [first] }) =>
    first ? { label, firstLine: first.line, text: first.quote } : [],
  );
  const lead = `The model's reading of ${some}${plural(sources.length, 'file')}, which may be wrong:`;
  const rows = answered.map(({ file, answer, citations: [first] }) => ({
    answer,
    quote: first?.quote,
    _file: file.label,
    _line: first?.line,
  }));
  return {
    lead,
    shown: { statements: [lead], rows },
    details: answered.map(({ file, answer, citations: [first] }) => {
      const evidence = first && ` [${describeCitation({ ...first, quote: clip(first.quote, 80) })}]`;
      return `${file.label}: ${answer}${evidence ?? ''}`;
    }),
    citations: answered.flatMap(({ citations }) => citations),
    rows: answered.map(({ file, answer, citations: [first] }) => ({
      file: file.label,
      answer,
      line: first?.line ?? null,
      quote: first?.quote ?? null,
    })),
    files,
    alone: places.length > 0 ? { by: 'search', found: places, opened: places } : undefined,
    isPartial: answers.size + failures.length < sources.length,
    failure:
      failures.length > 0 ? `${formatCount(failures.length)} failed: ${failures.slice(0, 3).join(' | ')}` : undefined,
    coverage: `${describeSearched(files)} The model read the best matches in each.`,
  };
}

async function answerText(source: Source, inquiry: Inquiry): Promise<FileAnswer | undefined> {
  const { answer, citations, files, isLate } = await answerFrom({ ...inquiry, sources: [source], report: undefined });
  const file = files[0]!;
  if (isLate && !answer) return undefined;
  return {
    answer: answer ?? (file.gaps.length > 0 ? 'no answer in what could be read' : 'not found'),
    citations,
    file,
  };
}

async function answerImage(source: Source, { question, ask }: Inquiry): Promise<FileAnswer> {
  const { label } = source;
  const { passages } = await readSource(source);
  const content = `The image is the file ${label}.\n\nQuestion: ${question}\n\nUse only the image. Reply with JSON. "answer": the answer, or "not found".`;
  const reply = await ask({ messages: [{ role: 'user', content, images: [passages[0]!.image!] }], ...shapedAs(seen) });
  const answer = `${seen.parse(JSON.parse(reply)).answer.replace(/\s+/g, ' ')} (UNCHECKED: read from an image)`;
  return { answer, citations: [], file: { label, ...newProgress() } };
}
