import { appendFileSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openLog, readLog } from '../../src/daemon/log.js';
import { watchForUpgrade } from '../../src/daemon/stamp.js';
import { surveyPlaces } from '../../src/daemon/sweep.js';
import { currentPause, lastRun, recordingRun } from '../../src/store/schedule.js';
import { daemonSettings } from '../../src/store/settings/schema.js';
import { sandbox } from '../support/sandbox.js';

describe('its own log', () => {
  it('rotates, keeps five files, and reads back in order', async () => {
    const folder = join(sandbox().state, 'logs');
    const { logger, close } = openLog(folder);
    for (let line = 0; line < 700; line++) logger.info(`${line} ${'x'.repeat(10_000)}`);
    await close();
    const numbers = readLog(folder).map(({ msg }) => Number.parseInt(msg, 10));
    expect(readdirSync(folder)).toHaveLength(5);
    expect(numbers).toEqual(numbers.map((_, index) => 700 - numbers.length + index));
  });

  it('is shown readably, past a line that a full disk cut short', async () => {
    const box = sandbox();
    const file = box.write('state/logs/daemon.log', '{"level":"info","time":"2026-03-01T03:3');
    appendFileSync(file, '{"level":"error","time":"2026-03-01T03:30:00Z","task":"harvest","msg":"No login."}\n');
    expect((await box.harvest(['logs'])).stdout).toBe('2026-03-01 03:30:00  harvest    error: No login.');
  });
});

describe('what is watched', () => {
  it('is every project folder, and only the deeper folders that were active last', () => {
    const box = sandbox();
    for (let index = 1; index <= 60; index++) utimesSync(box.write(`logs/app/${index}/a.jsonl`, ''), index, index);
    utimesSync(box.write('logs/old/a.jsonl', ''), 1, 1);
    utimesSync(box.write('logs/old/future.jsonl', ''), 4e9, 4e9);
    const [logs, absent] = [join(box.root, 'logs'), join(box.root, 'absent')];
    const { folders, polled, activeAt } = surveyPlaces([logs, absent], [], Date.now());
    expect(folders.slice(0, 4)).toEqual(['', 'app', 'old', 'app/60'].map((path) => join(logs, path)));
    expect([folders.length, polled[0], activeAt]).toEqual([53, absent, 60_000]);
  });
});

describe('an upgrade', () => {
  it('is noticed once the installer has been still for a while', () => {
    const box = sandbox();
    const isUpgraded = watchForUpgrade(box.write('package.json', '{"version":"1"}'));
    expect(isUpgraded(100_000)).toBe(false);
    box.write('package.json', '{"version":"1.1"}');
    expect([101_000, 105_000, 111_000].map(isUpgraded)).toEqual([false, false, true]);
  });
});

describe('the records', () => {
  it('count a run by hand, but not a dry one', async () => {
    const box = sandbox();
    await recordingRun(await box.context({ dryRun: true }), 'harvest', async () => ({}));
    expect(lastRun(box.state, 'harvest')).toEqual({ failures: 0 });
    const context = await box.context();
    await recordingRun(context, 'harvest', async () => ({ error: 'limit', failure: { resetsAt: 5 } }));
    expect(lastRun(box.state, 'harvest')).toMatchObject({ failures: 1, resetsAt: 5 });
    await expect(recordingRun(context, 'harvest', () => Promise.reject(new Error('down')))).rejects.toThrow('down');
    await recordingRun(context, 'harvest', async () => ({}));
    expect(lastRun(box.state, 'harvest')).toMatchObject({
      failures: 0,
      error: 'down',
      succeededAt: expect.any(Number),
    });
  });

  it('keep a pause until its end, even when damaged', async () => {
    const box = sandbox();
    const { until } = await box.json(['pause', '1.5 Hours']);
    expect(Date.parse(until) - Date.now()).toBeGreaterThan(80 * 60_000);
    expect(currentPause(box.state, Date.parse(until) - 1)).toBeDefined();
    expect(currentPause(box.state, Date.parse(until))).toBeUndefined();
    expect((await box.harvest(['pause', '2 months'])).exitCode).toBe(2);
    box.write('state/schedule/pause.json', '{"unt');
    expect(currentPause(box.state, Date.parse(until))).toBeDefined();
  });
});

describe('the settings', () => {
  it.each([{ harvest: '03:30' }, { curate: '0 0 31 2 *' }, { timezone: 'Mars/Olympus' }])('refuse %o', (settings) => {
    expect(daemonSettings.safeParse(settings).error.issues[0].path).toEqual(Object.keys(settings));
  });
});
