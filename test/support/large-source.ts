export const QUESTION = 'When is a deposit refunded?';

/** With text that a template or markup would change. */
export const WANTED = `function refundDeposit(booking) {
  if (booking.daysLeft < 14) return \`no refund of \${booking.deposit} $& <b>\`;
  return booking.deposit;
}`;

const step = (index: number) => `function step${index}(state) {
  const next = advance(state, ${index}, { retries: 3, verbose: false });
  if (next.failed) throw new Error('The machine has jammed and must be cleared');
  record(next, { when: Date.now(), source: 'conveyor' });
  return next;
}`;

/** Seven lines for each function, with the wanted one in the middle. */
export const largeSource = (functions = 100) =>
  `${Array.from({ length: functions }, (_, index) => (index === 60 ? WANTED : step(index))).join('\n\n')}\n`;

export const numberedLinesOf = (text: string) =>
  [...text.matchAll(/(?<=^|\n)(\d+)\t([^\n]*)/g)].map(([, number, line]) => [Number(number), line!] as const);
