import { diffArrays } from 'diff';
import { Refusal } from './replacements.ts';

const ASKS_ABOUT_SPACING = /format|spac(e|es|ing)\b|indent|align|\btabs?\b|prettif|lint|style/i;

/** The file that a model wrote out again: the one code block of its reply, with the original's blank lines around it. */
export function rewrittenFile(reply: string, original: string, instruction: string): string {
  const blocks = [...reply.matchAll(/^```.*\n([^]*?)^```/gm)];
  if (blocks.length !== 1) throw new Refusal('the reply was not one code block');
  const [before] = /^\n*/.exec(original)!;
  const [after] = /\n*$/.exec(original)!;
  const written = before + blocks[0]![1]!.replace(/^\n+|(?<!\n)\n+$/g, '') + after;
  return ASKS_ABOUT_SPACING.test(instruction) ? written : withOwnSpacing(original, written);
}

/** Small models let spaces creep in as they copy. A line that differs in nothing else stays as it was. */
function withOwnSpacing(original: string, written: string): string {
  const plain = (line: string): string => line.trimEnd().replace(/(?<=\S)[ \t]+/g, ' ');
  const [old, edited] = [original.split('\n'), written.split('\n')];
  const lines: string[] = [];
  let oldAt = 0;
  for (const { count, added, removed } of diffArrays(old.map(plain), edited.map(plain))) {
    if (added) lines.push(...edited.slice(lines.length, lines.length + count));
    else if (!removed) lines.push(...old.slice(oldAt, oldAt + count));
    if (!added) oldAt += count;
  }
  return lines.join('\n');
}
