/** Variables that say how to reach the hub and the releases. */
export const NETWORK_VARIABLES = [
  'HF_ENDPOINT',
  'HF_TOKEN',
  'HOMESWARM_LLAMA_MIRROR',
  'HTTPS_PROXY',
  'HTTP_PROXY',
  'ALL_PROXY',
  'NO_PROXY',
] as const;

/** The daemon outlives the shell that started it, so a later shell sends these along with its commands. */
export const SHELL_VARIABLES = [...NETWORK_VARIABLES, 'HOMESWARM_LLAMA_SERVER', 'PATH'] as const;

export type ShellEnvironment = Partial<Record<(typeof SHELL_VARIABLES)[number], string>>;

/** What a front passes as `environment`, given its `process.env`. Proxy variables are as often in lower case. */
export function shellEnvironment(variables: Record<string, string | undefined>): ShellEnvironment {
  const valueOf = (name: string): string | undefined =>
    ((name.endsWith('_PROXY') && variables[name.toLowerCase()]) || variables[name])?.trim();
  return Object.fromEntries(SHELL_VARIABLES.flatMap((name) => (valueOf(name) ? [[name, valueOf(name)]] : [])));
}
