import { DAY_MS, MINUTE_MS } from '../common/time.js';
import type { DaemonRecord, Job, RunRecord } from '../store/schedule.js';
import type { DaemonSettings } from '../store/settings/daemon.js';
import type { Calendar } from './calendar.js';

export type NextRun = DaemonRecord['next'][Job];

export interface RunSituation {
  now: number;
  calendar: Calendar;
  record: RunRecord;
  firstStartedAt: number;
  /** When a conversation log last changed. */
  activeAt: number;
  settings: Pick<DaemonSettings, 'quietMinutes' | 'retryMinutes'>;
}

const ON_TIME_MS = 2 * MINUTE_MS;
const MAX_DOUBLINGS = 5;
const LONGEST_QUOTA_MS = 8 * DAY_MS;

/** When a job should next start; it is due once that is not after `now`. However many runs were missed, one is owed. */
export function planRun({ now, calendar, record, firstStartedAt, activeAt, settings }: RunSituation): NextRun {
  // A time in the future was written by a clock that has since been put right.
  const past = (at: number | undefined): number | undefined => (at !== undefined && at <= now ? at : undefined);
  const owedAt = calendar(past(record.succeededAt) ?? past(firstStartedAt) ?? 0);
  const holds: NextRun[] = [{ at: owedAt, waitsFor: 'schedule' }];

  const failedAt = past(record.failedAt);
  if (record.failures > 0 && failedAt !== undefined) {
    const wait = settings.retryMinutes * MINUTE_MS * 2 ** Math.min(record.failures - 1, MAX_DOUBLINGS);
    holds.push({ at: failedAt + wait, waitsFor: 'retry' });
    if (record.resetsAt) holds.push({ at: Math.min(record.resetsAt, failedAt + LONGEST_QUOTA_MS), waitsFor: 'quota' });
  }
  const earliest = holds.reduce((latest, hold) => (hold.at > latest.at ? hold : latest));

  // A late run yields to the person, but only until the next scheduled time: logs that never rest cannot starve it.
  const slot = calendar(Math.max(earliest.at, now) - ON_TIME_MS);
  const quietAt = (past(activeAt) ?? 0) + settings.quietMinutes * MINUTE_MS;
  if (Math.min(slot, quietAt) <= Math.max(earliest.at, now)) return earliest;
  return { at: Math.min(slot, quietAt), waitsFor: 'quiet' };
}
