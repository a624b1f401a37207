import { createRequire } from 'node:module';
import { z } from 'zod';

const cron = z.string().refine(isCron, 'not a cron expression; "30 3 * * *" is every day at 03:30');

export const daemonSettings = z.strictObject({
  harvest: cron.default('30 3 * * *').describe('When the nightly run starts, as a cron expression.'),
  curate: cron.default('0 4 * * 0').describe('When the weekly run starts, as a cron expression.'),
  timezone: z
    .string()
    .refine(isTimeZone, 'not a time zone; give a name such as Europe/Paris')
    .optional()
    .describe("The IANA time zone of both; unset, the machine's."),
  quietMinutes: z
    .number()
    .min(0)
    .default(30)
    .describe('How long the logs must have been still before a late run starts.'),
  retryMinutes: z
    .number()
    .positive()
    .default(15)
    .describe('The wait after a failed run, which doubles with further failures.'),
  readDelaySeconds: z.number().min(0).default(15).describe('How long new log lines gather before they are read.'),
  sweepMinutes: z
    .number()
    .positive()
    .default(15)
    .describe('How often every log is checked, in case a change was missed.'),
  timeoutMinutes: z.number().positive().max(10_000).default(180).describe('A run that takes longer is stopped.'),
});

export type DaemonSettings = z.infer<typeof daemonSettings>;

// Loaded here, so that only someone who sets a schedule pays for it at every start.
function isCron(expression: string): boolean {
  const { validate }: typeof import('node-cron') = createRequire(import.meta.url)('node-cron');
  return validate(expression);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
