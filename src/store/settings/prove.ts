import { z } from 'zod';

export const proveSettings = z.strictObject({
  /** Review flagged skills at night, and try patches. */
  patches: z.boolean().default(true),
  /** The characters by which one patch may lengthen a skill. */
  patchGrowth: z.int().min(0).default(300),
  /** Name → meaning, besides the built-in ones. */
  failureTypes: z.record(z.string().trim().min(1).max(60), z.string().trim().min(1).max(300)).default({}),
  /** For one `harvest bench` or `harvest reflect` started by hand. At night the nightly limits hold. */
  benchLimits: z
    .strictObject({
      calls: z.int().min(0).default(100),
      kilobytes: z.number().min(0).default(1000),
      dollars: z.number().min(0).default(5),
    })
    .prefault({}),
});
