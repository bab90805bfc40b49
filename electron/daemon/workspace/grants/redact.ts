import { HIDDEN, type ServerSpec } from '../../../contract/tool-server.ts';

const SECRET_NAME = '[\\w-]*(?:key|token|secret|password|passwd|credentials?|authorization)';
const VALUE = `(?:Bearer\\s+|Basic\\s+)?(?:"[^"]*"|'[^']*'|[^\\s"'&]+)`;
const NAMED = new RegExp(`((?:^|[\\s"'?&=])(?:${SECRET_NAME}(?:=|:\\s*)|--?${SECRET_NAME}\\s+))${VALUE}`, 'gi');
const SECRET_OPTION = new RegExp(`^--?${SECRET_NAME}$`, 'i');
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;
const USER_PASSWORD = /(\s(?:-u|--user)[ =]?["']?[^\s:]{1,100}:)(?!\d+(?:\s|$))[^\s"']+/g;
/** A whole argument, or a whole part of a URL, that is too long and too mixed to be a word. */
const BARE_KEY = /(?<=^|[/=\s"'])(?=[\w-]*\d)[\w-]{32,}(?=$|[/?&\s"'])/g;

/** Of a variable. */
export const isSecretName = (name: string): boolean =>
  /(^|_)(API_?KEY|KEY|PAT|DSN|AUTH)($|_)|TOKEN(?!IZ)|SECRET|PASSW|CREDENTIAL/i.test(name);

/** A command line or an address as a listing may show it. */
export const withoutKeys = (text: string): string =>
  text.replace(NAMED, `$1${HIDDEN}`).replace(URL_PASSWORD, `$1${HIDDEN}@`).replace(USER_PASSWORD, `$1${HIDDEN}`);

/** Programs are often given a key with no name beside it. */
export const withoutBareKeys = (text: string): string => withoutKeys(text).replace(BARE_KEY, HIDDEN);

type Target = Pick<ServerSpec, 'command' | 'args' | 'url'>;

export function shownTarget({ command, args, url }: Target): Target {
  return {
    command,
    args: args?.map((word, index) => (SECRET_OPTION.test(args[index - 1] ?? '') ? HIDDEN : withoutBareKeys(word))),
    url: url && withoutBareKeys(url),
  };
}
