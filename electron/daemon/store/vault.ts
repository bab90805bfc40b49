import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HomeswarmError, unlessThrown } from '../../contract/errors.ts';
import { writeWhole } from '../../platform/files/write-whole.ts';

const CIPHER = 'aes-256-gcm';
const SEALED_COPY = Buffer.from('\0Homeswarm sealed\0');

/** Keeps API keys out of the database in clear, so that a copy of it gives none away. */
export class Vault {
  readonly #key: Buffer;

  constructor(home: string) {
    const path = join(home, 'secret.key');
    if (!existsSync(path)) writeWhole(path, randomBytes(32), { mode: 0o600 });
    this.#key = readFileSync(path);
  }

  seal(secret: string): string {
    return this.#encrypt(Buffer.from(secret)).toString('base64');
  }

  /** Undefined when secret.key is not the one that sealed it. The host then asks for its key again. */
  open(sealed: string): string | undefined {
    return this.#decrypt(Buffer.from(sealed, 'base64'))?.toString();
  }

  /** For the copy of a user's file, which must keep its secrets to be of use. */
  sealCopy(content: Uint8Array): Buffer {
    return Buffer.concat([SEALED_COPY, this.#encrypt(content)]);
  }

  /** An earlier release stored its copies in clear. */
  openCopy(stored: Uint8Array): Buffer {
    const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
    const isSealed = bytes.subarray(0, SEALED_COPY.length).equals(SEALED_COPY);
    const content = isSealed ? this.#decrypt(bytes.subarray(SEALED_COPY.length)) : bytes;
    if (content) return content;
    const remedy = 'Put back the secret.key that belongs to this database, and run `homeswarm stop`.';
    throw new HomeswarmError('failed', "The copies of this task's files were encrypted with another key.", {
      remedy,
      plain: { detail: remedy },
    });
  }

  /** A token that is the same for the same label, and is stored nowhere. */
  token(label: string): string {
    return createHmac('sha256', this.#key).update(label).digest('base64url');
  }

  #encrypt(bytes: Uint8Array): Buffer {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    const sealed = [cipher.update(bytes), cipher.final()];
    return Buffer.concat([nonce, cipher.getAuthTag(), ...sealed]);
  }

  #decrypt(bytes: Buffer): Buffer | undefined {
    return unlessThrown(() => {
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, 12)).setAuthTag(bytes.subarray(12, 28));
      return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]);
    });
  }
}
