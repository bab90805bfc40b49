import { titleOf, type Definition } from './definition.ts';

const LONGEST_HEADER = 300;
const MOST_HEADER_LINES = 16;
const DEEPEST = 12;

const MODIFIERS =
  '(?:(?:export|default|declare|public|private|protected|internal|static|final|abstract|sealed|open|override|async|suspend|unsafe|const|inline|data|case|enum|partial|local|typedef|pub(?:\\(\\w+\\))?) )*';
const NAME = '[\\p{L}_$][\\p{L}\\p{N}_$]*';
const DOTTED = `${NAME}(?:(?:\\.|::?~?)${NAME})*`;
/** As in Ruby's `def <<`. */
const OPERATOR = '(?<=def )(?:[-+*/%<>=!&|^~]+|\\[\\]=?)';
const KEYWORDS =
  'class|def|defp|defmodule|function\\*?|func|fn|fun|sub|struct|@?interface|trait|enum|impl|module|mod|namespace|object|protocol|extension|record|type|message|service|macro_rules!';
/** What follows the name tells a definition from a sentence that starts with "class" or "function". */
const BY_KEYWORD = new RegExp(
  `^${MODIFIERS}(?:${KEYWORDS})(?:<[^>]*>)? (?:\\([^()]*\\) )?(${DOTTED}|${OPERATOR})(?= ?(?:$|[(<{:=[;?!#])| (?:extends|implements|struct|interface|func|for|do)\\b)`,
  'u',
);
/** A function of C's family, which has no keyword. Only a body tells it from a call. */
const SIGNATURE = new RegExp(`^(?:[\\w$<>[\\],.*&:?@]+ +)*[*&#]*(${DOTTED}) ?(?:<[^()]*>)?\\(`, 'u');
const STATEMENT =
  /^async ?\(|^(if|else|elif|for|foreach|while|do|switch|match|when|case|catch|try|return|throw|new|await|yield|with|using|lock|synchronized|func|function|go|defer|assert)\b/;
const VALUE = new RegExp(
  `^${MODIFIERS}(?:(?:const|let|var|val) )?(${NAME})(?=(?:: [^=]+)? ?=(?!=))|^# ?define (\\w+)`,
  'u',
);
const CONSTANT = /^(?:[\w<>[\]]+ )*([A-Z][A-Z\d_]+)(?= +=(?!=))/;
const ARROW = /=> \{$|= (async )?function\b/;
const CLOSER = /^(\}|end\b|[\])]+[;,]?$)/;
/** The rest of a header, or a line that stands at the margin wherever it belongs. */
const GOES_ON = /^([)\]>{#]|\/\/|where\b|(public|private|protected)(:|\s*$)|(rescue|ensure)\b)/;

/**
 * Definitions by the look of their first line, each as far as its indentation reaches. This is many times quicker than a
 * parser, so the index is made with it, and it serves the languages for which we have none.
 */
export function definitionsByLayout(lines: string[]): Definition[] {
  const definitions: Definition[] = [];
  const open: { definition: Definition; indent: number }[] = [];
  let previous = 0;
  lines.forEach((line, index) => {
    const text = line.trimStart();
    if (text === '') return;
    const indent = line.length - text.length;
    const closes = CLOSER.test(text) && !text.endsWith('{');
    for (let top = open.at(-1); top && indent <= top.indent; top = open.at(-1)) {
      if (!closes && (GOES_ON.test(text) || text.startsWith('}'))) {
        if (/^[#/]/.test(text)) return;
        break;
      }
      top.definition.last = closes && indent === top.indent ? index : previous;
      open.pop();
    }
    previous = index;
    const found = text.length <= LONGEST_HEADER && open.length < DEEPEST && headerOf(text, indent, lines, index);
    if (!found) return;
    const definition = { first: index, last: index, name: found[1] ?? found[2]!, title: titleOf(found[0]) };
    definitions.push(definition);
    open.push({ definition, indent });
  });
  for (const { definition } of open) definition.last = previous;
  return definitions;
}

function headerOf(text: string, indent: number, lines: string[], index: number): RegExpExecArray | null {
  const found = BY_KEYWORD.exec(text) ?? (text.includes('=') || text[0] === '#' ? valueOf(text, indent) : null);
  if (found || !text.includes('(') || text.endsWith(';') || text[0] === '*') return found;
  const signature = STATEMENT.test(text) ? null : SIGNATURE.exec(text);
  if (!signature || !hasBody(lines, index)) return null;
  signature[0] = text.slice(0, signature[0].lastIndexOf(signature[1]!) + signature[1]!.length);
  return signature;
}

const valueOf = (text: string, indent: number): RegExpExecArray | null =>
  (indent === 0 || ARROW.test(text) ? VALUE : CONSTANT).exec(text);

/** Whether a brace opens once the parameters have closed. */
function hasBody(lines: string[], first: number): boolean {
  let depth = 0;
  for (let index = first; index < first + MOST_HEADER_LINES && index < lines.length; index++) {
    const line = lines[index]!;
    for (let at = line.indexOf('('); at !== -1; at = line.indexOf('(', at + 1)) depth++;
    for (let at = line.indexOf(')'); at !== -1; at = line.indexOf(')', at + 1)) depth--;
    if (depth <= 0) return line.trimEnd().endsWith('{') || /^\s*(\{\s*$|throws )/.test(lines[index + 1] ?? '');
  }
  return false;
}
