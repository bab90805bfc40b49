import {
  formatCost,
  type Ending,
  type MemberStatus,
  type Spending,
  type TeamSession,
} from '../../../electron/contract/team.ts';
import { compact, facts, type Label } from '../../ui/format.ts';

const SESSION_LABELS: Record<TeamSession['status'] | Ending['outcome'], Label> = {
  running: { text: 'Running', tone: 'busy' },
  answered: { text: 'Completed', tone: 'good' },
  failed: { text: 'Failed', tone: 'bad' },
  stopped: { text: 'Stopped', tone: 'plain' },
  ended: { text: 'Ended', tone: 'plain' },
  interrupted: { text: 'Interrupted', tone: 'bad' },
};

export const sessionLabel = ({ status, ending }: TeamSession): Label =>
  SESSION_LABELS[status === 'ended' ? (ending?.outcome ?? status) : status];

export const MEMBER_LABELS: Record<MemberStatus, Label> = {
  idle: { text: 'Idle', tone: 'plain' },
  working: { text: 'Working', tone: 'busy' },
  waiting: { text: 'Waiting', tone: 'plain' },
  failed: { text: 'Failed', tone: 'bad' },
  stopped: { text: 'Stopped', tone: 'plain' },
};

export const spent = (spending: Spending): string =>
  facts(`${compact(spending.promptTokens + spending.completionTokens)} tokens`, formatCost(spending));
