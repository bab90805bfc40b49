import { isBuiltin } from 'node:module';
import type { Language } from './language.ts';

const words = (text: string): string[] => text.split(/\s+/);

export const PYTHON_BUILTINS = new RegExp(
  `^(${words(`__\\w+__ abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
    complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
    help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
    print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
    Ellipsis NotImplemented (Base)?Exception(Group)? GeneratorExit KeyboardInterrupt Stop(Async)?Iteration SystemExit
    (Bytes|(Pending)?Deprecation|Encoding|Future|Import|Resource|Runtime|Syntax|Unicode|User)?Warning
    (Arithmetic|Assertion|Attribute|BlockingIO|BrokenPipe|Buffer|ChildProcess|Connection(Aborted|Refused|Reset)?|EOF)Error
    (Environment|FileExists|FileNotFound|FloatingPoint|IO|Import|Indentation|Index|Interrupted|(Is|Not)ADirectory|Key)Error
    (Lookup|Memory|ModuleNotFound|Name|NotImplemented|OS|Overflow|Permission|ProcessLookup|Recursion|Reference)Error
    (Runtime|Syntax|System|Tab|Timeout|Type|UnboundLocal|Unicode(Decode|Encode|Translate)?|Value|ZeroDivision)Error`).join(
    '|',
  )})$`,
);

/** The statement that brings in each name. */
export const PYTHON_IMPORTS = new Map([
  ...words(`abc argparse asyncio base64 collections contextlib copy csv dataclasses enum functools hashlib importlib inspect
    io itertools json logging math operator os pathlib random re secrets shlex shutil subprocess sys tempfile textwrap
    threading typing uuid warnings`).map((name) => [name, `import ${name}`] as const),
  ...words(`Any Awaitable Callable ClassVar Dict Final Generator IO Iterable Iterator List Literal Mapping NoReturn Optional
    Sequence Set TextIO Tuple Type Union`).map((name) => [name, `from typing import ${name}`] as const),
  ['Path', 'from pathlib import Path'],
]);

/** The path of each standard package whose name no other shares. */
export const GO_PACKAGES = new Map(
  words(`bufio bytes cmp context encoding/json errors fmt io io/fs io/ioutil log log/slog maps math net/http net/url os os/exec
    path/filepath reflect regexp slices sort strconv strings sync sync/atomic time unicode unicode/utf8`).map(
    (path) => [path.replace(/.*\//, ''), path],
  ),
);

/** Whether one of a file's `imports` brings this name from the language's own library. */
export function isStandardModule(language: Language, name: string, imports: string[]): boolean {
  if (language === 'python')
    return imports.some((each) => each.startsWith(`import ${name}`)) && PYTHON_IMPORTS.has(name);
  const paths = imports.flatMap((each) => each.match(/(?<=["'])[^"'\s]+(?=["'])/g) ?? []);
  const own = paths.filter((path) => path.split(/[/:]/).at(-1) === name);
  // The path of any other Go package starts with a host's name.
  return own.some((path) => (language === 'go' ? !/^[^/]*\./.test(path) : isBuiltin(path)));
}
