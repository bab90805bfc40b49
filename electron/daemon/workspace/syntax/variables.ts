import { grammarFor, isScript, syntaxExtensionOf } from '../reading/grammars.ts';
import type { Range } from './range.ts';
import { variablesInTree } from './tree-variables.ts';
import type { Variable } from './variable.ts';

/** Each place where a variable is named, in order. Undefined where the language, or a syntax error, does not let us tell. */
export async function variablesOf(path: string, text: string): Promise<Variable[] | undefined> {
  const extension = syntaxExtensionOf(path);
  const grammar = grammarFor(extension);
  const found = grammar
    ? variablesInTree(grammar.language, (await grammar.load()).parser, text)
    : isScript(extension) && (await import('./script-variables.ts')).variablesInScript(text, extension);
  return found ? found.sort((a: Range, b: Range) => a.from - b.from) : undefined;
}
