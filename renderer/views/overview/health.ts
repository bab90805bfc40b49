import type { OutputOf } from '../../../electron/api/commands.ts';
import type { ClientStatus } from '../../../electron/contract/client.ts';
import type { LibraryModel } from '../../../electron/contract/model.ts';
import type { Plain } from '../../../electron/contract/plain.ts';
import { formatCount } from '../../../electron/contract/text.ts';
import type { Label, Tone } from '../../ui/format.ts';

type Status = Pick<OutputOf<'daemon.status'>, 'paused' | 'defaultBackend' | 'whyNoModel' | 'hosts' | 'tasks'>;
type Model = Pick<LibraryModel, 'name' | 'state' | 'failure'>;

/** One part that delegating needs, and how it stands. */
export type Check = Plain & { name: string; tone: Tone };

const AND = new Intl.ListFormat('en-GB');

const failedModel = ({ defaultBackend }: Status, models: Model[]): Model | undefined =>
  models.find(({ name, state }) => state === 'failed' && [undefined, `local/${name}`].includes(defaultBackend));

/** In a word or two, for the sidebar. */
export function stateOf(status: Status, models: Model[]): Label {
  if (status.paused) return { text: 'Paused', tone: 'plain' };
  if (status.tasks.running > 0) return { text: `${formatCount(status.tasks.running)} running`, tone: 'busy' };
  if (failedModel(status, models)) return { text: 'Model failed', tone: 'bad' };
  return status.defaultBackend ? { text: 'Ready', tone: 'good' } : { text: 'No model', tone: 'plain' };
}

export function checksOf(status: Status, models: Model[], clients: ClientStatus[]): Check[] {
  return [modelCheck(status, models), clientCheck(clients), ...hostChecks(status)];
}

function modelCheck(status: Status, models: Model[]): Check {
  const { defaultBackend, whyNoModel, paused } = status;
  const failed = paused ? undefined : failedModel(status, models);
  const name = 'Model';
  if (failed)
    return { name, tone: 'bad', text: `${failed.name} did not load.`, mend: 'open_models', ...failed.failure };
  // The banner above has the button that resumes.
  if (whyNoModel?.mend === 'resume') return { name, tone: 'plain', text: whyNoModel.text };
  if (whyNoModel) return { name, tone: 'bad', ...whyNoModel };
  return { name, tone: 'good', text: `${defaultBackend} takes the work.` };
}

function clientCheck(clients: ClientStatus[]): Check {
  const namesOf = (...states: ClientStatus['state'][]): string[] =>
    clients.filter(({ registered, state }) => registered && states.includes(state)).map(({ name }) => name);
  const said = (names: string[], one: string, several: string): string[] =>
    names.length === 0 ? [] : [`${AND.format(names)} ${names.length === 1 ? one : several}.`];
  const [connected, waiting, faulty] = [
    namesOf('connected'),
    namesOf('waiting'),
    namesOf('broken', 'blocked', 'unreadable'),
  ];
  const text = [
    ...said(connected, 'is connected', 'are connected'),
    ...said(waiting, 'has not connected yet', 'have not connected yet'),
    ...said(faulty, 'cannot start Homeswarm', 'cannot start Homeswarm'),
  ].join(' ');
  const name = 'Clients';
  if (!text) return { name, tone: 'plain', text: 'None has been connected from here yet.', mend: 'open_clients' };
  if (faulty.length + waiting.length === 0) return { name, tone: 'good', text };
  return { name, tone: faulty.length > 0 ? 'bad' : 'busy', text, mend: 'open_clients' };
}

/** While no model works, its own check names the hosts. */
function hostChecks({ hosts, defaultBackend }: Status): Check[] {
  const waiting = hosts.filter(({ accepted }) => !accepted).map(({ name }) => name);
  const down = hosts
    .filter(({ accepted, up, source }) => accepted && !up && source !== 'builtin' && source !== 'found')
    .map(({ name }) => name);
  const text = [
    down.length > 0 && `${AND.format(down)} ${down.length === 1 ? 'is' : 'are'} down.`,
    waiting.length > 0 && `${AND.format(waiting)} ${waiting.length === 1 ? 'waits' : 'wait'} for your approval.`,
  ];
  if (!defaultBackend || !text.some(Boolean)) return [];
  return [{ name: 'Hosts', tone: 'busy', text: text.filter(Boolean).join(' '), mend: 'open_hosts' }];
}
