import { expect, it } from 'vitest';
import { firstMonth } from '../../../demo/conversations.js';
import { decide } from '../../../src/curate/proposals/decide.js';
import { addEntry } from '../../../src/learn/profile/by-hand.js';
import { scanLogs } from '../../../src/learn/scan.js';
import { undo } from '../../../src/library/journal.js';
import { reviseSkill } from '../../../src/library/revise.js';
import { listProposals } from '../../../src/store/proposals.js';
import { addVerdict, listVerdicts } from '../../../src/store/verdicts.js';
import { OFFLINE, world } from '../../library/support.js';
import { addReleases, draftWith, good, names, night, PASS, withOneJob } from '../../runs/night/fixture.js';
import { edit, profileIn, scanned } from './support.js';

const survey = { patterns: [] };
const drafts = ({ sent }) => sent.filter(({ purpose }) => purpose === 'draft');
const reject = (box, id, reason) => box.on(1, (context) => decide(context, [{ id, verdict: 'reject', reason }]));

it('tells the writer, and why names the entries', async () => {
  const box = withOneJob();
  const context = await box.context();
  await addEntry(context, 'expertise', 'make');
  await addEntry(context, 'likes', 'tabs', { project: 'another' });
  const run = await night(box, { draft: good, review: PASS, survey });
  expect(profileIn(drafts(run)[0])).toEqual(['expert in: make']);
  expect((await box.json(['why', 'publish-site'])).profile).toMatchObject([{ section: 'expertise', text: 'make' }]);
});

it.each([
  [
    'claude',
    { draft: { ...draftWith('4. Tell the Field Notes readers.'), name: 'publish-field-notes' }, review: PASS, survey },
  ],
  ['offline', undefined],
])('keeps a private name out of a new skill by the %s writer', async (_writer, script) => {
  const box = withOneJob();
  await addEntry(await box.context(), 'private', 'field notes', { standIn: '<site>' });
  const { published, waiting } = await night(box, script);
  const [{ path }] = [...published, ...waiting];
  expect(box.read(path)).toContain('make thumbnails');
  expect(path + box.read(path)).not.toMatch(/field.?notes/i);
});

function addPitfall(box) {
  addReleases(box, 6, 12, (talk) =>
    talk
      .fail('make feed', 'error: feed.xml is locked by a stale build')
      .run('make unlock-feed', 'unlocked')
      .run('make feed', 'feed written'),
  );
}

it('sends a revision back that restores a line which the person removed', async () => {
  const box = withOneJob();
  const line = '2. Run `./scripts/check-links.sh public`.\n';
  const [{ path }] = (await night(box, { draft: good, review: PASS, survey })).published;
  edit(box, path, (text) => text.replace(line, ''));
  addPitfall(box);
  const careless = draftWith('4. If the feed is locked, run `make unlock-feed`.');
  const careful = { ...careless, body: careless.body.replace(line, '') };
  const run = await night(box, { draft: [careless, careful], review: PASS, survey });

  expect(drafts(run)[1].prompt).toContain('brings back what the person removed');
  expect(names(run.waiting)).toEqual(['publish-site']);
  const [{ action }] = listProposals(run.context.db, box.library);
  expect(action.content.body).toContain('unlock-feed');
  expect(action.content.body).not.toContain('check-links');
});

it('does not let the offline writer add a line that the person removed', async () => {
  const box = withOneJob();
  const [{ path }] = (await night(box, { draft: good, review: PASS, survey })).published;
  const first = await box.context();
  const { description, body } = draftWith('4. If the feed is locked, run `make unlock-feed`.');
  await reviseSkill(first, 'publish-site', { description, body }, { reason: 'News.' });
  edit(box, path, (text) => text.replace(/^4\. .*\n/m, ''));
  addPitfall(box);
  const { refused, context } = await night(box);
  expect(listVerdicts(context.db, box.library).at(-1)).toMatchObject({ writer: 'offline', outcome: 'revised' });
  expect(refused).toEqual([]);
  expect(
    box.read(path) + JSON.stringify(listProposals(context.db, box.library).map(({ action }) => action)),
  ).not.toContain('make unlock-feed');
});

it('learns from the reason of a rejection, until that is undone', async () => {
  const box = world();
  for (const name of ['alpha', 'beta']) await box.add(name, { waits: [OFFLINE] });
  await reject(box, 'alpha', 'Too long. I know git well.');
  await reject(box, 'beta', 'too obvious');
  expect((await scanned(box, 1)).sort()).toEqual([
    'dislikes: skills rejected as: too obvious',
    'expertise: git',
    'length: short',
  ]);
  await box.on(1, undo);
  expect((await scanned(box, 1)).sort()).toEqual(['expertise: git', 'length: short']);
});

async function ranked(box) {
  return (await box.on(30, scanLogs)).candidates.filter(({ ready }) => ready);
}

function withFirstMonth() {
  const box = world();
  for (const talk of firstMonth()) talk.save(box.logs);
  return box;
}

it('ranks an interest higher and a dislike lower', async () => {
  const box = withFirstMonth();
  const placeOf = async () => (await ranked(box)).findIndex(({ title }) => /publish/.test(title));
  const before = await placeOf();
  await box.on(30, (context) => addEntry(context, 'likes', 'thumbnails'));
  const liked = await placeOf();
  await box.on(30, (context) => addEntry(context, 'dislikes', 'thumbnails'));
  expect(liked).toBeLessThan(before);
  expect(await placeOf()).toBeGreaterThan(liked);
});

it('holds back a topic after two rejections, and not after one', async () => {
  const box = withFirstMonth();
  const isReady = async () => (await ranked(box)).some(({ title }) => /migration/.test(title));
  for (const name of ['squash-migration', 'test-migration']) await box.add(name, { waits: [OFFLINE] });
  await reject(box, 'squash-migration');
  expect(await isReady()).toBe(true);
  await reject(box, 'test-migration');
  expect(await isReady()).toBe(false);
  const held = (await box.on(30, scanLogs)).candidates.find(({ title }) => /migration/.test(title));
  expect(held.whyNot).toMatch(/dislikes "skills about migration"; harvest profile forget p\w+/);
  await box.on(30, undo);
  expect(await isReady()).toBe(true);
});

it('holds back a kind after three rejections', async () => {
  const box = withFirstMonth();
  const kinds = async () => new Set((await ranked(box)).map(({ kind }) => kind));
  const before = await kinds();
  for (const skill of ['alpha', 'beta', 'gamma']) {
    expect(await kinds()).toContain('request');
    await box.add(skill, { waits: [OFFLINE] });
    const verdict = { job: skill, project: null, at: 0, writer: 'offline', outcome: 'written', skill, reason: '' };
    await box.on(0, ({ db }) =>
      addVerdict(db, box.library, { ...verdict, candidates: [{ kind: 'request', occurrences: [] }] }),
    );
    await reject(box, skill);
  }
  before.delete('request');
  expect(await kinds()).toEqual(before);
});
