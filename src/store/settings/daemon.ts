import { createRequire } from 'node:module';
import { z } from 'zod';

const cron = z.string().refine(isCron, 'not a cron expression; "30 3 * * *" is every day at 03:30');

export const daemonSettings = z.strictObject({
  harvest: cron.default('30 3 * * *'),
  curate: cron.default('0 4 * * 0'),
  /** Unset, it is the machine's. */
  timezone: z.string().refine(isTimeZone, 'not a time zone; give a name such as Europe/Paris').optional(),
  /** How long the logs must have been still before a late run starts. */
  quietMinutes: z.number().min(0).default(30),
  /** The wait after a first failure. It doubles with each further one. */
  retryMinutes: z.number().positive().default(15),
  /** How long new lines are left to gather before they are read. */
  readDelaySeconds: z.number().min(0).default(15),
  /** How often every log is checked, whatever the watcher says. */
  sweepMinutes: z.number().positive().default(15),
  /** A run that takes longer is stopped. */
  timeoutMinutes: z.number().positive().max(10_000).default(180),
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
