import { z } from 'zod';

export const BUILT_IN_SKILLS = ['remember', 'design-loop'] as const;

export const librarySettings = z.strictObject({
  /** The skills that ship with the package and are kept in the library. */
  builtIn: z.array(z.enum(BUILT_IN_SKILLS)).default([...BUILT_IN_SKILLS]),
  /** Relative to the library, unless absolute. */
  archiveDir: z.string().min(1).optional(),
  /** A library that we create gets a `.gitignore` that hides all of it. */
  ignoreInGit: z.boolean().default(true),
});
