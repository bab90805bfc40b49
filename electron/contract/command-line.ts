import { parseArgsStringToArgv } from 'string-argv';
import { HomeswarmError } from './errors.ts';
import { quoteArgument } from './text.ts';

/** A program and its arguments. No shell ever sees them, so what only a shell understands is refused. */
export function wordsOf(command: string): string[] {
  const words = parseArgsStringToArgv(command);
  const unquoted = command.replace(/"[^"]*"|'[^']*'/g, '');
  if (words.length === 0 || /[;&|<>`\n]|\$\(/.test(unquoted) || /^\w+=/.test(words[0]!)) {
    const remedy = 'Give one program with its arguments, such as: npm test. Put anything more in a script.';
    throw new HomeswarmError('invalid', `"${command}" needs a shell, and commands run without one. ${remedy}`);
  }
  // The parser would drop it, and take the rest of the line for one word.
  if (/["']/.test(unquoted)) {
    const remedy = `Close it, or put the word that holds it in the other kind of quotes, as in "O'Brien".`;
    throw new HomeswarmError('invalid', `A quote is not closed in: ${command}\n${remedy}`);
  }
  return words;
}

/** The line that `wordsOf` takes apart into these words. */
export function lineOf(words: string[]): string {
  const quoted = words.map((word) => {
    if (/^[^\s"';&|<>`$]+$/.test(word)) return word;
    return word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
  });
  return quoted.join(' ');
}

/** A command as the end of a line that a message suggests. Windows' shells lose quotes within quotes, so it has none. */
export function quoteCommand(command: string): string {
  const words = command.includes('"') ? parseArgsStringToArgv(command) : [];
  return (words.length > 1 ? words : [command]).map(quoteArgument).join(' ');
}
