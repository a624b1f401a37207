import { z } from 'zod';

export const BUILT_IN_SKILLS = ['remember', 'design-loop'] as const;

export const librarySettings = z.strictObject({
  builtIn: z
    .array(z.enum(BUILT_IN_SKILLS))
    .default([...BUILT_IN_SKILLS])
    .describe('The skills from the package that are kept in the library.'),
  archiveDir: z
    .string()
    .min(1)
    .optional()
    .describe('Where archived skills go, relative to the library; unset, `.archive`.'),
  ignoreInGit: z.boolean().default(true).describe('Gives a new library a `.gitignore` that hides all of it.'),
});
