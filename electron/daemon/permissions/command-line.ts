import { parseArgsStringToArgv } from 'string-argv';
import { HomeswarmError } from '../../contract/errors.ts';

/** A program and its arguments. No shell ever sees them, so what only a shell understands is refused. */
export function wordsOf(command: string): string[] {
  const words = parseArgsStringToArgv(command);
  const unquoted = command.replace(/"[^"]*"|'[^']*'/g, '');
  if (words.length > 0 && !/[;&|<>`\n]|\$\(/.test(unquoted) && !/^\w+=/.test(words[0]!)) return words;
  const remedy = 'Give one program with its arguments, such as: npm test. Put anything more in a script.';
  throw new HomeswarmError('invalid', `"${command}" needs a shell, and commands run without one. ${remedy}`);
}

/** The line that `wordsOf` takes apart into these words. */
export function lineOf(words: string[]): string {
  const quoted = words.map((word) => {
    if (/^[^\s"';&|<>`$]+$/.test(word)) return word;
    return word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
  });
  return quoted.join(' ');
}

/** Options of everyday programs (find, git, npm, rg, tar, go, rsync, node) whose value is another program. */
const STARTS_A_PROGRAM =
  /^(-(exec|execdir|ok|okdir|toolexec|vettool)|--(exec|exec-path|toolexec|upload-pack|receive-pack|extcmd|open-files-in-pager|config-env|script-shell|node-options|pre|hostname-bin|to-command|checkpoint-action|(use-)?compress-program|rsh|rsync-path|eval|require|import|loader))(=|$)/;
const SHORT_FORMS: Record<string, RegExp> = {
  git: /^(-c$|-O|-x|alias\.|(bisect|foreach|difftool|mergetool|filter-branch)$)/,
  tar: /^-\w*[IF]/,
  rsync: /^-\w*e/,
  fd: /^-\w*[xX]/,
  npm: /^(exec|x|explore)$/,
};

/** A grant covers the arguments that follow its own, unless one of them would start a further program. */
export function coversCommand(granted: string[], wanted: string[]): boolean {
  if (!granted.every((word, index) => word === wanted[index])) return false;
  const program = wanted[0]!.replace(/^.*[/\\]|\.(exe|cmd)$/gi, '').toLowerCase();
  const shortForms = Object.hasOwn(SHORT_FORMS, program) ? SHORT_FORMS[program] : undefined;
  return !wanted.slice(granted.length).some((word) => STARTS_A_PROGRAM.test(word) || shortForms?.test(word));
}
