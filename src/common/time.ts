export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The UTC date of a time, as `2026-03-01`. */
export function isoDate(at: number): string {
  return isoTime(at).slice(0, 10);
}

export function isoTime(at: number): string {
  return new Date(at).toISOString();
}
