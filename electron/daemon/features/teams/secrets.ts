import { isAbsolute } from 'node:path';
import { isSecretName } from '../../workspace/grants/redact.ts';
import { mapStrings, variableOf, type Environment } from './format/values.ts';

/** Puts `${NAME}` in place of each secret, in everything that is written to a session's folder. */
export class Secrets {
  readonly #names = new Map<string, string>();
  readonly #longestFirst: string[];

  /** What the file takes from a variable counts as secret whatever its name, unless it is short or a path. */
  constructor(environment: Environment, usedByFile: string[]) {
    for (const name of [...Object.keys(environment).filter(isSecretName), ...usedByFile]) {
      const value = variableOf(environment, name) ?? '';
      const isSurelySecret = isSecretName(name) && usedByFile.includes(name);
      if (isSurelySecret ? value.length >= 4 : value.length >= 8 && !isAbsolute(value)) this.#names.set(value, name);
    }
    this.#longestFirst = [...this.#names.keys()].sort((a, b) => b.length - a.length);
  }

  hide<Value>(value: Value): Value {
    return this.#names.size > 0 ? mapStrings(value, (text) => this.#hideIn(text)) : value;
  }

  /** Piece by piece, so that no secret is looked for in the name that stands for another. */
  #hideIn(text: string): string {
    const secret = this.#longestFirst.find((each) => text.includes(each));
    if (!secret) return text;
    const pieces = text.split(secret).map((piece) => this.#hideIn(piece));
    return pieces.join(`\${${this.#names.get(secret)}}`);
  }
}
