import { quoteCommand } from '../../../contract/command-line.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { holdsPath, type Grant } from '../../../contract/grant.ts';
import { quoteArgument } from '../../../contract/text.ts';

const NAMED_LINES = 5;

export type Need = Pick<Grant, 'kind' | 'value' | 'client'>;

/** A refusal that the user can lift. It says how, and raises a request in the window for each thing needed. */
export class NeedsGrant extends HomeswarmError {
  /** The user has been shown it, and it is in the audit list. */
  reported = false;
  readonly needs: Need[];

  constructor(
    readonly reason: string,
    ...needs: Need[]
  ) {
    const lines = [...new Set(needs.map(lineFor))];
    const more = lines.length > NAMED_LINES ? [`and ${lines.length - NAMED_LINES} more`] : [];
    super('refused', `${reason} The user can allow it with: ${[...lines.slice(0, NAMED_LINES), ...more].join('\n')}`, {
      plain: { text: reason, mend: 'allow' },
    });
    this.needs = needs;
  }

  /** One refusal for several, so that the user is asked for all at once. */
  static together(refusals: NeedsGrant[]): NeedsGrant {
    const [first, ...others] = refusals;
    const more = others.length > 0 ? ` The same holds for ${others.length} more.` : '';
    return new NeedsGrant(first!.reason + more, ...refusals.flatMap(({ needs }) => needs));
  }
}

const lineFor = ({ kind, value, client }: Need): string =>
  holdsPath(kind)
    ? `homeswarm allow ${kind} ${quoteArgument(value)}${client ? ` --client ${quoteArgument(client)}` : ''}`
    : `homeswarm allow ${kind} ${quoteCommand(value)}`;
