import { z } from 'zod';

export const hooksSettings = z.strictObject({
  /** A project's small lessons, at the start of each conversation and subagent. */
  lessons: z.boolean().default(true),
  /** The fix, after an error that a skill knows. */
  hints: z.boolean().default(true),
  /** One line for the person, when there is something new or wrong. */
  news: z.boolean().default(true),
});
