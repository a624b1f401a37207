import { DAY_MS, HOUR_MS, MINUTE_MS } from '../common/time.js';

const RESET = /resets (?:([A-Z][a-z]{2} \d{1,2})(?:, \d{4})?(?:,| at) )?(\d{1,2})(?::(\d\d))?([ap])m \(([\w/+-]+)\)/;
const FURTHEST_DAYS = 35;

/** The next moment that fits Claude Code's `resets 10pm (UTC)` or `resets Mar 3, 9:30am (Europe/Berlin)`. */
export function parseResetTime(message: string, now: number): number | undefined {
  const [, date, hour, minute = '0', half, timeZone] = RESET.exec(message) ?? [];
  if (!timeZone) return undefined;
  const timeOfDay = ((Number(hour) % 12) + (half === 'p' ? 12 : 0)) * HOUR_MS + Number(minute) * MINUTE_MS;
  try {
    const day = new Intl.DateTimeFormat('en-US', { timeZone, month: 'short', day: 'numeric' });
    for (let ahead = -1; ahead <= FURTHEST_DAYS; ahead++) {
      const onTheClock = (Math.floor(now / DAY_MS) + ahead) * DAY_MS + timeOfDay;
      const at = onTheClock - offsetAt(onTheClock - offsetAt(onTheClock, timeZone), timeZone);
      // Seconds are not shown, so the minute that has just begun is still to come.
      if (at + MINUTE_MS > now && (!date || day.format(at) === date)) return at;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return undefined;
}

function offsetAt(at: number, timeZone: string): number {
  const named = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(at);
  const [, sign, hours = '0', minutes = '0'] = /GMT([+-])(\d\d):(\d\d)/.exec(named) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
}
