import { describe, expect, it } from 'vitest';
import { isoTime, MINUTE_MS } from '../../src/common/time.js';
import { calendarOf } from '../../src/daemon/calendar.js';
import { Pace } from '../../src/daemon/pace.js';
import { planRun } from '../../src/daemon/timetable.js';
import { afterRun } from '../../src/store/schedule.js';
import { daemonSettings } from '../../src/store/settings/schema.js';

const settings = daemonSettings.parse({});
const at = (time) => Date.parse(`2026-${time}Z`);

/** Ticks a fake clock a minute at a time, and gives the times at which runs began. */
function simulate(from, to, world = {}) {
  const { asleep = () => false, typing = () => false, end = () => ({}), cron = '30 3 * * *', zone = 'UTC' } = world;
  const calendar = calendarOf(cron, zone);
  let record = world.record ?? { failures: 0 };
  let activeAt = 0;
  const runs = [];
  for (let now = at(from); now < at(to); now += MINUTE_MS) {
    const time = isoTime(now).slice(5, 16);
    if (asleep(time)) continue;
    if (typing(time)) activeAt = now;
    if (planRun({ now, calendar, record, firstStartedAt: at(from), activeAt, settings }).at > now) continue;
    runs.push(time);
    record = afterRun(record, end(time), now);
  }
  return runs;
}
const between = (from, to) => (time) => time >= from && time < to;

describe('the schedule', () => {
  it('runs each night, and owes nothing from before the first start', () => {
    expect(simulate('06-01T12:00', '06-03T12:00')).toEqual(['06-02T03:30', '06-03T03:30']);
  });

  it('makes up for many missed nights with one run', () => {
    const asleep = between('06-01T23:00', '06-09T09:00');
    expect(simulate('06-01T12:00', '06-10T12:00', { asleep })).toEqual(['06-09T09:00', '06-10T03:30']);
  });

  it('catches up a weekly run that fell in sleep', () => {
    const asleep = between('06-06T20:00', '06-08T08:00');
    expect(simulate('06-06T12:00', '06-09T00:00', { asleep, cron: '0 4 * * 0' })).toEqual(['06-08T08:00']);
  });

  it('holds a late run until the logs have been quiet for 30 minutes', () => {
    const world = { asleep: between('06-01T23:00', '06-02T09:00'), typing: between('06-02T09:00', '06-02T12:01') };
    expect(simulate('06-01T12:00', '06-02T23:00', world)).toEqual(['06-02T12:30']);
  });

  it('is not starved by logs that never rest', () => {
    const world = { asleep: between('06-01T23:00', '06-02T09:00'), typing: () => true };
    expect(simulate('06-01T12:00', '06-03T12:00', world)).toEqual(['06-03T03:30']);
  });

  it('doubles the wait after each failure, up to eight hours, and starts afresh after a success', () => {
    const end = (time) => (time < '06-03T02:00' ? { error: 'down' } : {});
    const times = '02T03:30 02T03:45 02T04:15 02T05:15 02T07:15 02T11:15 02T19:15 03T03:15 03T03:30'.split(' ');
    expect(simulate('06-02T00:00', '06-03T12:00', { end })).toEqual(times.map((time) => `06-${time}`));
  });

  it('waits for a spent quota to reset, even past the next night', () => {
    const end = (time) => (time < '06-03' ? { error: 'limit', failure: { resetsAt: at('06-03T10:00') } } : {});
    expect(simulate('06-02T00:00', '06-03T23:00', { end })).toEqual(['06-02T03:30', '06-03T10:00']);
  });

  it('lets a run by hand settle what is owed', () => {
    const world = {
      asleep: between('06-01T23:00', '06-02T09:00'),
      record: { failures: 0, succeededAt: at('06-02T08:59') },
    };
    expect(simulate('06-02T09:00', '06-02T23:00', world)).toEqual([]);
  });

  it('is not silenced by a record from a clock that was years ahead', () => {
    const record = { failures: 1, succeededAt: Date.parse('2040-01-01'), failedAt: Date.parse('2040-01-02') };
    expect(simulate('06-01T12:00', '06-02T12:00', { record })).toEqual(['06-02T03:30']);
  });

  it.each([
    ['Europe/Helsinki', '30 3 * * *', '03-28T12:00', '03-30T12:00', ['03-29T01:30', '03-30T00:30']],
    ['Europe/Helsinki', '30 3 * * *', '10-24T12:00', '10-26T12:00', ['10-25T00:30', '10-26T01:30']],
    ['America/New_York', '30 2 * * *', '03-07T12:00', '03-09T12:00', ['03-08T07:30', '03-09T06:30']],
    ['America/New_York', '30 1 * * *', '10-31T12:00', '11-02T12:00', ['11-01T05:30', '11-02T06:30']],
  ])('neither skips nor doubles a night when the clocks change in %s (%s, %s)', (zone, cron, from, to, expected) => {
    expect(simulate(from, to, { zone, cron, typing: () => true })).toEqual(expected);
  });
});

describe('the pace of reading', () => {
  const started = () => {
    const pace = new Pace();
    pace.startRead(0);
    return pace;
  };

  it('reads at the start, then only at each sweep while nothing changes', () => {
    expect(new Pace().nextRead(settings)).toBeLessThan(0);
    expect(started().nextRead(settings)).toBe(15 * MINUTE_MS);
  });

  it('reads 15 seconds after the first new line, however many follow', () => {
    const pace = started();
    for (const now of [1000, 9000, 15_000]) pace.noteChange(now);
    expect(pace.nextRead(settings)).toBe(16_000);
  });

  it('retries a failed read, ever more slowly', () => {
    const pace = started();
    pace.endRead(0, false);
    expect(pace.nextRead(settings)).toBe(30_000);
    pace.startRead(30_000);
    pace.endRead(30_000, false);
    expect(pace.nextRead(settings)).toBe(90_000);
  });

  it('says once that the logs have settled', () => {
    const pace = started();
    pace.noteChange(1000);
    pace.noteChange(20_000);
    expect([49_000, 50_000, 90_000].map((now) => pace.takeSettled(now))).toEqual([false, true, false]);
  });
});
