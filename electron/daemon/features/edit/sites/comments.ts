import type { Code } from '../../../workspace/syntax/code.ts';
import type { Literal } from '../../../workspace/syntax/literal.ts';
import type { Range } from '../../../workspace/syntax/range.ts';

/** Comments that tools read. */
const DIRECTIVE =
  /^(#!|\/\/go:|\/\/\/ ?<reference|\/\*!)|^\W*(-\*-|\+build |@(ts-|flow|jsx|vite-|formatter:)|[#@]__PURE__|webpack[A-Z]\w+:|(eslint|prettier|biome|istanbul|[cv]8|tslint|stylelint|clang-format)[- :]|globals? |noqa|type: ignore|nolint|NOLINT|(type|pylint|pragma|mypy|pyright|ruff|fmt|isort|rubocop|typed|coding|vim|shellcheck|frozen_string_literal)[: ] ?\S+( \S+)?$|:(nodoc|markup|stopdoc|startdoc|enddoc):|sourceMappingURL)/;
const LEGAL = /copyright|SPDX-|licen[sc]e|©/i;

/** A block comment or docstring, or line comments that follow one another. */
export interface Comment extends Range {
  kind: Literal['kind'];
  parts: Literal[];
  /** A directive or a licence header, which only an instruction that points at it may touch. */
  isProtected: boolean;
}

export function commentsIn(code: Code): Comment[] {
  const comments: Comment[] = [];
  const isLineComment = ({ kind, from }: Range & { kind: string }): boolean =>
    kind === 'comment' &&
    !/^(\/\*|<!--)/.test(code.text.slice(from, from + 4)) &&
    code.lines[code.lineOf(from)]!.from + code.indentOf(code.lineOf(from)).length === from;
  for (const literal of code.literals.filter(({ kind }) => kind !== 'string')) {
    const last = comments.at(-1);
    const isProtected = DIRECTIVE.test(code.slice(literal));
    const goesOn =
      last &&
      !last.isProtected &&
      !isProtected &&
      isLineComment(last) &&
      isLineComment(literal) &&
      code.lineOf(literal.from) === code.lineOf(last.to - 1) + 1;
    if (goesOn) last.to = last.parts[last.parts.push(literal) - 1]!.to;
    else comments.push({ ...literal, parts: [literal], isProtected });
  }
  const head = code.tokens[0]?.from ?? Infinity;
  // Go compiles the comment before `import "C"`, and compares an example's output with its comment.
  const isGoCode = (comment: Comment): boolean =>
    code.language === 'go' &&
    (/^\/\/ (Unordered o|O)utput:/.test(code.slice(comment)) || code.text.startsWith('\nimport "C"', comment.to));
  return comments.map((each) => ({
    ...each,
    isProtected: each.isProtected || isGoCode(each) || (each.to <= head && LEGAL.test(code.slice(each))),
  }));
}

const OPENER = /^[ \t]*(\/\/[/!]?|\/\*+!?|\*(?!\/)|#+:?|--|;+|<!--)?[ \t]*/;
const CLOSER = /[ \t]*(\*+\/|-->)?[ \t]*$/;

/** The words on each line of a comment, without its marks. */
export function bodiesOf(code: Code, comment: Comment): Range[] {
  const quotes = comment.kind === 'docstring' ? /^\w*("""|'''|"|')/.exec(code.slice(comment))! : undefined;
  let from = comment.from + (quotes?.[0].length ?? 0);
  return code.text
    .slice(from, comment.to - (quotes?.[1]!.length ?? 0))
    .split('\n')
    .map((line) => {
      const [start, end] = quotes
        ? [line.search(/\S|$/), line.trimEnd().length]
        : [OPENER.exec(line)![0].length, line.search(CLOSER)];
      const body = { from: from + start, to: from + Math.max(start, end) };
      from += line.length + 1;
      return body;
    });
}
