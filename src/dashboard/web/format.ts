import { DAY_MS, isoDate } from '../../common/time.js';
import type { Score } from '../../evaluate/bench/scores.js';

// In UTC, as the commands print dates.
const SHORT = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
const LONG = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

const MIN_DAYS = 14;
const MAX_DAYS = 365;
const MAX_NAMES = 6;

export function shortDate(at: number | string): string {
  return SHORT.format(new Date(at));
}

export function longDate(at: number | string): string {
  return LONG.format(new Date(at));
}

export function periodName({ from, until }: { from: number; until: number }): string {
  return until - from > DAY_MS ? `${shortDate(from)} to ${longDate(until - 1)}` : longDate(from);
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;
}

export function percent(rate: number | null): string {
  return rate === null ? '–' : `${Math.round(100 * rate)}%`;
}

export function passed({ pass, fail }: Pick<Score, 'pass' | 'fail'>): string {
  return pass + fail > 0 ? `${pass} of ${pass + fail}` : '–';
}

/** Every day from the first of `days` to today: at least a fortnight, and at most a year. */
export function calendar(days: string[], now: number): string[] {
  const sorted = [...days, isoDate(now)].sort().map((day) => Date.parse(day));
  const [first = now, last = now] = [sorted[0], sorted.at(-1)];
  const length = Math.min(MAX_DAYS, Math.max(MIN_DAYS, (last - first) / DAY_MS + 2));
  return Array.from({ length }, (_, index) => isoDate(last - (length - 1 - index) * DAY_MS));
}

/** As many as a tooltip holds. */
export function firstNames(names: string[]): string[] {
  return names.length > MAX_NAMES
    ? [...names.slice(0, MAX_NAMES - 1), `and ${names.length - MAX_NAMES + 1} more`]
    : names;
}
