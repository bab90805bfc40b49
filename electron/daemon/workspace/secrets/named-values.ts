import type { Span } from './span.ts';
import { tracesIn } from './traces.ts';
import { couldBePassword, isStandIn, looksGenerated, looksRandom, saysWhat } from './values.ts';

/** People choose these, so they may look like anything. */
const CHOSEN = /pass|pwd|secret$/i;
/** A constant or variable such as STRIPE_KEY, unless its name says that anyone may see it. */
const SERVICE_KEY = /(?<=[A-Z\d]_)(?<!(?:PUB|PUBLIC|PUBLISHABLE|SITE|GPG|CACHE|SSH|HOST)_)KEY/y;
const KEY_KINDS =
  'api|app|access|account|secret|private|client|master|auth|shared|signing|encryption|license|subscription';
/** The ends of names. */
const NAME = new RegExp(
  String.raw`pass(?:w(?:or)?d|phrase)?(?![a-z])|pwd|secret(?![a-z])|token(?<!(?:page|next|continuation)[_-]?token)(?![a-z])|auth(?:orization)?(?![a-z])|` +
    String.raw`key(?<=(?:(?:${KEY_KINDS})[ _.-]?|[?&])key)(?:_base|-data)?|bearer(?= )`,
  'iy',
);
const VALUE = String.raw`(?:(?:Bearer|Basic|Token) )?`;
/** Formatters put a long string on a line of its own, and so does YAML's `>-`. */
const WRAPPED = String.raw`(?:\r?\n[ \t]{1,40}(?=["'\x60][^\s"'\x60]{16,200}["'\x60](?!:))|[>|]-?\r?\n[ \t]{1,40})?`;
/** From a name to its value. */
const LINK = String.raw`\\?["']?\]?(?:${[
  // Settings and code, where a type may stand between.
  String.raw`[ \t]{0,40}(?:(?:: ?(?:&|&'static )?\w+ )?(?:=>|:=|=(?!=))|:(?!:))[ \t]{0,40}${WRAPPED}`,
  // XML, and Kubernetes' and .NET's lists of variables.
  String.raw`>|,?\s{1,40}"?value"?[:=] ?`,
  // A command line, a header, a Dockerfile and SQL.
  String.raw`(?<=--[\w-]{1,40}|Bearer|^ENV \w{1,40}) |(?<=(?:WITH|ENCRYPTED|LOGIN) PASSWORD) (?=')`,
  // What stands in for a variable that is not set, and PHP's constants.
  String.raw`(?<=\( ?["'][A-Z_]{1,40}["']), ?|(?<=[A-Z]{3}["']?\]?)\)? (?:\|\||\?\?|or) (?=["'])`,
].join('|')})`;
const QUOTED = String.raw`[bru]?(?<quote>\\?["'\x60])${VALUE}(?<quoted>(?:(?!\k<quote>)(?:[^\\\n]|\\.)){1,8000})\k<quote>`;
const BARE = String.raw`${VALUE}(?<bare>[^\s"'\x60<\\]{1,8000})`;
const ASSIGNED = new RegExp(`${LINK}(?:${QUOTED}|${BARE})`, 'dmy');
/** The next of a URL's parameters or a connection string's, or the punctuation after a value. */
const AFTER_BARE = /[&;,][\w .-]+=.*|[,;.)\]}]+$/;
const EXPRESSION =
  /^[\w$@:.-]*[([{]|^[!&*@:$]{1,2}[A-Za-z_][\w.]*$|^[A-Za-z_]\w*((\.|::|->|\?\.|&\.)[A-Za-z_]\w*[?!]?)+(\(|\[|$)/;
const VARIABLE = /^[A-Za-z_]+(\d{1,3}[A-Za-z_]*)?[?!]?$/;
const CODE_MARKS = /^!|[()[\]{}|:,]/;

export type TextKind = 'settings' | 'prose' | 'code';

/** In settings and logs a value needs no quotes. Elsewhere a bare word is a variable, or prose. */
export function namedValuesIn(text: string, kind: TextKind, places = tracesIn(text)): Span[] {
  const spans: Span[] = [];
  for (const [trace, at] of places) {
    if (at < (spans.at(-1)?.end ?? 0)) continue;
    NAME.lastIndex = SERVICE_KEY.lastIndex = at;
    const name = NAME.exec(text) ?? (trace === 'key' ? SERVICE_KEY.exec(text) : null);
    const span = name && valueOf(name[0], text, at + name[0].length, kind);
    if (span) spans.push(span);
  }
  return spans;
}

function valueOf(name: string, text: string, at: number, kind: TextKind): Span | undefined {
  const isSettings = kind === 'settings';
  ASSIGNED.lastIndex = at;
  const match = ASSIGNED.exec(text);
  if (!match) return undefined;
  const { quoted, bare } = match.groups!;
  // Fields of a report, such as no-pass:7:4:name.
  if (bare?.includes(':') && match[0] === `:${bare}`) return undefined;
  const value = quoted ?? bare!.replace(AFTER_BARE, '');
  if (quoted === undefined && !looksRandom(value)) {
    // A mask in a number's place would leave JSON that does not parse.
    if (EXPRESSION.test(bare!) || EXPRESSION.test(value) || (/^["']/.test(match[0]) && /^[\d.]+$/.test(value)))
      return undefined;
    // As in a shell's PASSWORD=… or a connection string's Password=…
    const isLiteral = kind === 'prose' || (/^[A-Z]/.test(name) && /^=\S/.test(match[0]));
    const isVariable = VARIABLE.test(value) && !(isLiteral && /\d/.test(value) && !saysWhat(value));
    if (!isSettings && (isVariable || CODE_MARKS.test(value))) return undefined;
  }
  const isChosen = CHOSEN.test(name) && !(/^pass$/i.test(name) && !/[_.-]/.test(text[at - name.length - 1] ?? ''));
  const isSecret = isChosen
    ? couldBePassword(value, isSettings ? 6 : 12)
    : couldBePassword(value, Infinity) &&
      (looksRandom(value) || (value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value) && isSettings));
  if (!(isSecret && !isStandIn(bare ?? value)) && !(quoted && looksGenerated(quoted))) return undefined;
  const [start] = match.indices!.groups![quoted === undefined ? 'bare' : 'quoted']!;
  return { start, end: start + value.length };
}

/** Whether a table's column of this name holds secrets, and this cell is one. */
export const isSecretCell = (column: string, cell: string): boolean =>
  namedValuesIn(`${column}="${cell}"`, 'settings').length > 0;
