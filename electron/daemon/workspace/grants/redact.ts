import type { ServerSpec } from '../../../contract/tool-server.ts';

const SECRET_NAME = '[\\w-]*(?:key|token|secret|password|passwd|credentials?|authorization)';
const VALUE = `(?:Bearer\\s+|Basic\\s+)?(?:"[^"]*"|'[^']*'|[^\\s"'&]+)`;
const NAMED = new RegExp(`((?:^|[\\s"'?&=])(?:${SECRET_NAME}(?:=|:\\s*)|--?${SECRET_NAME}\\s+))${VALUE}`, 'gi');
const SECRET_OPTION = new RegExp(`^--?${SECRET_NAME}$`, 'i');
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;
/** A whole argument, or a whole part of a URL, that is too long and too mixed to be a word. */
const BARE_KEY = /(?<=^|[/=])(?=[\w-]*\d)[\w-]{32,}(?=$|[/?&])/g;

export const HIDDEN = '[hidden]';

/** Of a variable. */
export const isSecretName = (name: string): boolean =>
  /(^|_)(API_?KEY|KEY|PAT|DSN|AUTH)($|_)|TOKEN|SECRET|PASSW|CREDENTIAL/i.test(name);

/** A command line or an address as a listing may show it. */
export const withoutKeys = (text: string): string =>
  text.replace(NAMED, `$1${HIDDEN}`).replace(URL_PASSWORD, `$1${HIDDEN}@`);

type Target = Pick<ServerSpec, 'command' | 'args' | 'url'>;

/** Servers are often given a key with no name beside it. */
export function shownTarget({ command, args, url }: Target): Target {
  const shown = (text: string): string => withoutKeys(text).replace(BARE_KEY, HIDDEN);
  return {
    command,
    args: args?.map((word, index) => (SECRET_OPTION.test(args[index - 1] ?? '') ? HIDDEN : shown(word))),
    url: url && shown(url),
  };
}
