import { z } from 'zod';

export const profileSettings = z.strictObject({
  fromConversations: z
    .boolean()
    .default(true)
    .describe('Lets the model add preferences that you state to the profile.'),
  capacity: z.int().min(1).max(500).default(60).describe('The most entries in the profile, private names aside.'),
  halfLifeDays: z
    .number()
    .min(1)
    .default(120)
    .describe('Days in which a learned entry loses half its weight; yours last six times as long.'),
});
