import { systemCodeOf } from '../../contract/errors.ts';
import { clip } from '../../contract/text.ts';

const MACOS_PERMISSION =
  'macOS may be keeping Homeswarm off the network. Allow it under System Settings > Privacy & Security > Local Network.';
const LISTENS_AT_HOME = 'Ollama, llama-server and LM Studio listen only on their own machine unless told otherwise.';
const LOOPBACK_ONLY = {
  terminal: `${LISTENS_AT_HOME} Run \`homeswarm share\` there, or start Ollama with \`OLLAMA_HOST=0.0.0.0\` or llama-server with \`--host 0.0.0.0\`.`,
  window: `${LISTENS_AT_HOME} Turn sharing on in a Homeswarm there, or open Ollama or LM Studio to the network in its settings.`,
};
const SEARCH_IS_OFF = {
  terminal: 'HOMESWARM_DISCOVERY is off, so nothing was searched. Unset it and restart Homeswarm.',
  window: 'Homeswarm was started with searching switched off. Add a host by its address, or enter a pairing code.',
};
const FIREWALL =
  'A firewall on the other machine may be in the way. Windows lets nothing in on a network marked Public, so mark ' +
  'it Private and allow the program.';
const SEPARATE_NETWORKS =
  'Guest Wi-Fi, VPNs and WSL2 keep machines from finding each other. Put both on one network, or give the address.';

type Reader = 'terminal' | 'window';

export interface EmptySearch {
  discoveryIsOn: boolean;
  onNetwork: boolean;
  /** The machines that a scan met. Absent without a scan. */
  present?: string[];
}

/** Why a search found nothing, the likeliest cause first. */
export function whyNothingFound(
  { discoveryIsOn, onNetwork, present }: EmptySearch,
  platform: string,
  reader: Reader = 'terminal',
): string[] {
  if (!discoveryIsOn) return [SEARCH_IS_OFF[reader]];
  if (!onNetwork) return ['This machine is on no private IPv4 network. Connect it, or add a host by its address.'];
  // Without the permission the router still answers, and nothing else does.
  const permission = platform === 'darwin' && (present?.length ?? 0) <= 1 ? [MACOS_PERMISSION] : [];
  if (!present) {
    const silent =
      'A Homeswarm shows up once it shares (under Hosts, or with `homeswarm share`). Ollama, llama-server and LM Studio never ' +
      'announce themselves, so only a scan finds them.';
    return [silent, ...permission, SEPARATE_NETWORKS];
  }
  const met = `No model server answered on ${clip(present.join(', '), 120)}. ${LOOPBACK_ONLY[reader]}`;
  return present.length > 1
    ? [met, FIREWALL]
    : [...permission, FIREWALL, present.length > 0 ? met : LOOPBACK_ONLY[reader], SEPARATE_NETWORKS];
}

/** The likely cause of a failed connection to another machine, where the system's error code gives one away. */
export function whyUnreachable(
  code: string | undefined,
  url: string,
  platform: string = process.platform,
  reader: Reader = 'terminal',
): string | undefined {
  switch (code) {
    case 'ECONNREFUSED':
      return url.startsWith('https:')
        ? 'That machine is there, but nothing listens on the port.'
        : LOOPBACK_ONLY[reader];
    case 'EHOSTUNREACH':
      return `That machine may be off or asleep. ${platform === 'darwin' ? MACOS_PERMISSION : FIREWALL}`;
    case 'ETIMEDOUT':
      return `That machine may be off or asleep. ${FIREWALL}`;
    case 'ENETUNREACH':
      return 'This machine is not on that network.';
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `No machine of that name was found. ${SEPARATE_NETWORKS}`;
    default:
      return undefined;
  }
}

const BREAKS: [RegExp, string][] = [
  [/ECONNREFUSED/, 'refused the connection'],
  [/ENOTFOUND|EAI_AGAIN/, 'was not found'],
  [/UNREACH/, 'cannot be reached'],
  [/TIME_?D?OUT|ABORT_ERR/, 'did not answer in time'],
  [/ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET|PREMATURE_CLOSE/, 'closed the connection'],
  [/CERT|SIGNATURE/, 'has a certificate that is not trusted'],
  [/EPROTO|ERR_SSL/, 'does not take encrypted connections on that port'],
  [/HPE_/, 'does not answer as a web server does'],
];

/** What happened to a connection, to follow its address in a sentence. Undefined where no code of the system says. */
export function whatBroke(error: unknown): string | undefined {
  const code = String(systemCodeOf(error));
  const known = BREAKS.find(([codes]) => codes.test(code))?.[1];
  return known ?? (error instanceof Error && error.cause ? whatBroke(error.cause) : undefined);
}
