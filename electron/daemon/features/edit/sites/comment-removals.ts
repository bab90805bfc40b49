import { holds, type Range } from '../../../workspace/syntax/range.ts';
import { bodiesOf, commentsIn, type Comment } from './comments.ts';
import { deletion } from './deletions.ts';
import { hitsOf, isDocComment, isInScope, shownOf, type File } from './file.ts';
import type { Site } from './site.ts';

/** All comments, or those that hold a term. Of a longer comment, only the sentence with the term goes. */
export function commentsToRemove(file: File, what: 'comment' | 'docstring', term: string): Site[] {
  const { code } = file;
  const comments = commentsIn(code).filter(
    (each) =>
      isInScope(file, each) && (what === 'docstring' ? isDocComment(file, each) : term || each.kind === 'comment'),
  );
  return comments.flatMap((comment) => {
    const text = code.slice(comment);
    const hits = term
      ? hitsOf(text, term, 'i').map(({ from, to }) => ({ from: from + comment.from, to: to + comment.from }))
      : file.matched?.filter((hit) => holds(code.spanOf(code.lineOf(comment.from), code.lineOf(comment.to - 1)), hit));
    const isWhole = hits && (what === 'docstring' || comment.isProtected);
    const ranges = hits
      ? hits.map((hit) => (isWhole ? comment : sentenceAt(file, comment, hit)))
      : comment.isProtected
        ? []
        : [comment];
    return ranges.map((range) => ({ ...deletion(code, range), shown: shownOf(code, range) }));
  });
}

/** The lines of the sentence that holds a hit, and of those that carry on from it. */
function sentenceAt({ code }: File, comment: Comment, hit: Range): Range {
  const bodies = bodiesOf(code, comment);
  const texts = bodies.map((each) => code.slice(each));
  const carriesOn = (at: number): boolean =>
    Boolean(texts[at] && texts[at - 1]) &&
    !/^(\p{Lu}{3,}\b|[-*@:])/u.test(texts[at]!) &&
    (!/[.!?]$/.test(texts[at - 1]!) || !/^\p{Lu}/u.test(texts[at]!));
  const lineOf = (offset: number): number => Math.max(0, code.lineOf(offset) - code.lineOf(comment.from));
  let [first, last] = [lineOf(hit.from), lineOf(hit.to - 1)];
  while (carriesOn(first) && hit.from > bodies[first]!.from) first--;
  while (carriesOn(last + 1)) last++;
  if (texts.every((text, at) => !text || (at >= first && at <= last))) return comment;
  if (comment.parts.length > 1) return { from: comment.parts[first]!.from, to: comment.parts[last]!.to };
  // The marks that open and close a block must stay.
  const isInner = first > 0 && last < bodies.length - 1;
  const top = code.lineOf(comment.from);
  return isInner ? code.spanOf(top + first, top + last) : { from: bodies[first]!.from, to: bodies[last]!.to };
}
