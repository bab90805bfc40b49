import { ref, shallowRef } from 'vue';
import type { Plain } from '../../electron/contract/plain.ts';
import { failureOf, failureText } from '../api/failure.ts';

const SHOWN_MS = 5000;
/** A newer failure may come of the very click that leaves its view, and has not been read yet. */
const UNREAD_MS = 2000;
const MOST_SHOWN = 2;

export interface Toast {
  message: string;
  /** With what was thrown. Good news has none. */
  failure?: Plain & { error: unknown };
  shownAt: number;
}

export const toasts = shallowRef<Toast[]>([]);
/** While a dialog covers the page, it is the one that shows them. */
export const openDialogs = ref(0);

export function dismissWhere(isOver: (toast: Toast) => unknown): void {
  if (toasts.value.some(isOver)) toasts.value = toasts.value.filter((toast) => !isOver(toast));
}

/** Returns the function that takes it away. */
function show(message: string, failure?: Toast['failure']): () => void {
  const toast = { message, failure, shownAt: Date.now() };
  toasts.value = [...toasts.value.filter((shown) => shown.message !== message), toast].slice(-MOST_SHOWN);
  return () => dismissWhere((shown) => shown === toast);
}

export function announce(message: string): void {
  setTimeout(show(message), SHOWN_MS);
}

/** A remedy takes time to read, so a failure stays until the user goes on to something else. */
export function complain(error: unknown): void {
  show(failureText(error), { ...failureOf(error), error });
}

/** Runs the actions of one control. A failure is shown until the next try. Answers whether it went well. */
export function useAttempts(): (action: () => unknown) => Promise<boolean> {
  let withdraw: (() => void) | undefined;
  return async (action) => {
    withdraw?.();
    try {
      await action();
      return true;
    } catch (error) {
      withdraw = show(failureText(error), { ...failureOf(error), error });
      return false;
    }
  };
}

function onGoingOn({ type, target }: Event): void {
  const control = target instanceof Element && target.closest('button, [role=menuitem], input, select');
  if (type !== 'hashchange' && (!control || control.closest('[data-notices]'))) return;
  dismissWhere(({ failure, shownAt }) => failure && Date.now() - shownAt > UNREAD_MS);
}
for (const type of ['hashchange', 'click', 'change']) addEventListener(type, onGoingOn, { capture: true });
