import { createTask, parse } from 'node-cron';
import { DAY_MS, HOUR_MS, offsetsOf } from '../common/time.js';

/** The first scheduled time after `after`. */
export type Calendar = (after: number) => number;

// The 29th of February falls on a given weekday at least once in 40 years.
const MAX_DAYS = 41 * 366;

/**
 * node-cron reads the expression, but its timers drop a run that falls in sleep or in the hour that daylight saving
 * skips. So it is asked about a wall clock with no such changes, and times on that clock are converted here.
 */
export function calendarOf(expression: string, timeZone: string): Calendar {
  const task = createTask(expression, () => {}, { timezone: 'UTC' });
  task.destroy();
  const { hour, minute, second } = parse(expression);
  const [hours = [], minutes = [], seconds = []] = [hour, minute, second].map((all) => all.toSorted((a, b) => a - b));
  const times = hours.flatMap((h) => minutes.flatMap((m) => seconds.map((s) => ((h * 60 + m) * 60 + s) * 1000)));
  const offsetAt = offsetsOf(timeZone);

  return (after) => {
    // Just after the clocks went forward, a time that they skipped is still to come.
    const earliest = after + Math.min(offsetAt(after), offsetAt(after - 3 * HOUR_MS));
    const today = Math.floor(earliest / DAY_MS) * DAY_MS;
    for (let day = today; day < today + MAX_DAYS * DAY_MS; day += DAY_MS) {
      if (!task.match(new Date(day + (times[0] ?? 0)))) continue;
      const time = times.find((time) => day + time > earliest && instantOf(day + time, offsetAt) > after);
      if (time !== undefined) return instantOf(day + time, offsetAt);
    }
    return today + MAX_DAYS * DAY_MS;
  };
}

export function machineTimeZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone && timeZone !== 'Etc/Unknown' ? timeZone : 'UTC';
}

/** A wall time that occurs twice is its first occurrence; one that is skipped is read on the clock before the change. */
function instantOf(wall: number, offsetAt: (at: number) => number): number {
  const [before, later] = [offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)];
  return wall - ([before, later].find((offset) => offsetAt(wall - offset) === offset) ?? before);
}
