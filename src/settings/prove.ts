import { z } from 'zod';

export const proveSettings = z.strictObject({
  /** For one `harvest bench` started by hand. At night the nightly limits hold. */
  benchLimits: z
    .strictObject({
      calls: z.int().min(0).default(100),
      kilobytes: z.number().min(0).default(1000),
      dollars: z.number().min(0).default(5),
    })
    .prefault({}),
});
