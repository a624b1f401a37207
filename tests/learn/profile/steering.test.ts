import { expect, it } from 'vitest';
import { decide } from '../../../src/curate/proposals/decide.js';
import { addEntry } from '../../../src/learn/profile/by-hand.js';
import { steered } from '../../../src/learn/profile/ranking.js';
import { undo } from '../../../src/library/journal.js';
import { saveLessons } from '../../../src/store/lessons.js';
import { OFFLINE, world } from '../../library/support.js';
import { agreeing, draftWith, night, withOneJob } from '../../runs/night/fixture.js';
import { lesson } from '../../support/lesson.js';
import { learned, profileIn } from './support.js';

const reject = (box, id, reason) => box.on(1, (context) => decide(context, [{ id, verdict: 'reject', reason }]));

/** A ready candidate of worth 1, as the profile leaves it. */
async function steer(box, fields) {
  await learned(box, 1);
  const candidate = { ...lesson({ kind: 'request', ...fields }), worth: 1, ready: true };
  return box.on(1, (context) => steered(context, [candidate])[0]);
}

it('tells the writer, and why names the entries', async () => {
  const box = withOneJob();
  const context = await box.context();
  addEntry(context, 'expertise', 'make');
  addEntry(context, 'likes', 'tabs', { project: 'another' });
  const { sent } = await night(box, agreeing);
  expect(profileIn(sent.find(({ purpose }) => purpose === 'draft'))).toEqual(['expert in: make']);
  expect((await box.json(['why', 'publish-site'])).profile).toMatchObject([{ section: 'expertise', text: 'make' }]);
});

it('keeps a private name out of a new skill', async () => {
  const box = withOneJob();
  addEntry(await box.context(), 'private', 'field notes', { standIn: '<site>' });
  const { published, waiting } = await night(box, { ...agreeing, draft: draftWith('Tell the Field Notes readers.') });
  const [{ path }] = [...published, ...waiting];
  expect(box.read(path)).toContain('make thumbnails');
  expect(path + box.read(path)).not.toMatch(/field.?notes/i);
});

it('learns from the reason of a rejection, until that is undone', async () => {
  const box = world();
  for (const name of ['alpha', 'beta']) await box.add(name, { waits: [OFFLINE] });
  await reject(box, 'alpha', 'Too long.');
  await reject(box, 'beta', 'too obvious');
  expect((await learned(box, 1)).sort()).toEqual(['dislikes: skills rejected as: too obvious', 'length: short']);
  await box.on(1, undo);
  expect(await learned(box, 1)).toEqual(['length: short']);
});

it('ranks what is liked higher, and what is disliked lower', async () => {
  const box = world();
  const worths = [];
  for (const section of ['likes', 'dislikes']) {
    await box.on(1, (context) => addEntry(context, section, 'thumbnails'));
    worths.push((await steer(box, { advice: 'Make the thumbnails first.' })).worth);
  }
  expect(worths).toEqual([2, 0.5]);
});

it('holds back a topic after two rejections, and not after one', async () => {
  const box = world();
  const candidate = () => steer(box, { advice: 'Add a migration.' });
  for (const name of ['squash-migration', 'test-migration']) await box.add(name, { waits: [OFFLINE] });
  await reject(box, 'squash-migration');
  expect((await candidate()).ready).toBe(true);
  await reject(box, 'test-migration');
  expect(await candidate()).toMatchObject({ ready: false, whyNot: expect.stringContaining('skills about migration') });
  await box.on(1, undo);
  expect((await candidate()).ready).toBe(true);
});

it('holds back a kind after three rejections', async () => {
  const box = world();
  for (const name of ['alpha', 'beta', 'gamma']) {
    expect((await steer(box)).ready).toBe(true);
    await box.on(0, ({ db }) => saveLessons(db, [lesson({ id: name, kind: 'request' })]));
    await box.add(name, { waits: [OFFLINE] });
    await reject(box, name);
  }
  expect([(await steer(box)).ready, (await steer(box, { kind: 'pitfall' })).ready]).toEqual([false, true]);
});
