import { existsSync } from 'node:fs';
import { dirname, isAbsolute, parse, sep } from 'node:path';
import { expandTilde } from '../../api/home.ts';
import { realPath } from './paths.ts';
import { isDirectory } from './workspace.ts';

const OUTPUT_OPTION = /^(-o|--out(put)?(-?(file|dir(ectory)?))?|-fprint[f0]?|-fls)$/i;

export interface NamedPath {
  path: string;
  access: 'read' | 'write';
}

/** The files that a program's arguments name, also as `--in=FILE`, `-oFILE`, `@FILE` or `file://FILE`. */
export function pathsAmong(words: string[], folder: string): NamedPath[] {
  return words.flatMap((word, index) => {
    const [, option = words[index - 1] ?? '', value = word] = /^(-[^=]*(?==)|-\w)=?(.*)$/s.exec(word) ?? [];
    const isOutput = OUTPUT_OPTION.test(option);
    return [...new Set([word, value, value.replace(/^(\w+=)?(@|file:\/\/)?/, '')])].flatMap(
      (candidate): NamedPath[] => {
        const writes = isOutput && !candidate.startsWith('-');
        const path = candidate && pathOf(candidate, folder, writes);
        return path ? [{ path, access: writes && !isDirectory(path) ? 'write' : 'read' }] : [];
      },
    );
  });
}

function pathOf(word: string, folder: string, mayBeNew: boolean): string | undefined {
  // Merely looking at a Windows share sends the user's credentials to its server.
  if (process.platform === 'win32' && /^[/\\]{2}/.test(word)) return word;
  const given = expandTilde(word);
  // Not normalised first, because the system takes `link/..` for the parent of the link's target.
  const path = realPath(isAbsolute(given) ? given : folder + sep + given);
  if (mayBeNew || existsSync(path)) return path;
  if (!isAbsolute(given) && !/[/\\]/.test(given)) return undefined;
  // A pattern such as /api/users is no path, since no part of it exists.
  let existing = path;
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  return existing === parse(existing).root ? undefined : path;
}
