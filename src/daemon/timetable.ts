import {
  afterRun,
  type DaemonRecord,
  type Job,
  lastDaemon,
  lastRun,
  type RunEnd,
  type RunRecord,
  saveRun,
} from '../store/schedule.js';
import type { DaemonSettings } from '../store/settings/daemon.js';
import { type Calendar, calendarOf, machineTimeZone } from './calendar.js';
import { planRun } from './plan.js';

/** Joins the stored runs to the calendars. */
export class Timetable {
  readonly firstStartedAt: number;
  machineZone = machineTimeZone();
  readonly #stateDir: string;
  /** On a full disk, a run that could not be recorded must still not be repeated at once. */
  readonly #unsaved = new Map<Job, RunRecord>();
  readonly #calendars = new Map<Job, { key: string; calendar: Calendar }>();

  constructor(stateDir: string, now: number) {
    this.#stateDir = stateDir;
    this.firstStartedAt = Math.min(lastDaemon(stateDir)?.firstStartedAt ?? now, now);
  }

  plan(settings: DaemonSettings, now: number, activeAt: number): DaemonRecord['next'] {
    const { firstStartedAt } = this;
    const planOf = (job: Job): DaemonRecord['next'][Job] => {
      const calendar = this.#calendar(job, settings);
      return planRun({ now, calendar, record: this.#record(job), firstStartedAt, activeAt, settings });
    };
    return { harvest: planOf('harvest'), curate: planOf('curate') };
  }

  note(job: Job, end: RunEnd, now: number): void {
    this.#unsaved.set(job, afterRun(this.#record(job), end, now));
  }

  save(): void {
    for (const [job, record] of this.#unsaved) {
      saveRun(this.#stateDir, job, record);
      this.#unsaved.delete(job);
    }
  }

  #record(job: Job): RunRecord {
    return this.#unsaved.get(job) ?? lastRun(this.#stateDir, job);
  }

  #calendar(job: Job, settings: DaemonSettings): Calendar {
    const zone = settings.timezone ?? this.machineZone;
    const key = `${settings[job]} ${zone}`;
    const known = this.#calendars.get(job);
    if (known?.key === key) return known.calendar;
    const calendar = calendarOf(settings[job], zone);
    this.#calendars.set(job, { key, calendar });
    return calendar;
  }
}
