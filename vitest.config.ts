import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'deb' ? 'test/shell/deb.check.ts' : 'test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: mode === 'wine' ? ['test/support/wine.ts'] : [],
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 25 } },
    // Tests spend a part of their time waiting for a program or a timer.
    maxWorkers: mode === 'wine' ? 2 : 3,
  },
}));
