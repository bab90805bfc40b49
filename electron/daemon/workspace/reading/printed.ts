import { runJob } from '../../../platform/workers/run-job.ts';
import { MASK } from '../secrets/masks.ts';
import { someNames, type Omissions } from './omissions.ts';
import type { Printed } from './printed-job.ts';
import { isCheap, secondsToRead, type Listing, type Source } from './source.ts';

const sourceOf = ({ label, text }: Printed): Source => ({
  label,
  text,
  size: Buffer.byteLength(text),
  showsSecrets: true,
});

/** Sources are stored with their task, so the secrets go now and not when they are read. */
export async function printedListing(
  all: Printed[],
  { unread = [], notes = [] }: Partial<Omissions> = {},
): Promise<Listing> {
  const whole = sourceOf({ label: '', text: all.map(({ text }) => text).join('') });
  const limits = { seconds: secondsToRead([whole]), doing: 'Masking secrets', remedy: 'Send less.' };
  const masked = await (isCheap(whole) ? (await import('./printed-job.ts')).run(all) : runJob('printed', all, limits));
  const labels = masked.filter(({ isMasked }) => isMasked).map(({ label }) => label);
  const masking = labels.length > 0 ? [`Secrets were masked as ${MASK} in ${someNames(labels)}.`] : [];
  return { sources: masked.map(sourceOf), unread, notes: [...notes, ...masking] };
}
