import * as z from 'zod';
import type { BackendStatus } from '../../../contract/backend.ts';
import { describeCalibration } from '../../../contract/calibration.ts';
import { hostName, type HostStatus } from '../../../contract/host.ts';
import { backend, offset } from '../../../contract/parameters.ts';
import { plural, quoteArgument } from '../../../contract/text.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { pageOf, timeOf } from '../../operations/paging.ts';
import { DO_IT_YOURSELF } from '../../operations/task-results.ts';
import type { HostsDeps } from './deps.ts';

export interface Health {
  name: string;
  healthy: boolean;
  detail?: string;
}

const { tool } = operationsUsing<HostsDeps>();

export const hostTools = {
  health_check: tool({
    description: 'Which models are usable, what they are good for, and the workspace.',
    readOnly: true,
    input: { backend },
    run: async ({ backend: name }, { hosts, scheduler, backends, grants, caller }) => {
      const all = (await hosts.probed(true)).map(scheduler.statusOf);
      const wanted = backends.matching(name).map((backend) => backend.name);
      const listed = scheduler.statuses().filter((backend) => !name || wanted.includes(backend.name));
      // A host that has never answered has no backends, and is still worth reporting.
      const silent = all.filter((host) => host.models === null && (!name || name.split('/')[0] === host.name));
      if (name && listed.length + silent.length === 0) await backends.choose({ name });

      const report = [
        ...listed.sort((a, b) => Number(b.isDefault) - Number(a.isDefault)).map(healthOf),
        ...silent.map(hostHealthOf),
      ];
      const [json = '[]', more] = pageOf(report, 0).texts;
      const { folders: open, writable = [], readable = [] } = grants.workspaceOf(caller);
      const folders = [...open, ...writable, ...readable.map((path) => `${path} (to read)`)];
      const notes = [
        folders.length > 0
          ? `Workspace: ${folders.join(', ')}`
          : 'Workspace: none. The user can add one with `homeswarm allow folder DIR`.',
        more && 'list_backends gives the rest.',
        !report.some(({ healthy }) => healthy) && `No model is usable. ${DO_IT_YOURSELF}`,
      ];
      return { texts: [json, notes.filter(Boolean).join('\n')] };
    },
  }),
  list_backends: tool({
    description: 'Every backend (<host>/<model>) with its context, slots and abilities.',
    readOnly: true,
    input: { offset },
    run: ({ offset }, call) =>
      call.hosts.probed().then(() => pageOf(call.scheduler.statuses().map(backendFields), offset, call)),
  }),
  list_backend_hosts: tool({
    description: 'Inference hosts with their state and models.',
    readOnly: true,
    input: { offset },
    run: async ({ offset }, call) =>
      pageOf((await call.hosts.probed()).map(call.scheduler.statusOf).map(hostFields), offset, call),
  }),
  register_backend_host: tool({
    description: 'Propose an Ollama, llama-server or OpenAI-style host. It gets no prompt until the user accepts it.',
    input: { name: hostName, base_url: z.string().max(2000), api_key: z.string().max(8000).optional() },
    run: ({ name, base_url, api_key }, { hosts, scheduler }) =>
      hosts.register(name, base_url, api_key).then(scheduler.statusOf),
    answer: (host, _, { name }) => {
      const state = host.up ? `${plural(host.models!.length, 'model')}.` : `not answering. ${host.lastError}`;
      const waiting = ` It gets no prompt until the user runs: homeswarm hosts accept ${quoteArgument(name)}`;
      return `registered host ${name} at ${host.url}: ${state}${host.accepted ? '' : waiting}`;
    },
  }),
  unregister_backend_host: tool({
    description: 'Remove a host that a client registered.',
    input: { name: z.string() },
    run: ({ name }, { hosts }) => hosts.unregister(name),
    answer: (_, __, { name }) => `unregistered host ${name}`,
  }),
};

export function healthOf({ name, problem, model, isDefault, calibration }: BackendStatus): Health {
  const facts = problem ? { detail: problem } : { context: model.context, slots: model.slots };
  const tried = calibration && { calibration: describeCalibration(calibration) };
  return { name, healthy: !problem, ...facts, ...(isDefault && { default: true }), ...tried };
}

export const hostHealthOf = ({ name, lastError }: HostStatus): Health => ({ name, healthy: false, detail: lastError });

export function backendFields({ name, url, model, problem, isDefault }: BackendStatus): object {
  const { context, contextAssumed: context_assumed, slots, abilities, cloud } = model;
  const facts = { context, context_assumed, slots, abilities, cloud, problem, default: isDefault || undefined };
  return { name, base_url: `${url}/v1`, model: model.name, ...facts };
}

export function hostFields(host: HostStatus): object {
  const { name, url, kind, models, up, lastSeen, lastError, accepted, proposedUrl, hasKey } = host;
  const listed =
    models &&
    models.map((model) => ({
      name: model.name,
      capabilities: model.abilities.map((ability) => (ability === 'chat' ? 'completion' : ability)),
    }));
  const state = {
    up,
    last_seen: timeOf(lastSeen) ?? null,
    last_error: lastError,
    accepted,
    proposed_url: proposedUrl,
    has_api_key: hasKey || undefined,
  };
  return { name, base_url: url, kind, models: listed, ...state };
}
