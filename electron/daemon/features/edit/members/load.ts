import { setImmediate as breathe } from 'node:timers/promises';
import { literalPattern } from '../../../../contract/text.ts';
import type { Draft } from '../draft.ts';
import type { Member, Type } from './members-job.ts';
import { Types } from './types.ts';
import { isWord } from './value.ts';

/** How often the files of a type may lead to those of another. */
const MOST_ROUNDS = 5;
const KEYWORDS = 'class|struct|interface|trait|enum|type|module|record|impl|for|def|func|fn|function|const|let|var';

/** A line that may declare one of these names, or a method of it. */
function declarationOf(names: string[]): RegExp {
  const any = `(?:${names.map(literalPattern).join('|')})\\b`;
  return new RegExp(
    `(?:\\b(?:${KEYWORDS})(?:<.{1,200}>)? |^func \\((?:\\w+ )?\\*?)${any}|^\\t?${any}.{0,200}(?:=|\\{$)`,
    'm',
  );
}

/**
 * What `decide` makes of the types that it needs. It starts with those of the files that hold a name, and runs again with
 * the files that declare what it has looked for.
 */
export async function withTypes<Result>(
  drafts: Draft[],
  first: Draft[],
  read: (drafts: Draft[]) => Promise<[Type[], Member[]][]>,
  decide: (types: Types) => Result,
): Promise<Result> {
  const types = new Types();
  const unread = new Set(drafts);
  const searched = new Set<string>();
  for (let [round, next] = [1, first]; ; round++) {
    for (const draft of next) unread.delete(draft);
    for (const found of await read(next)) types.add(found);
    const result = decide(types);
    const names = [...types.sought].filter((name) => isWord(name) && !searched.has(name) && searched.add(name));
    const pattern = names.length > 0 && round < MOST_ROUNDS ? declarationOf(names) : undefined;
    next = [];
    for (const draft of pattern ? unread : []) {
      await breathe();
      if (pattern!.test(draft.text)) next.push(draft);
    }
    if (next.length === 0) return result;
  }
}
