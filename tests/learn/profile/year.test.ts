import { statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { addEntry } from '../../../src/learn/profile/by-hand.js';
import { runNight } from '../../../src/runs/night/night.js';
import { storedEntries } from '../../../src/store/profile.js';
import { world } from '../../library/support.js';
import { addReleases, good, PASS } from '../../runs/night/fixture.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { fileOf, lines, profileIn, say } from './support.js';

const REVERSED_IN_WEEK = 10;

// Six new preferences every week, far more than anyone states.
it('over a year, drops a reversed preference by the next run and stops growing', async () => {
  const box = world();
  box.configure({ mining: { survey: false } });
  addReleases(box, 0, 6);
  await box.on(0, (context) => addEntry(context, 'expertise', 'distributed systems'));
  const weeks = [];
  for (let week = 4; week <= 56; week++) {
    const day = 7 * week;
    say(box, day, [0, 1, 2, 3, 4, 5].map((thing) => `I hate gadget${100 + week}x${thing} ${week}${thing}.`).join(' '));
    if (week < REVERSED_IN_WEEK) say(box, day, 'I prefer tabs');
    if (week === REVERSED_IN_WEEK) say(box, day, 'Actually, I prefer spaces now');
    // A dry run leaves the job due, so that any week can show the request that it would send.
    const model = scriptedModel({ draft: good, review: PASS });
    const isSampled = week % 8 === 0 || Math.abs(week - REVERSED_IN_WEEK) <= 1;
    const dry = isSampled && (await box.on(day, (context) => runNight(context, { model }), { dryRun: true }));
    const stored = await box.on(day, async (context) => {
      await runNight(context, { writer: 'offline', only: () => false });
      return storedEntries(context.db);
    });
    const told = dry && profileIn(dry.requests.find(({ purpose }) => purpose === 'draft'));
    weeks[week] = { told, ...stored, fileBytes: statSync(fileOf(box)).size };
  }

  expect(weeks[REVERSED_IN_WEEK - 1].told).toContain('likes: tabs');
  expect(weeks[REVERSED_IN_WEEK].told).toContain('likes: spaces');
  for (const { told, standing } of weeks.slice(REVERSED_IN_WEEK)) {
    expect([...(told || []), ...lines(standing)]).not.toContain('likes: tabs');
    if (told) expect(told[0]).toBe('expert in: distributed systems');
  }
  for (const { standing, forgotten, fileBytes } of weeks.slice(48)) {
    expect([standing.length, forgotten.length]).toEqual([60, 200]);
    expect(fileBytes).toBeLessThan(weeks[20].fileBytes * 1.02);
  }
}, 180_000);
