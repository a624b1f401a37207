import { z } from 'zod';

export const modelSettings = z.strictObject({
  name: z.string().min(1).default('sonnet').describe('Any name that `claude --model` takes.'),
  effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).default('medium').describe('How hard the model thinks.'),
  maxThinkingTokens: z
    .int()
    .min(0)
    .default(10_000)
    .describe('Limits the thinking of older models, which ignore `effort`.'),
  useApiKey: z
    .boolean()
    .default(false)
    .describe('Passes `ANTHROPIC_API_KEY` on to `claude`, so that the key is billed.'),
  useExtraUsage: z.boolean().default(false).describe('Goes on when a subscription runs into paid extra usage.'),
  timeoutSeconds: z.number().positive().default(300).describe('The time allowed for one call, with its retries.'),
});

export const limitsSettings = z.strictObject({
  calls: z.int().min(0).default(20).describe('Model calls in a night.'),
  kilobytes: z.number().min(0).default(200).describe('Text sent in a night, in units of 1,000 bytes.'),
  dollars: z
    .number()
    .min(0)
    .default(2)
    .describe('The cost of a night as `claude` reports it, which on a subscription is no bill.'),
  newSkills: z.int().min(0).default(8).describe('New skills for jobs in a night.'),
  nominations: z.int().min(0).default(3).describe('Lessons taken from the `remember` skill in a day.'),
  weeklyTokens: z.int().min(0).default(1_000_000).describe('Input, cache and output tokens in a week.'),
});
