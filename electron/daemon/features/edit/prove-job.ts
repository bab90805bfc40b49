import type { FileChange } from '../../../contract/task.ts';
import { plainText } from '../../workspace/reading/formats.ts';
import { Code } from '../../workspace/syntax/code.ts';
import { isJavaScript, languageOf, mayNeedReact } from '../../workspace/syntax/language.ts';
import { nameFaults, type NameFaults } from '../../workspace/syntax/name-faults.ts';
import type { Splice } from '../../workspace/syntax/range.ts';
import { changeOf } from '../../workspace/writing/change.ts';
import { ordered, spliced } from '../../workspace/writing/splices.ts';
import { isParsed, newSyntaxError } from '../../workspace/writing/syntax.ts';
import { emptyBlocks, importMends, javaImports, movedImports } from './mend.ts';
import { hasTerm } from './sites/file.ts';

interface Request {
  label: string;
  instruction: string;
  /** Both as they are on disk. */
  original: string;
  content: string;
  onlyComments: boolean;
  /** False when the caller has limited the edit to some lines. */
  mayImport: boolean;
}

export interface Proved {
  /** What the edit needs besides, to be made in this order. */
  mends: Splice[][];
  change: FileChange;
  isParsed: boolean;
  /** Whether every name could be looked up. */
  hasNames: boolean;
  unusedImports: string[];
}

/** Checks an edited file as a whole. */
export async function run(request: Request): Promise<Proved | { refusal: string }> {
  const { label, instruction, original, onlyComments } = request;
  const language = languageOf(label);
  const before = plainText(original);
  let { content } = request;
  const mends: Splice[][] = [];
  async function mend(find: (code: Code) => Splice[] | Promise<Splice[]>): Promise<void> {
    mends.push(ordered(await find(await Code.of(label, plainText(content)))));
    content = spliced(content, mends.at(-1)!);
  }

  if (language === 'python') await mend(emptyBlocks);
  if (isJavaScript(language) && request.mayImport && /['"]/.test(instruction))
    await mend((code) => movedImports(code, before, instruction));
  if (language === 'java' && request.mayImport) await mend((code) => javaImports(code, before, instruction));
  let faults = await nameFaults(label, before, plainText(content));
  if (faults && request.mayImport && faults.undefined.length + faults.unusedImports.length > 0) {
    await mend((code) => importMends(code, faults!, instruction));
    faults = await nameFaults(label, before, plainText(content));
  }

  const after = plainText(content);
  const syntaxError = await newSyntaxError(label, before, after);
  if (syntaxError) return { refusal: `the file would no longer parse: ${syntaxError}` };
  if (onlyComments && language === 'unknown')
    return { refusal: 'comments cannot be told from code in this kind of file' };
  if (onlyComments && (await codeOf(label, before)) !== (await codeOf(label, after)))
    return { refusal: 'it would change code, and only comments may change' };
  const refusal = faults && describeFaults(faults, instruction);
  if (refusal) return { refusal };
  return {
    mends,
    change: await changeOf(label, original, content),
    isParsed: await isParsed(label, after),
    hasNames: faults !== undefined && (language === 'python' || isJavaScript(language)),
    unusedImports: faults?.unusedImports.filter((name) => name !== 'React' || !mayNeedReact(language, after)) ?? [],
  };
}

function describeFaults(
  { undefined: names, replaced, reassigned, unusedLocals }: NameFaults,
  instruction: string,
): string | undefined {
  // Where a name from outside the file is replaced as the instruction says, the new one comes from outside too.
  const isSwap = replaced.some((name) => hasTerm(instruction, name));
  const unknown = names.filter((name) => !isSwap || !hasTerm(instruction, name));
  if (unknown.length > 0) return `${unknown.slice(0, 3).join(', ')} would be undefined`;
  if (unusedLocals.length > 0) return `${unusedLocals[0]} would be unused, which Go refuses`;
  return reassigned.length > 0 ? `the constant ${reassigned[0]} would be assigned to` : undefined;
}

/** Every token outside comments and docstrings, each with its indent if it starts a line. */
async function codeOf(label: string, text: string): Promise<string> {
  const code = await Code.of(label, text);
  const isProse = ({ from }: { from: number }): boolean => code.literalAt(from)?.kind === 'docstring';
  return JSON.stringify(
    code.tokens.flatMap((token, index) =>
      isProse(token)
        ? []
        : [
            code.startsLine(index) && code.language === 'python' ? code.indentOf(token.line) : code.startsLine(index),
            token.text,
          ],
    ),
  );
}
