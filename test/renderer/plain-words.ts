import type { Page } from 'playwright-core';
import { expect } from 'vitest';

/** A variable, a command, a tool or its parameter, a validator, OpenSSL, a system's code, or words for an agent. */
const NOT_FOR_PEOPLE =
  /\b[A-Z]{2,}_[A-Z_]{2,}\b|homeswarm [a-z]+|\b(more|max|[a-z]+)_(tools?|tasks?|files|swarm|tokens)\b|Invalid input|expected \w+, received|SSL|routines|\bE(CONN|PROTO|PIPE|TIMED)|socket hang up|Parse Error|yourself|[Tt]he user\b/g;

export async function speaksPlainly(page: Page) {
  expect.soft((await page.locator('body').innerText()).match(NOT_FOR_PEOPLE)).toBeNull();
}
