import { z } from 'zod';

const score = z.number().gt(0).lt(1);

export const duplicatesSettings = z.strictObject({
  threshold: score.default(0.37).describe('The score from which two skills are duplicates when no model judges them.'),
  shortlist: score.default(0.27).describe('The score from which the curator shows two skills to the model.'),
  embeddings: z
    .strictObject({
      url: z
        .url({ protocol: /^https?$/, error: 'give an http or https address, such as http://localhost:11434/v1' })
        .describe('An embeddings endpoint with which to compare skills.'),
      model: z.string().min(1).describe('The embedding model, required with `url`.'),
      keyVariable: z
        .string()
        .regex(/^[A-Za-z_]\w*$/, 'give the name of an environment variable, not the key itself')
        .optional()
        .describe("The name of the environment variable that holds the endpoint's key."),
      threshold: score.default(0.85).describe("The cosine at which that model's vectors mean the same job."),
    })
    .optional(),
});
