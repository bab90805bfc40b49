import * as z from 'zod';
import type { Plain } from './plain.ts';

/** As its driver names it, such as `ollama`. */
export type HostKind = string;

export type Ability = 'chat' | 'embedding' | 'tools' | 'vision' | 'thinking';

export interface ModelInfo {
  name: string;
  /** Tokens that one request may hold, prompt and reply together. */
  context: number;
  /** The server did not say, so `context` is a guess. */
  contextAssumed?: boolean;
  slots: number;
  abilities: Ability[];
  parameters?: number;
  loaded?: boolean;
  /** Its prompts leave the user's own machines, so it is used only when a call names it. */
  cloud?: boolean;
  /** Why its host cannot run it, such as that it does not fit. */
  problem?: string;
  failure?: Plain;
}

export interface HostStatus {
  name: string;
  url: string;
  kind?: HostKind;
  /** `added` or `paired` by the user, `registered` through MCP, `found` on a default port, or our own runtime. */
  source: 'added' | 'paired' | 'registered' | 'found' | 'builtin';
  /** No prompt goes to a host that the user has not accepted. */
  accepted: boolean;
  /** Where the drop-in's dashboard wants it to be. Accepting the host moves it there, with its key and limits. */
  proposedUrl?: string;
  hasKey: boolean;
  /** What the user has set in place of the host's own figures. */
  limits: { slots?: number; context?: number };
  onThisMachine: boolean;
  up: boolean;
  lastSeen?: number;
  lastError?: string;
  failure?: Plain;
  /** Null until the host has answered once. */
  models: ModelInfo[] | null;
  running: number;
}

export const hostName = z.string().regex(/^[^/\p{Cc}]{1,64}$/u, 'must be 1 to 64 characters with no slash');
