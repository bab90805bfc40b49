const SECRET_NAME = '[\\w-]*(?:key|token|secret|password|passwd|credentials?|authorization)';
const VALUE = `(?:Bearer\\s+|Basic\\s+)?(?:"[^"]*"|'[^']*'|[^\\s"'&]+)`;
const NAMED = new RegExp(`((?:^|[\\s"'?&=])(?:${SECRET_NAME}(?:=|:\\s*)|--?${SECRET_NAME}\\s+))${VALUE}`, 'gi');
const SECRET_OPTION = new RegExp(`^--?${SECRET_NAME}$`, 'i');
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;

export const HIDDEN = '[hidden]';

/** A command line or an address as a listing may show it. */
export const withoutKeys = (text: string): string =>
  text.replace(NAMED, `$1${HIDDEN}`).replace(URL_PASSWORD, `$1${HIDDEN}@`);

export const argumentsWithoutKeys = (args: string[]): string[] =>
  args.map((word, index) => (SECRET_OPTION.test(args[index - 1] ?? '') ? HIDDEN : withoutKeys(word)));
