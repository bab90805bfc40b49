import { HomeswarmError } from '../../../contract/errors.ts';
import { literalPattern } from '../../../contract/text.ts';
import { HIDDEN, type ServerSpec } from '../../../contract/tool-server.ts';
import { shownTarget } from '../../workspace/grants/redact.ts';

type Values = Record<string, string>;

/** A server as the window's form has it, with the keys that the form never saw and the settings that it lacks. */
export function edited(before: ServerSpec, given: ServerSpec): ServerSpec {
  const { onlyTools, exceptTools, timeoutSeconds, startSeconds, searchPath, transport } = before;
  const keys = hiddenKeysOf(before);
  const wanted = targetWords(given).join(' ').split(HIDDEN).length - 1;
  if (wanted > 0 && wanted !== keys.length) {
    const remedy = 'Leave each where it was, or type the keys again in their place.';
    throw new HomeswarmError('invalid', `Homeswarm cannot tell which key each ${HIDDEN} stands for. ${remedy}`);
  }
  const withKeys = (word: string): string => word.replaceAll(HIDDEN, () => keys.shift()!);
  return {
    ...{
      onlyTools,
      exceptTools,
      timeoutSeconds,
      startSeconds,
      searchPath,
      transport: given.url ? transport : undefined,
    },
    ...given,
    args: given.args?.map(withKeys),
    url: given.url && withKeys(given.url),
    env: withStored(given.env, before.env),
    headers: withStored(given.headers, before.headers),
  };
}

const targetWords = ({ args = [], url = '' }: Pick<ServerSpec, 'args' | 'url'>): string[] => [...args, url];

/** In the order in which its target shows them. */
function hiddenKeysOf(spec: ServerSpec): string[] {
  const words = targetWords(spec);
  return targetWords(shownTarget(spec)).flatMap((shown, index) => {
    if (!shown.includes(HIDDEN)) return [];
    const around = shown.split(HIDDEN).map(literalPattern);
    return new RegExp(`^${around.join('(.*?)')}$`, 's').exec(words[index]!)!.slice(1);
  });
}

function withStored(given: Values | undefined, stored: Values = {}): Values | undefined {
  const valueOf = (name: string, value: string): string => {
    if (!value.includes(HIDDEN)) return value;
    if (value === HIDDEN && Object.hasOwn(stored, name)) return stored[name]!;
    throw new HomeswarmError('invalid', `Type the whole value of ${name}, in place of ${HIDDEN}.`);
  };
  return given && Object.fromEntries(Object.entries(given).map(([name, value]) => [name, valueOf(name, value)]));
}
