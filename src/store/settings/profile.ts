import { z } from 'zod';

export const profileSettings = z.strictObject({
  /** Off, no entry comes from a conversation. Edits and rejections still count. */
  fromConversations: z.boolean().default(true),
  /** Entries in both files together, private names aside. */
  capacity: z.int().min(1).max(500).default(60),
  /** The time in which a learned entry loses half its weight. */
  halfLifeDays: z.number().min(1).default(120),
});
