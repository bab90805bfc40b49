/** What stands in for a value: a variable, a template's hole, stars or dots, or a mask. */
const STAND_IN =
  /^\$[A-Za-z_][A-Za-z_]*\d?$|^\$[A-Z_\d]+$|[$#%]\{|\$\(|\{\{|<%|^[<[{(].*[>\]})]$|^%\w+%$|%\(|^%[sv]$|\*{3}|x{4}|\.{3}|…/i;
/** Words that say what a value is for, where the value itself should be. */
const SAYS_WHAT =
  /pass|secret|token|key|credential|example|sample|dummy|fake|test|change|your|redacted|filtered|hidden|required|optional|^(true|false|null|none|undefined|string|default|(en|dis)abled|postgres|mysql)$/i;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const PATH = /^(~|\.{1,2}|[A-Z]:)?[/\\][\w.-]+[/\\]|^\w+:\/\/|^[\w./-]+\.[a-z]{2,5}$/;
const WORDS = /^[\p{L}\p{M}_.:/-]+$/u;
const LABEL = /^\p{Lu}\p{Ll}+:?$|^[^!-~]+$/u;
const NAME = /^[A-Z_]+$|^[_:]/;

/** It changes between small letters, capitals and digits more often than a name does. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~:|-]+$/.test(value) || !/[a-z]/i.test(value)) return false;
  if (/^[\da-f-]+$/i.test(value)) return /\d/.test(value);
  const pieces = value.match(PIECE) ?? [];
  return pieces.join('').length < 3 * pieces.length || pieces.filter((piece) => /\d/.test(piece)).length > 2;
}

/** Drawn from punctuation too, as Django's keys are, and so it may well hold what looks like a template's hole. */
export const looksGenerated = (value: string): boolean =>
  /^[\w!@#$%^&*()=+-]{32,}$/.test(value) && value.split(/\d+/).length > 3 && value.split(/[!@#^&*]/).length > 2;

export const saysWhat = (value: string): boolean => SAYS_WHAT.test(value);

export const isStandIn = (value: string): boolean => STAND_IN.test(value) && !looksRandom(value);

/** Whether someone may have chosen this as a password. Plain words count from `shortestWords` characters on. */
export function couldBePassword(value: string, shortestWords: number): boolean {
  if (looksRandom(value)) return !PATH.test(value) || value.includes('+');
  if (value.length < 6 || /\s/.test(value) || isStandIn(value) || PATH.test(value) || LABEL.test(value)) return false;
  if (!WORDS.test(value)) return /[a-z\d]/i.test(value);
  return value.length >= shortestWords && !SAYS_WHAT.test(value) && !NAME.test(value);
}
