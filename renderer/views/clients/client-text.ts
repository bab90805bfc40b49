import { CLIENT_STATE_TEXT, type ClientState, type ClientStatus } from '../../../electron/contract/client.ts';
import type { Label, Tone } from '../../ui/format.ts';

const TONES: Record<ClientState, Tone> = {
  absent: 'plain',
  found: 'plain',
  waiting: 'busy',
  connected: 'good',
  blocked: 'bad',
  broken: 'bad',
  unreadable: 'bad',
};

export const clientLabel = (state: ClientState): Label => ({ text: CLIENT_STATE_TEXT[state], tone: TONES[state] });

/** Whether `clients.add` has something to do. */
export const canConnect = ({ state }: ClientStatus): boolean => ['absent', 'found', 'broken'].includes(state);

export const LARGE_READS_TEXT = 'Answer large reads with an outline and excerpts';
