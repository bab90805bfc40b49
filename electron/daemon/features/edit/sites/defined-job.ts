import { Code } from '../../../workspace/syntax/code.ts';
import { declarationsOf, type Declaration } from '../../../workspace/syntax/declarations.ts';

/** Those of the names that a file defines, each with its kind. */
export async function run(request: {
  label: string;
  text: string;
  names: string[];
}): Promise<[string, Declaration['kind']][]> {
  const declarations = await declarationsOf(await Code.of(request.label, request.text));
  // A constructor may have its class's name.
  const named = declarations.filter(({ name, parent }) => request.names.includes(name) && name !== parent?.name);
  return named.map(({ name, kind }) => [name, kind]);
}
