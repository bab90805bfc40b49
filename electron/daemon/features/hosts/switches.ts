import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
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
    if (to === 'on' && !backends.problemWith(backend)) await host.driver.load?.(model);
  } catch (error) {
    // A model that cannot load must not stay the preferred one.
    if (settings.current.backendSwitches[name] === 'on') store();
    throw error;
  } finally {
    await host.probe();
  }
}

export async function setPaused({ backends, hosts, settings, logger }: HostsDeps, paused: boolean): Promise<void> {
  settings.set({ paused });
  if (!paused) return;
  const refreshOurs = (): Promise<void> => hosts.refresh((host) => host.place === 'this machine');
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
