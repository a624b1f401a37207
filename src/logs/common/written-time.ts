const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(?<month>${MONTHS.join('|')})[a-z]{0,6}\\.?`;
const YEAR = '(?<year>20\\d\\d)';
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?';

const DATE_FORMS = [
  `(?<!\\d)${YEAR}[-/._年년] ?(?<month>\\d\\d?)[-/._月월] ?(?<day>\\d\\d?)(?!\\d)`,
  `(?<![\\da-f])${YEAR}(?<month>\\d\\d)(?<day>\\d\\d)(?![\\da-f])`,
  `\\b${MONTH} {1,2}${DAY},? (?:[\\d:]{8} \\w{2,5} )?${YEAR}`,
  `\\b${DAY}[ -]${MONTH},?[ -]${YEAR}`,
  `\\b(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\.${YEAR}`,
  // With slashes, only a day over 12 tells which number is the month. Other such dates are left unread.
  `\\b(?<day>1[3-9]|[23]\\d)/(?<month>\\d\\d?)/${YEAR}`,
  `\\b(?<month>\\d\\d?)/(?<day>1[3-9]|[23]\\d)/${YEAR}`,
].map((form) => new RegExp(form, 'i'));

const CLOCK = /(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s?([ap]m\b)?\s?(Z\b|UTC\b(?![+-])|[+-]\d\d:?\d\d\b)?/i;
const CLOCK_IN_NAME = /(20\d\d-?\d\d-?\d\d)[T_ -](\d\d)-?(\d\d)(?:-?(\d\d))?(?![\da-f])/;

/** The day that a text names, as `2026-03-01`. */
export function dayIn(text: string): string | undefined {
  for (const form of DATE_FORMS) {
    const { year, month = '', day = '' } = form.exec(text)?.groups ?? {};
    const number = MONTHS.indexOf(month.toLowerCase()) + 1 || month;
    const date = `${year}-${String(number).padStart(2, '0')}-${day.padStart(2, '0')}`;
    if (year && Date.parse(`${date}T00:00Z`)) return date;
  }
  return undefined;
}

/** A time as people write it. One without a zone is local, and one without a date is on `usualDay`. */
export function timeIn(text: string, usualDay?: string): number | undefined {
  const day = dayIn(text);
  const clock = CLOCK.exec(text);
  if (!clock) return day === undefined ? undefined : Date.parse(day);
  const [, hour = '', minute, second = '00', half, zone = ''] = clock;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const time = `${String(hours).padStart(2, '0')}:${minute}:${second}${zone.replace(/utc|z/i, 'Z')}`;
  return ((day ?? usualDay) && Date.parse(`${day ?? usualDay}T${time}`)) || undefined;
}

/** The time in a file's name, or else in the folders just above it (`2026/03/01/chat.md`). */
export function timeInPath(path: string): number | undefined {
  const parts = path.split('/');
  const name = (parts.at(-1) ?? '').replace(
    CLOCK_IN_NAME,
    (_, day: string, hour: string, minute: string, second = '00') => `${day} ${hour}:${minute}:${second}`,
  );
  const folders = parts.slice(-4, -1).join('/');
  return timeIn(name) ?? timeIn(/20\d\d[-/]\d\d[-/]\d\d$/.exec(folders)?.[0] ?? '');
}
