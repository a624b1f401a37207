import { z } from 'zod';

export const logsSettings = z.strictObject({
  /** Files and folders that are read besides the usual ones. */
  paths: z.array(z.string()).default([]),
  /** Other agents whose logs may be shown to the model. */
  share: z.array(z.enum(['codex', 'gemini', 'opencode'])).default([]),
  /** After this long, the text of an episode that nothing cites is erased. */
  keepDays: z.int().min(30).default(120),
});

export const projectsSettings = z.strictObject({
  /** Folders, folder names or globs. */
  include: z.array(z.string()).default([]),
  exclude: z.array(z.string()).default([]),
  /** What happens to a project on neither list. Unset, it waits when `include` names any, and is read otherwise. */
  new: z.enum(['include', 'ask']).optional(),
  /** Folder or glob → project name. */
  aliases: z.record(z.string(), z.string().min(1)).default({}),
});

export const miningSettings = z.strictObject({
  /** A candidate is ready when it has occurred more often than this. */
  occurrences: z.int().min(0).default(5),
  conversations: z.int().min(1).default(3),
  survey: z.boolean().default(true),
});
