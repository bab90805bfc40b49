import { looksSecret } from '../grants/rules.ts';
import { findSecrets, SETTINGS_NAME } from './find.ts';
import type { Span } from './span.ts';

/** It needs no quotes or escapes in JSON, YAML, CSV or an address, so what parsed still does. No program has such a name. */
export const MASK = 'HOMESWARM_MASKED_SECRET';

const MASKS = new RegExp(`${MASK}(?:_\\d+_)?`, 'gi');

/** As grep prints a line of a file. */
const FOUND_LINE = /^(?=[^\s:]{0,500}[./\\])([^\s:]{1,500})(:\d+:|:(?! \S)).+$/gm;

/** Every line keeps its number. */
export function masked(text: string, spans: Span[], maskOf: (secret: string) => string = () => MASK): string {
  const pieces = spans.map(
    ({ start, end }, at) => text.slice(spans[at - 1]?.end ?? 0, start) + maskOf(text.slice(start, end)),
  );
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** For a diff or a program's output, which is read and never written back. */
export const withoutSecrets = async (text: string, path?: string): Promise<string> =>
  masked(text, await findSecrets(text, path));

/** A program's output has no name. The files that it or its command names tell whether it may hold settings. */
export function outputWithoutSecrets(output: string, command = ''): Promise<string> {
  const shown = output.replace(FOUND_LINE, (line, path: string, place: string) =>
    looksSecret(path.replaceAll('\\', '/')) ? path + place + MASK : line,
  );
  return withoutSecrets(shown, SETTINGS_NAME.exec(`${command}\n${output}`)?.[0]);
}

/** Whether a change brings in a mask. A text may well hold the word already, as this one does. */
export const addsMask = (before: string, after: string): boolean =>
  (after.match(MASKS)?.length ?? 0) > (before.match(MASKS)?.length ?? 0);

export interface MaskedText {
  text: string;
  /** Puts the secrets back into a changed `text`. Undefined if it has a mask that stands for none of them. */
  restore(changed: string): string | undefined;
}

/** For text that a model is to change. Each secret has a mask of its own, so it follows its line wherever that moves. */
export function reversiblyMasked(original: string, spans: Span[]): MaskedText {
  const masks = new Map<string, string>();
  const taken = new Set(original.match(MASKS));
  let count = 0;
  const text = masked(original, spans, (secret) => {
    while (!masks.has(secret)) if (!taken.has(`${MASK}_${++count}_`)) masks.set(secret, `${MASK}_${count}_`);
    return masks.get(secret)!;
  });
  const secrets = new Map([...masks].map(([secret, mask]) => [mask, secret]));
  return {
    text,
    restore(changed) {
      const restored = changed.replace(MASKS, (mask) => secrets.get(mask) ?? mask);
      return spans.length > 0 && addsMask(original, restored) ? undefined : restored;
    },
  };
}
