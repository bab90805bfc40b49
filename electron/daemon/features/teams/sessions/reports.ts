import { join } from 'node:path';
import { sum } from '../../../../contract/sum.ts';
import type { MemberOutline, MemberReport, TeamSession } from '../../../../contract/team.ts';
import { total } from '../prices.ts';
import type { InstanceState, Metadata, SessionFolder } from './folder.ts';

/** What only memory knows of a running session. */
export interface LiveView {
  states: InstanceState[];
  seconds: number;
}

export function describeSession(folder: SessionFolder, metadata: Metadata, live?: LiveView): TeamSession {
  const states = live?.states ?? folder.states();
  const startedAt = Date.parse(metadata.start_time ?? metadata.timestamp) || 0;
  const names = [...new Set(states.map(({ instance_name }) => instance_name))];
  const { file, main, members } = metadata.homeswarm ?? {
    file: join(folder.path, 'config.yml'),
    main: '',
    members: names.map((name): MemberOutline => ({ name, description: '', provider: 'claude', connections: [] })),
  };
  const { ending, unanswered, changed } = metadata.homeswarm ?? {};
  const reports = members.map((member) => reportOf(member, states, live !== undefined));
  const lastHeard = Math.max(startedAt, ...states.map(({ updated_at }) => Date.parse(updated_at) || 0));
  return {
    id: folder.id,
    name: metadata.swarm_name,
    status: live ? 'running' : metadata.end_time ? 'ended' : 'interrupted',
    path: folder.path,
    root: metadata.root_directory,
    file,
    main,
    startedAt,
    seconds: live?.seconds ?? metadata.duration_seconds ?? (lastHeard - startedAt) / 1000,
    members: reports,
    ...{ ending, unanswered, changed },
    ...total(reports),
    ...(!metadata.homeswarm && { unpriced: true }),
  };
}

function reportOf(member: MemberOutline, states: InstanceState[], isRunning: boolean): MemberReport {
  const instances = states.flatMap((state) => (state.instance_name === member.name && state.homeswarm) || []);
  const shown = ['working', 'waiting', 'failed', 'stopped']
    .map((status) => instances.find((instance) => instance.status === status))
    .find(Boolean);
  // A daemon that was killed left it marked as at work.
  const wasCutOff = !isRunning && (shown?.status === 'working' || shown?.status === 'waiting');
  return {
    ...member,
    ...(wasCutOff
      ? { status: 'stopped' }
      : { status: shown?.status ?? 'idle', activity: shown?.activity, failure: shown?.failure }),
    calls: sum(instances.map(({ calls }) => calls)),
    ...total(instances.map(({ spending }) => spending)),
  };
}
