import { formatCost, type MemberStatus, type Spending, type TeamSession } from '../../../electron/contract/team.ts';
import { compact, facts, type Label } from '../../ui/format.ts';

export const SESSION_LABELS: Record<TeamSession['status'], Label> = {
  running: { text: 'Running', tone: 'busy' },
  ended: { text: 'Ended', tone: 'plain' },
  interrupted: { text: 'Interrupted', tone: 'bad' },
};

export const MEMBER_LABELS: Record<MemberStatus, Label> = {
  idle: { text: 'Idle', tone: 'plain' },
  working: { text: 'Working', tone: 'busy' },
  waiting: { text: 'Waiting', tone: 'plain' },
  failed: { text: 'Failed', tone: 'bad' },
};

export const spent = (spending: Spending): string =>
  facts(`${compact(spending.promptTokens + spending.completionTokens)} tokens`, formatCost(spending));
