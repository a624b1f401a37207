import { describe, expect, it } from 'vitest';
import { readLogs } from '../../../src/logs/ingest.js';
import { completeCall, startCall } from '../../../src/store/spend.js';
import { routine, saveRoutines } from '../../support/daemon.js';
import { sandbox } from '../../support/sandbox.js';

describe('harvest status', () => {
  it("counts a run by hand, what waits and this month's spend, on one screen", async () => {
    const box = sandbox();
    saveRoutines(box.logs);
    const { waiting } = await box.json(['--now']);
    const { db } = await box.context();
    for (const at of [Date.now(), Date.now() - 40 * 86_400_000]) {
      const id = startCall(db, { at, purpose: 'draft', model: 'sonnet', byHand: false, bytes: 1, tokens: 1 });
      completeCall(db, id, { tokens: 1200, costUsd: 0.25 });
    }
    expect(await box.json(['status'])).toMatchObject({
      running: false,
      healthy: true,
      harvest: { lastSuccess: expect.any(String), lastError: null },
      waiting: { drafts: 1, proposals: waiting.length - 1 },
      month: { calls: 1, tokens: 1200, costUsd: 0.25 },
    });
    const { stdout } = await box.harvest(['status']);
    expect(stdout).toContain(`0 published, ${waiting.length} waiting`);
    expect(stdout.split('\n').length).toBeLessThan(24);
  });

  it('says how many conversations were skipped and why', async () => {
    const box = sandbox();
    box.configure({ projects: { exclude: ['client'], new: 'ask' } });
    routine('one', { cwd: '/home/dev/client' }).save(box.logs);
    saveRoutines(box.logs);
    await readLogs(await box.context());
    const { stdout } = await box.harvest(['status']);
    expect(stdout).toContain('1 conversation left out by projects.exclude (client)');
    expect(stdout).toContain('7 conversations waiting for your yes in "harvest init" (shop)');
    expect(stdout).toMatch(/Not healthy +Every conversation is left out/);
  });
});
