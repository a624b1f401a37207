import { z } from 'zod';

const score = z.number().gt(0).lt(1);

export const duplicatesSettings = z.strictObject({
  /** From this score up, a pair counts as a duplicate when no model judges it. */
  threshold: score.default(0.37),
  /** From this score up, the curator shows a pair to the model. */
  shortlist: score.default(0.27),
  embeddings: z
    .strictObject({
      url: z.url({ protocol: /^https?$/, error: 'give an http or https address, such as http://localhost:11434/v1' }),
      model: z.string().min(1),
      /** The name of the environment variable that holds the key, never the key. */
      keyVariable: z
        .string()
        .regex(/^[A-Za-z_]\w*$/, 'give the name of an environment variable, not the key itself')
        .optional(),
      /** The cosine at which this model's vectors mean the same job. */
      threshold: score.default(0.85),
    })
    .optional(),
});
