import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: ['tests/support/build.ts'],
    // The default leaves a core idle, and many tests only wait.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // Loading the source afresh for each file would take a sixth of the run.
    isolate: false,
    unstubEnvs: true,
    // Most tests start real processes, which a busy machine slows a lot.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
