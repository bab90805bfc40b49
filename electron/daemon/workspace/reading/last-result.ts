/**
 * Gives its last result again for the same arguments, while memory allows. A file's strings, definitions and variables
 * are each read from its tree, one after another.
 */
export function keepingLast<Texts extends string[], Result>(
  work: (...texts: Texts) => Result,
): (...texts: Texts) => Result {
  let kept: WeakRef<{ texts: Texts; result: Result }> | undefined;
  return (...texts) => {
    let last = kept?.deref();
    if (!last?.texts.every((text, at) => text === texts[at]))
      kept = new WeakRef((last = { texts, result: work(...texts) }));
    return last.result;
  };
}
