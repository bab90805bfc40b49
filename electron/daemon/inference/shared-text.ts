import type { Message } from '../hosts/driver.ts';

/** The text comes first, where a server has it cached for the next request about it and a small model heeds the request. */
export const messageAbout = (text: string, request: string, images?: string[]): Message => ({
  role: 'user',
  content: `${text}\n\n${request}`,
  sharedLength: text.length,
  images,
});
