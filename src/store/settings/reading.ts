import { z } from 'zod';

export const logsSettings = z.strictObject({
  paths: z.array(z.string()).default([]).describe('Files and folders to read besides the usual logs.'),
  share: z
    .array(z.enum(['codex', 'gemini', 'opencode']))
    .default([])
    .describe('Other agents whose logs may be shown to the model.'),
  keepDays: z.int().min(30).default(120).describe('Days after which conversation text that no lesson cites is erased.'),
});

export const projectsSettings = z.strictObject({
  include: z.array(z.string()).default([]).describe('Folders, folder names or globs to read.'),
  exclude: z.array(z.string()).default([]).describe('Folders, folder names or globs never to read.'),
  new: z
    .enum(['include', 'ask'])
    .optional()
    .describe('What happens to a project on neither list; unset, it waits for a yes only if `include` names any.'),
  aliases: z.record(z.string(), z.string().min(1)).default({}).describe('Maps a folder or glob to a project name.'),
});

export const miningSettings = z.strictObject({
  occurrences: z.int().min(0).default(5).describe('A job becomes a skill once it has come up more often than this.'),
  conversations: z.int().min(1).default(3).describe('The conversations in which a lesson or job must have come up.'),
  survey: z.boolean().default(true).describe('When off, the model is sent only what counting has found to repeat.'),
});
