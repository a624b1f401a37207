import { z } from 'zod';

export const proveSettings = z.strictObject({
  patches: z.boolean().default(true).describe('Reviews failing skills at night, and tries patches.'),
  patchGrowth: z.int().min(0).default(300).describe('The characters by which one patch may lengthen a skill.'),
  failureTypes: z
    .record(z.string().trim().min(1).max(60), z.string().trim().min(1).max(300))
    .default({})
    .describe('Maps the names of your own types of failure to their meanings.'),
  benchLimits: z
    .strictObject({
      calls: z.int().min(0).default(100).describe('Model calls for one `harvest bench` or `harvest reflect`.'),
      kilobytes: z.number().min(0).default(1000).describe('Text sent by one of those.'),
      dollars: z.number().min(0).default(5).describe('The cost of one of those.'),
    })
    .prefault({}),
});
