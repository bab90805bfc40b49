import type { HostKind } from './host.ts';
import type { Plain } from './plain.ts';

/** A server on the network. It gets no prompt until the user adds it or pairs with it. */
export interface FoundHost {
  /** What a Homeswarm calls itself, or a free name for any other server. */
  name: string;
  url: string;
  /** Absent when it wants a key before it says anything. */
  kind?: HostKind;
  /** A Homeswarm names its models only after pairing. */
  models: string[];
  /** The host that it is already. */
  knownAs?: string;
  /** A host that is down and had these very models, so this may be its new address. */
  resembles?: string;
  /** What the user set for that host, to give again with the new address. Its key is never offered. */
  limits?: { slots?: number; context?: number };
}

export interface Discovery {
  found: FoundHost[];
  /** When nothing was found: the likely causes, each with its remedy. */
  causes: string[];
  /** The same for the window. */
  plainCauses: string[];
}

/** A machine that may use this one's models. */
export interface Peer {
  name: string;
  pairedAt: number;
  /** It has a call waiting or running here. */
  inUse: boolean;
  mayBorrowGpu: boolean;
  borrowsGpu: boolean;
}

export interface SharingStatus {
  on: boolean;
  /** Why it is on and yet does not serve. */
  problem?: string;
  failure?: Plain;
  /** What other machines see. */
  name: string;
  /** `address:port`, for machines that cannot find this one by name. */
  addresses: string[];
  port: number;
  models: string[];
  /** When the open code ends. Absent once it is used, void or expired. */
  codeExpiresAt?: number;
  peers: Peer[];
}

export interface Invitation {
  code: string;
  madeAt: number;
  expiresAt: number;
}

export const SHARING_PORT = 8790;
/** @limit Calls at once from one paired machine */
export const MOST_CALLS_PER_PEER = 256;
/** @limit {minutes} A pairing code */
export const CODE_MINUTES = 10;
/** @limit {tries} A pairing code */
export const CODE_TRIES = 5;

export const LENDING_RISK =
  "llama.cpp's RPC server trusts whoever reaches it, so that machine could run programs and read files on this one.";
