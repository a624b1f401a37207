import { UsageError } from '../../common/errors.js';
import { DAY_MS, HOUR_MS, isoTime, MINUTE_MS } from '../../common/time.js';
import type { Context } from '../../store/context.js';
import { currentPause, savePause } from '../../store/schedule.js';
import type { Input, Report } from '../action.js';
import { when } from './times.js';

const DURATION = /^(\d{1,4}(?:\.\d+)?) ?(m(?:ins?|inutes?)?|h(?:rs?|ours?)?|d(?:ays?)?|w(?:eeks?)?)$/;
const UNIT_MS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

export function pause({ paths, dryRun, now }: Context, { args: [duration] }: Input<object>): Report {
  const until = duration === undefined ? undefined : now() + parseDuration(duration);
  if (!dryRun) savePause(paths.stateDir, { until });
  const end = until === undefined ? '"harvest resume"' : when(until, now());
  return {
    json: { paused: true, until: until === undefined ? null : isoTime(until) },
    text: () => `${dryRun ? 'Would pause' : 'Paused'} until ${end}. The logs are still read, so nothing is lost.`,
  };
}

export function resume({ paths, dryRun, now }: Context): Report {
  const wasPaused = currentPause(paths.stateDir, now()) !== undefined;
  if (!dryRun) savePause(paths.stateDir, undefined);
  const done = `${dryRun ? 'Would resume' : 'Resumed'}. A run that was missed happens once, when the logs are quiet.`;
  return { json: { paused: false, wasPaused }, text: () => (wasPaused ? done : 'It was not paused.') };
}

function parseDuration(text: string): number {
  const [, count, unit = ''] = DURATION.exec(text.trim().toLowerCase()) ?? [];
  const duration = Number(count) * (UNIT_MS[unit.charAt(0)] ?? 0);
  if (!duration) throw new UsageError(`"${text}" is not a duration. Give one such as 90m, 12h, 3d or 2w.`);
  return Math.round(duration);
}
