import { appendFileSync, chmodSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readLog } from '../../src/daemon/log.js';
import { eventsOfKind } from '../../src/store/conversations.js';
import { lastDaemon, lastRun, saveDaemon } from '../../src/store/schedule.js';
import { descendants, eventually, routine, saveRoutines, survivors } from '../support/daemon.js';
import { sandbox } from '../support/sandbox.js';

const EVERY_SECOND = '* * * * * *';
const QUICK = { readDelaySeconds: 0, quietMinutes: 0 };

async function start(box, daemon = {}, settings = {}) {
  box.configure({ ...settings, daemon: { ...QUICK, ...daemon } });
  const process = box.harvest(['daemon']);
  onTestFinished(async () => {
    process.kill();
    await process;
  });
  await eventually(() => lastDaemon(box.state)?.pid === process.pid);
  return { process, log: () => readLog(join(box.state, 'logs')).map(({ msg }) => msg) };
}

/** A claude that never answers, ignores SIGTERM and has a child of its own. */
function hungClaude(box) {
  const script = box.write('bin/claude', `#!/bin/sh\ntrap '' TERM\nsleep 300 &\n: > ${box.root}/called\nwait\n`);
  chmodSync(script, 0o755);
  saveRoutines(box.logs);
  return () => existsSync(join(box.root, 'called'));
}

describe('harvest daemon', () => {
  it('follows a log folder that appears later, then new lines, then a new project', async () => {
    const box = sandbox();
    const { db } = await box.context();
    const stored = (count) => eventually(() => eventsOfKind(db, 'prompt').length === count);
    await start(box);
    const conversation = routine('one');
    const file = conversation.save(box.logs);
    await stored(1);
    await sleep(1500);
    appendFileSync(file, `${JSON.stringify(conversation.prompt('and once more').records.at(-1))}\n`);
    await stored(2);
    routine('two', { cwd: '/home/dev/other' }).save(box.logs);
    await stored(3);
    expect(eventsOfKind(db, 'command')).toHaveLength(8);
  });

  it('harvests and curates on schedule with no claude, and applies a box that is ticked', async () => {
    const box = sandbox();
    saveRoutines(box.logs);
    const { process, log } = await start(box, { harvest: EVERY_SECOND, curate: EVERY_SECOND });
    await eventually(() => lastRun(box.state, 'harvest').succeededAt && lastRun(box.state, 'curate').succeededAt);
    box.configure({ daemon: QUICK });
    await eventually(() => log().includes('Settings changed.') && !lastDaemon(box.state).running);

    const proposals = join(box.library, '.curator-proposals.md');
    writeFileSync(proposals, box.read(proposals).replace('- [ ] accept', '- [x] accept'));
    await eventually(async () => (await box.json(['status'])).library.active === 1);
    process.kill('SIGTERM');
    expect((await process).exitCode).toBe(0);
    expect(log().join('\n')).toMatch(/Finished: waiting [a-z-]+/);
  });

  it('makes up for missed nights once, and not while the logs are busy', async () => {
    const box = sandbox();
    const next = { at: 0, waitsFor: 'schedule' };
    const firstStartedAt = Date.now() - 3 * 86_400_000;
    saveDaemon(box.state, {
      firstStartedAt,
      startedAt: 0,
      pid: 1,
      next: { harvest: next, curate: next },
      problems: [],
    });
    routine('one').save(box.logs);
    const harvest = `0 ${(new Date().getUTCHours() + 12) % 24} * * *`;
    const { log } = await start(box, { harvest, curate: '0 0 29 2 *', quietMinutes: 30 });
    await eventually(() => log().some((line) => line.startsWith('Read ')));
    expect((await box.json(['status'])).harvest).toMatchObject({ lastSuccess: null, waitsFor: 'quiet' });

    box.configure({ daemon: { ...QUICK, harvest, curate: '0 0 29 2 *' } });
    await eventually(() => lastDaemon(box.state).next.harvest.at > Date.now() + 3_600_000);
    expect(log().filter((line) => line === 'Started.')).toHaveLength(1);
  });

  it('reports a missing claude and bad settings, and goes on with the old ones', async () => {
    const box = sandbox();
    routine('secret', { cwd: '/home/dev/client' }).save(box.logs);
    await start(box, { harvest: '*/2 * * * * *' }, { projects: { exclude: ['client'] } });
    expect((await box.json(['status'])).problems).toContainEqual(expect.stringContaining('find none'));
    box.configure({ daemon: { harvest: 'at night' } });
    await eventually(() => lastDaemon(box.state).problems.length > 1);
    const brokenAt = Date.now();
    await eventually(() => lastRun(box.state, 'harvest').succeededAt > brokenAt + 1000);
    expect((await box.harvest(['logs', '--errors'])).stdout).toMatch(/old settings.*config.yaml:2: daemon.harvest/);
    box.configure({ daemon: QUICK, writer: 'offline', projects: { exclude: ['client'] } });
    await eventually(() => lastDaemon(box.state).problems.length === 0);
    expect((await box.json(['status'])).logs.conversations).toBe(0);
  });

  it('refuses to start beside another, and runs nothing while paused', async () => {
    const box = sandbox();
    await box.json(['pause', '2h']);
    const { process } = await start(box, { harvest: EVERY_SECOND });
    const second = await box.harvest(['daemon']);
    expect([second.exitCode, second.stderr]).toEqual([1, expect.stringContaining(`process ${process.pid}`)]);
    await sleep(2500);
    expect(await box.json(['status'])).toMatchObject({ running: true, paused: true, harvest: { lastSuccess: null } });
    await box.json(['resume']);
    await eventually(() => lastRun(box.state, 'harvest').succeededAt);
  });

  it('ends on SIGTERM with status 0 and no child, while a run by hand waits its turn', async () => {
    const box = sandbox();
    const isCalled = hungClaude(box);
    const { process } = await start(box, { harvest: EVERY_SECOND });
    await eventually(isCalled);
    const children = descendants(process.pid);
    expect(children.length).toBeGreaterThan(2);
    expect(Math.min(...children.map(({ nice }) => nice))).toBeGreaterThanOrEqual(10);

    const byHand = box.harvest(['--now', '--writer', 'offline']);
    await new Promise((resolve) => byHand.stderr.once('data', resolve));
    process.kill('SIGTERM');
    expect((await process).exitCode).toBe(0);
    expect(survivors(children)).toEqual([]);
    expect(await byHand).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('Waiting for harvest daemon') });
    expect(lastRun(box.state, 'harvest')).toEqual({ failures: 0, succeededAt: expect.any(Number) });
  });

  it('leaves no child after kill -9, and can be started again', async () => {
    const box = sandbox();
    const isCalled = hungClaude(box);
    const { process } = await start(box, { harvest: EVERY_SECOND });
    await eventually(isCalled);
    const children = descendants(process.pid);
    process.kill('SIGKILL');
    await eventually(() => survivors(children).length === 0, 15_000);
    await start(box);
    expect((await box.json(['status'])).running).toBe(true);
  });

  it('stops a run that takes too long, backs off, and is not healthy', async () => {
    const box = sandbox();
    hungClaude(box);
    await start(box, { harvest: EVERY_SECOND, timeoutMinutes: 0.05 });
    await eventually(() => lastDaemon(box.state).next.harvest.waitsFor === 'retry');
    chmodSync(join(box.bin, 'claude'), 0o644);
    expect(await box.json(['status'])).toMatchObject({
      running: true,
      healthy: false,
      harvest: { failures: 1, lastError: expect.stringContaining('daemon.timeoutMinutes') },
    });
    expect(statSync(join(box.state, 'logs/daemon.log')).mode & 0o777).toBe(0o600);
  });
});
