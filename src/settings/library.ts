import { z } from 'zod';

export const librarySettings = z.strictObject({
  /** Relative to the library, unless absolute. */
  archiveDir: z.string().min(1).optional(),
  /** A library that we create gets a `.gitignore` that hides all of it. */
  ignoreInGit: z.boolean().default(true),
});
