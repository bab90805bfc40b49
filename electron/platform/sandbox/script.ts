import { dirname } from 'node:path';
import type { LocalServer } from './loopback.ts';
import { startedMarkOf, VARIABLE_PREFIX, type Plan } from './plan.ts';

/** Where the library's relay to its proxy listens inside a sandbox on Linux. */
const PROXY_PORT = 3128;

export interface Setup {
  /** Names of the variables that wait under their prefix. */
  variables: string[];
  /** On Linux, links that hiding the home folder took away, as [link, target]. */
  links: [string, string][];
  /** On Linux, allowed servers of this machine, and what the proxy wants to let them be reached. */
  relayed: Required<LocalServer>[];
  proxyToken?: string;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'"'"'`)}'`;
const line = (...words: string[]): string => words.map(quoted).join(' ');

/** What bash runs inside the sandbox, which is all that the library can start. It ends by becoming the program. */
export function scriptOf(plan: Plan, { variables, links, relayed, proxyToken }: Setup): string {
  const lines = links.map(
    ([link, target]) =>
      `${line('test', '-e', link)} || { ${line('mkdir', '-p', dirname(link))} && ${line('ln', '-s', target, link)}; }`,
  );
  const { socatPath } = plan;
  if (socatPath && plan.hosts.length > 0) {
    for (const { name, port } of relayed) {
      const proxy = `PROXY:127.0.0.1:${name}:${port},proxyport=${PROXY_PORT},proxyauth=srt:${proxyToken}`;
      // In a subshell, so that the program does not inherit it as a child.
      lines.push(`(${line(socatPath, `TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr`, proxy)} &>/dev/null &)`);
    }
    for (const port of [PROXY_PORT, ...relayed.map((server) => server.port)]) {
      const listening = `:${port.toString(16).toUpperCase().padStart(4, '0')} 0+:0000 0A`;
      lines.push(`for _ in {1..200}; do grep -qsE '${listening}' /proc/net/tcp{,6} && break; sleep 0.01; done`);
    }
  }
  return [
    ...lines,
    `${line('cd', plan.folder)} && : > ${quoted(startedMarkOf(plan.runFolder))} || exit`,
    // The library exempts private networks from the proxy, which is the only way to an allowed host there.
    'export NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1',
    ...variables.map((name) => `export ${name}="$${VARIABLE_PREFIX}${name}"; unset ${VARIABLE_PREFIX}${name}`),
    `exec ${line(...plan.words)}`,
  ].join('\n');
}
