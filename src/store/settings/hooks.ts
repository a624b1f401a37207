import { z } from 'zod';

export const hooksSettings = z.strictObject({
  /** Lessons at the start, when a job is asked for, and when a file is first read or changed. */
  lessons: z.boolean().default(true),
  /** Lessons about a command, and after an error that a skill knows. */
  hints: z.boolean().default(true),
  /** A proven mistake is stopped once. Off, its lesson is only told. */
  stops: z.boolean().default(true),
  /** One line for the person, when there is something new or wrong. */
  news: z.boolean().default(true),
});
