import { z } from 'zod';

export const modelSettings = z.strictObject({
  name: z.string().min(1).default('sonnet'),
  effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).default('medium'),
  maxThinkingTokens: z.int().min(0).default(10_000),
  useApiKey: z.boolean().default(false),
  /** Go on when a subscription's allowance is used up and further calls are paid for. */
  useExtraUsage: z.boolean().default(false),
  timeoutSeconds: z.number().positive().default(300),
});

export const limitsSettings = z.strictObject({
  calls: z.int().min(0).default(20),
  kilobytes: z.number().min(0).default(200),
  dollars: z.number().min(0).default(2),
  newSkills: z.int().min(0).default(8),
  /** A day's, from the `remember` skill. */
  nominations: z.int().min(0).default(3),
  weeklyTokens: z.int().min(0).default(1_000_000),
});
