import { ref } from 'vue';
import { messageOf } from '../../electron/contract/errors.ts';

const SHOWN_MS = 5000;
const MOST_SHOWN = 3;

export interface Toast {
  message: string;
  failed: boolean;
}

export const toasts = ref<Toast[]>([]);

export function dismiss(message: string): void {
  toasts.value = toasts.value.filter((shown) => shown.message !== message);
}

function show(message: string, failed: boolean): void {
  dismiss(message);
  toasts.value = [...toasts.value, { message, failed }].slice(-MOST_SHOWN);
}

export function announce(message: string): void {
  show(message, false);
  setTimeout(() => dismiss(message), SHOWN_MS);
}

/** A failure stays until it is dismissed, since its remedy takes time to read. */
export const complain = (error: unknown): void => show(messageOf(error), true);
