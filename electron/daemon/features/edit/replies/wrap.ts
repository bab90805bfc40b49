/** Breaks a line between words. Each part keeps the line's indent. */
export function wrapped(line: string, width: number): string[] {
  const [indent] = /^\s*/.exec(line)!;
  const lines: string[] = [];
  for (const word of line.match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const last = lines.at(-1);
    // At the start of a line, these would begin a list or a heading.
    const mustFollow = /^([-*+>=]+|#+|\d+[.)])$/.test(word);
    if (last !== undefined && (last.length + 1 + word.length <= width || mustFollow))
      lines[lines.length - 1] += ` ${word}`;
    else lines.push(indent + word);
  }
  return lines.length > 0 ? lines : [''];
}
