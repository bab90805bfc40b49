import { Backends } from '../backends/backends.ts';
import type { Core } from '../core.ts';
import { Backoff } from './backoff.ts';
import { Meters } from './meters.ts';
import { ModelCalls } from './model-calls.ts';
import { Relay } from './relay.ts';
import { Scheduler } from './scheduler.ts';
import { Sizing } from './sizing.ts';
import { Slots } from './slots.ts';
import { Speeds } from './speeds.ts';

type Queue = Pick<Core, 'backends' | 'sizing' | 'speeds' | 'slots' | 'meters' | 'scheduler' | 'modelCalls' | 'relay'>;

/** Wires everything that lies between a model call and the hosts. */
export function createQueue({ hosts, settings }: Pick<Core, 'hosts' | 'settings'>): Queue {
  const backends = new Backends(hosts, settings);
  const [sizing, speeds, backoff, meters] = [new Sizing(), new Speeds(), new Backoff(), new Meters()];
  const slots = new Slots(speeds);
  const scheduler = new Scheduler({ backends, settings, slots, speeds, backoff, meters });
  const modelCalls = new ModelCalls(backends, sizing, scheduler);
  const relay = new Relay({ hosts, backends, sizing, scheduler });
  return { backends, sizing, speeds, slots, meters, scheduler, modelCalls, relay };
}
