import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: ['tests/support/build.ts'],
    // Most tests start real processes, which a busy machine slows a lot.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
