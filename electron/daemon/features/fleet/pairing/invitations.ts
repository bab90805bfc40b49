import { HomeswarmError } from '../../../../contract/errors.ts';
import { CODE_MINUTES, CODE_TRIES, type Invitation } from '../../../../contract/fleet.ts';
import { newCode } from './code.ts';
import type { Attempt, Verifier } from './pake.ts';

const NEW_CODE = 'Get a new one there, under Hosts or with `homeswarm share`.';

interface Open {
  verifier: Verifier;
  expiresAt: number;
  attempts: Attempt[];
}

/** The one code that can pair a machine now. */
export class Invitations {
  #open?: Open;

  constructor(
    private readonly fingerprint: string,
    private readonly onChange: () => void,
  ) {}

  get expiresAt(): number | undefined {
    const open = this.#current;
    return open && open.attempts.length < CODE_TRIES ? open.expiresAt : undefined;
  }

  async invite(): Promise<Invitation> {
    const { verifierOf } = await import('./pake.ts');
    const madeAt = Date.now();
    const invitation = { code: newCode(), madeAt, expiresAt: madeAt + CODE_MINUTES * 60_000 };
    const verifier = verifierOf(invitation.code, this.fingerprint);
    this.#open = { verifier, expiresAt: invitation.expiresAt, attempts: [] };
    this.onChange();
    return invitation;
  }

  /** The response tells the asker whether their guess was right, so this is what counts as a try. */
  start(request: string): { attempt: number; response: string } {
    const open = this.#current;
    if (!open) throw new HomeswarmError('refused', `That machine's code has expired or was used. ${NEW_CODE}`);
    if (open.attempts.length === CODE_TRIES)
      throw new HomeswarmError('refused', `That machine's code was tried ${CODE_TRIES} times and is void. ${NEW_CODE}`);
    const attempt = open.verifier(request);
    if (!attempt) throw new HomeswarmError('invalid', 'That is not a pairing request. Update both machines.');
    open.attempts.push(attempt);
    this.onChange();
    return { attempt: open.attempts.length - 1, response: attempt.response };
  }

  /** Uses the code up, or throws. */
  finish(attempt: number, proof: string): void {
    if (!this.#current?.attempts[attempt]?.accepts(proof))
      throw new HomeswarmError('refused', `The code is wrong, or has expired. ${NEW_CODE}`);
    this.#open = undefined;
    this.onChange();
  }

  get #current(): Open | undefined {
    return this.#open && Date.now() < this.#open.expiresAt ? this.#open : undefined;
  }
}
