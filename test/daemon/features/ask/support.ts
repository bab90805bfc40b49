import { codeFile } from '../../../support/samples.mjs';
import type { Received } from '../../../support/scripted-backend.ts';

export const fileIn = ({ prompt }: Received) => /<file path="(.+?)"/.exec(prompt)?.[1];
export const linesIn = ({ prompt }: Received) =>
  [...prompt.matchAll(/<file.*\n([^]*?)\n<\/file>/g)].flatMap(([, text]) => text!.split('\n'));
export const fieldsOf = ({ body }: Received) => Object.keys(body.response_format?.json_schema.schema.properties ?? {});
export const isReading = (request: Received) => fieldsOf(request).includes('stated');

export const codeFiles = (count: number, extras: Record<number, string> = {}) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`src/m${index}.js`, codeFile(index, extras[index])]));

type Read = (lines: string[]) => string | { answer?: string; quote?: string } | undefined;

/** A model that takes every question for one of `kind`, and answers from the lines that it is shown. */
export const reading =
  (read: Read, kind = 'fact', words: string[] = []) =>
  (request: Received) => {
    if (fieldsOf(request).includes('kind')) return JSON.stringify({ kind, words });
    if (fieldsOf(request).includes('form')) return '{"form":"sentence","guesses":[]}';
    if (fieldsOf(request).includes('verdict')) return '{"verdict":"stated"}';
    if (fieldsOf(request).includes('speaks')) return '{"speaks":"yes"}';
    if (!isReading(request)) return 'A summary.';
    const given = read(linesIn(request));
    const { answer = '', quote = '' } = typeof given === 'object' ? given : { answer: given };
    return JSON.stringify({ answer, stated: answer !== '', quote, where: '' });
  };

/** A model whose answer is the first line that matches. */
export const quoting = (pattern: RegExp) => reading((lines) => lines.find((line) => pattern.test(line)));
