import { memoised } from '../common/collections.js';
import { DAY_MS, MINUTE_MS } from '../common/time.js';
import {
  afterRun,
  type DaemonRecord,
  lastDaemon,
  lastRun,
  type RunEnd,
  type RunRecord,
  type ScheduledJob,
  saveRun,
} from '../store/schedule.js';
import type { DaemonSettings } from '../store/settings/schema.js';
import { type Calendar, calendarOf, machineTimeZone } from './calendar.js';

type NextRun = DaemonRecord['next'][ScheduledJob];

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

/** Joins the stored runs to the calendars. */
export class Timetable {
  readonly firstStartedAt: number;
  machineZone = machineTimeZone();
  readonly #stateDir: string;
  /** On a full disk, a run that could not be recorded must still not be repeated at once. */
  readonly #unsaved = new Map<ScheduledJob, RunRecord>();
  /** By expression, and then by time zone. */
  readonly #calendars = memoised((expression: string) => memoised((zone: string) => calendarOf(expression, zone)));

  constructor(stateDir: string, now: number) {
    this.#stateDir = stateDir;
    this.firstStartedAt = Math.min(lastDaemon(stateDir)?.firstStartedAt ?? now, now);
  }

  plan(settings: DaemonSettings, now: number, activeAt: number): DaemonRecord['next'] {
    const { firstStartedAt } = this;
    const planOf = (job: ScheduledJob): NextRun => {
      const calendar = this.#calendars(settings[job])(settings.timezone ?? this.machineZone);
      return planRun({ now, calendar, record: this.#record(job), firstStartedAt, activeAt, settings });
    };
    return { harvest: planOf('harvest'), curate: planOf('curate') };
  }

  note(job: ScheduledJob, end: RunEnd, now: number): void {
    this.#unsaved.set(job, afterRun(this.#record(job), end, now));
  }

  save(): void {
    for (const [job, record] of this.#unsaved) {
      saveRun(this.#stateDir, job, record);
      this.#unsaved.delete(job);
    }
  }

  #record(job: ScheduledJob): RunRecord {
    return this.#unsaved.get(job) ?? lastRun(this.#stateDir, job);
  }
}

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
