import { ROLES } from '../../../contract/colony.ts';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { Backends } from '../../hosts/backends.ts';
import type { Backend } from '../../hosts/host.ts';
import type { HostsDeps } from './deps.ts';

/** The choice is stored first, which ends the calls on a backend before its model is unloaded under them. */
export async function switchBackend(
  { backends, settings }: HostsDeps,
  name: string,
  to: 'on' | 'off' | 'auto',
): Promise<void> {
  const backend = backends.all().find((known) => known.name === name);
  if (!backend)
    throw new HomeswarmError('not_found', `unknown backend "${name}". \`homeswarm hosts list\` shows them.`, {
      plain: { text: `${name} cannot be used yet, or is gone.`, mend: 'open_hosts' },
    });
  const { host, model } = backend;
  const store = (choice?: 'on' | 'off'): void => {
    const others = Object.entries(settings.current.backendSwitches).filter(([other]) => other !== name);
    settings.set({ backendSwitches: Object.fromEntries(choice ? [...others, [name, choice]] : others) });
  };
  store(to === 'auto' ? undefined : to);
  try {
    if (to === 'off' && host.up) await host.driver.unload?.(model);
    if (to === 'on') await load(backends, backend);
  } catch (error) {
    // A model that cannot load must not stay the preferred one.
    if (settings.current.backendSwitches[name] === 'on') store();
    throw error;
  } finally {
    await host.probe();
  }
}

async function load(backends: Backends, backend: Backend): Promise<void> {
  if (!backends.problemWith(backend)) await backend.host.driver.load?.(backend.model);
}

/** The roles and the default that named it go back to the best model there is. */
export function removeHost({ hosts, backends, settings }: HostsDeps, name: string): boolean {
  const names = ['defaultBackend' as const, ...ROLES.map((role) => `${role}Model` as const)];
  const orphaned = names.filter((setting) => {
    const chosen = settings.current[setting];
    const served = chosen ? backends.matching(chosen) : [];
    return served.length > 0 ? served.every(({ host }) => host.name === name) : chosen?.split('/')[0] === name;
  });
  if (!hosts.remove(name)) return false;
  if (orphaned.length > 0) settings.set(Object.fromEntries(orphaned.map((setting) => [setting, null])));
  return true;
}

export async function setPaused({ backends, hosts, settings, logger }: HostsDeps, paused: boolean): Promise<void> {
  settings.set({ paused });
  const refreshOurs = (): Promise<void> => hosts.refresh((host) => host.place === 'this machine');
  if (!paused) {
    // Nobody waits for a load in order to resume, and its failure is shown with its model.
    const chosen = backends.all().filter((backend) => settings.current.backendSwitches[backend.name] === 'on');
    for (const backend of chosen.filter(({ host }) => host.place === 'this machine'))
      load(backends, backend)
        .catch((error: unknown) => logger.warn({ backend: backend.name, error: messageOf(error) }, 'not loaded'))
        .finally(() => void backend.host.probe());
    return;
  }
  const unload = async ({ name, host, model }: Backend): Promise<void> =>
    host.driver
      .unload?.(model)
      .catch((error: unknown) => logger.warn({ backend: name, error: messageOf(error) }, 'not unloaded'));
  await refreshOurs();
  const loaded = backends
    .all()
    .filter(({ host, model }) => host.place === 'this machine' && host.record.accepted && model.loaded);
  await Promise.all(loaded.map(unload));
  await refreshOurs();
}
