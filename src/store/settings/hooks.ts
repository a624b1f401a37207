import { z } from 'zod';

export const hooksSettings = z.strictObject({
  lessons: z
    .boolean()
    .default(true)
    .describe('Tells lessons at the start, when a job is asked for, and when a file is first read or changed.'),
  hints: z.boolean().default(true).describe('Tells lessons about a command, and after a known error.'),
  stops: z
    .boolean()
    .default(true)
    .describe('Stops a proven mistake once in a conversation; when off, its lesson is only told.'),
  news: z.boolean().default(true).describe('Shows you one line at the start when something is new or wrong.'),
});
