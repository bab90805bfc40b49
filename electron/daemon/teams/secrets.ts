import { isAbsolute } from 'node:path';
import { literalPattern } from '../../contract/text.ts';
import { mapStrings, variableOf, type Environment } from './format/values.ts';

export const isSecretName = (name: string): boolean =>
  /(^|_)(API_?KEY|KEY|PAT|DSN|AUTH)($|_)|TOKEN|SECRET|PASSW|CREDENTIAL/i.test(name);

/** Puts `${NAME}` in place of each secret, in everything that is written to a session's folder. */
export class Secrets {
  readonly #names = new Map<string, string>();
  readonly #pattern?: RegExp;

  /** What the file takes from a variable counts as secret whatever its name, unless it is short or a path. */
  constructor(environment: Environment, usedByFile: string[]) {
    for (const name of [...Object.keys(environment).filter(isSecretName), ...usedByFile]) {
      const value = variableOf(environment, name) ?? '';
      const isSurelySecret = isSecretName(name) && usedByFile.includes(name);
      if (isSurelySecret ? value.length >= 4 : value.length >= 8 && !isAbsolute(value)) this.#names.set(value, name);
    }
    const longestFirst = [...this.#names.keys()].sort((a, b) => b.length - a.length);
    if (longestFirst.length > 0) this.#pattern = new RegExp(longestFirst.map(literalPattern).join('|'), 'g');
  }

  hide<Value>(value: Value): Value {
    const pattern = this.#pattern;
    if (!pattern) return value;
    return mapStrings(value, (text) => text.replace(pattern, (secret) => `\${${this.#names.get(secret)}}`));
  }
}
