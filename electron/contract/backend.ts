import type { Calibration } from './calibration.ts';
import type { ModelInfo } from './host.ts';
import type { Plain } from './plain.ts';

/** Measured on this daemon's own calls, for one call at a time. */
export interface Speed {
  promptTokensPerSecond?: number;
  replyTokensPerSecond?: number;
}

export interface PoolMembership {
  /** It takes a share of the calls that name no backend. */
  member: boolean;
  /** What the user chose. Without a choice Homeswarm decides. */
  chosen?: 'in' | 'out';
  /** Why it is a member or not, as a sentence. */
  reason: string;
}

export interface BackendStatus {
  /** `<host>/<model>` */
  name: string;
  host: string;
  url: string;
  model: ModelInfo;
  /** Why no work can go there now. Absent when it is usable. */
  problem?: string;
  failure?: Plain;
  isDefault: boolean;
  /** Of the default: a much larger backend that would be it, were this one not loaded. */
  passesOver?: string;
  onThisMachine: boolean;
  /** What the user chose. Without a choice it is loaded on demand. */
  switched?: 'on' | 'off';
  /** Absent until it has answered. */
  speed?: Speed;
  calibration?: Calibration;
  /** Calls in its slots, and queued calls that it could take. */
  load: { running: number; waiting: number };
  pool: PoolMembership;
  /** It has failed, and until this time it gets only the calls that no other backend can take. */
  restingUntil?: number;
}

/** A model that a user's own settings name by its server's address. */
export interface ConfiguredBackend {
  name: string;
  url: string;
  model: string;
  apiKey?: string;
}
