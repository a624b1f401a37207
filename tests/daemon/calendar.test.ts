import { describe, expect, it } from 'vitest';
import { isoTime } from '../../src/common/time.js';
import { calendarOf } from '../../src/daemon/calendar.js';

const next = (expression, zone, after) => isoTime(calendarOf(expression, zone)(Date.parse(after)));

describe('the calendar', () => {
  it.each([
    ['30 3 * * *', 'UTC', '2026-03-01T03:29:59Z', '2026-03-01T03:30:00.000Z'],
    ['30 3 * * *', 'UTC', '2026-03-01T03:30:00Z', '2026-03-02T03:30:00.000Z'],
    ['30 3 * * *', 'Asia/Kathmandu', '2026-03-01T00:00Z', '2026-03-01T21:45:00.000Z'],
    ['0 4 * * sun', 'Pacific/Auckland', '2026-06-01T00:00Z', '2026-06-06T16:00:00.000Z'],
    ['0 0 L * *', 'UTC', '2028-02-01T00:00Z', '2028-02-29T00:00:00.000Z'],
    ['0 22,6 * * *', 'UTC', '2026-03-01T00:00Z', '2026-03-01T06:00:00.000Z'],
    ['*/2 * * * * *', 'America/St_Johns', '2026-03-01T00:00:00.500Z', '2026-03-01T00:00:02.000Z'],
  ])('finds "%s" in %s after %s', (expression, zone, after, expected) => {
    expect(next(expression, zone, after)).toBe(expected);
  });

  it('runs an hour later on the night when the clocks skip its time', () => {
    expect(next('30 3 * * *', 'Europe/Helsinki', '2026-03-28T12:00Z')).toBe('2026-03-29T01:30:00.000Z');
    expect(next('30 3 * * *', 'Europe/Helsinki', '2026-03-29T01:10Z')).toBe('2026-03-29T01:30:00.000Z');
  });

  it('takes only the first of a time that comes twice', () => {
    expect(next('30 3 * * *', 'Europe/Helsinki', '2026-10-24T12:00Z')).toBe('2026-10-25T00:30:00.000Z');
    expect(next('30 3 * * *', 'Europe/Helsinki', '2026-10-25T01:10Z')).toBe('2026-10-26T01:30:00.000Z');
  });

  it.each([
    ['30 3 * * *', 'Europe/Helsinki'],
    ['30 2 * * *', 'America/New_York'],
    ['30 1 * * *', 'America/New_York'],
    ['30 1 * * *', 'Europe/London'],
    ['15 2 * * *', 'Australia/Lord_Howe'],
    ['30 0 * * *', 'America/Santiago'],
    ['30 3 * * *', 'Pacific/Chatham'],
  ])('gives "%s" in %s once on every day of a year', (expression, timeZone) => {
    const calendar = calendarOf(expression, timeZone);
    const { format } = new Intl.DateTimeFormat('sv', { timeZone });
    const days = [];
    for (let at = calendar(Date.parse('2025-12-30')); format(at) < '2027'; at = calendar(at)) days.push(format(at));
    const year = days.filter((day) => day.startsWith('2026'));
    expect([year.length, new Set(year).size]).toEqual([365, 365]);
  });
});
