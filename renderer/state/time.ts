import { createSharedComposable, useTimestamp } from '@vueuse/core';

export const useNow = createSharedComposable(() => useTimestamp({ interval: 1000 }));

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
export const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
export const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function ago(time: number, now: number): string {
  const minutes = Math.floor((now - time) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : DAY.format(time);
}
