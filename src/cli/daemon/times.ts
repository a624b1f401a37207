import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../common/time.js';

const UNITS = [
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', MINUTE_MS],
] as const;

/** `2026-03-01 03:30:00`, on the machine's clock unless a zone is given. */
export function localTime(at: number, timeZone?: string): string {
  return new Date(at).toLocaleString('sv', { timeZone });
}

/** `2026-03-01 03:30 (in 7 hours)`. */
export function when(at: number, now: number, timeZone?: string): string {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(at - now) >= 2 * size) ?? UNITS[2];
  const count = Math.round((at - now) / size);
  const distance =
    count === 0 ? (at < now ? 'just now' : 'now') : new Intl.RelativeTimeFormat('en').format(count, unit);
  return `${localTime(at, timeZone).slice(0, -3)} (${distance})`;
}
