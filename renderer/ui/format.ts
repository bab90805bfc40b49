const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

/** 12.3K, 1.7B. */
export const compact = (count: number): string => COMPACT.format(count);

/** A context size as model cards write it: 32K for 32,768. */
export const contextSize = (tokens: number): string => (tokens < 1024 ? `${tokens}` : `${Math.round(tokens / 1024)}K`);

/** The facts that are known, on one line. */
export const facts = (...parts: (string | number | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' · ');

export type Tone = 'plain' | 'good' | 'busy' | 'bad';

export interface Label {
  text: string;
  tone: Tone;
}
