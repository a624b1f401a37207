import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lineOf } from '../../src/common/lesson.js';
import { acceptDrafts, decide } from '../../src/curate/proposals/decide.js';
import { addLessons } from '../../src/library/lesson-changes.js';
import { lessonPlaces, retiredElsewhere } from '../../src/library/lesson-places.js';
import { readLibrary, requireSkill } from '../../src/library/library.js';
import { proposalsFile } from '../../src/library/machines.js';
import { setPinned } from '../../src/library/overrule.js';
import { removeBuiltIns } from '../../src/library/plugin.js';
import { reviseSkill } from '../../src/library/revise.js';
import { runNight } from '../../src/runs/night/night.js';
import { saveLessons } from '../../src/store/lessons.js';
import { lesson } from '../support/lesson.js';
import { byCopy, byGit, machine } from './machines.js';
import { OFFLINE, RISKY, snapshot } from './support.js';

const [one, two, three, four] = ['One.', 'Two.', 'Three.', 'Four.'].map((advice) => lesson({ advice }));
const without = (advice) => (text) => text.replace(new RegExp(`^- ${advice}.*\n`, 'm'), '');
const dropbox = (file) => file.replace(/(\.\w+)?$/, ' (Kopie mit Konflikten von Desk 2026-01-05)$1');
const problemsOn = (box) => box.on(1, (context) => readLibrary(context).problems);

async function pair(connect = byCopy, name = 'shop', remote = undefined) {
  const [a, b] = [await machine(), await machine(name, remote)];
  const send = await connect(a, b);
  const sync = async (day = 1) => {
    send();
    for (const box of [a, b]) await box.run(day);
    send();
  };
  return { a, b, send, sync };
}

describe.each([
  ['git', byGit],
  ['Syncthing', byCopy],
  ['Dropbox', (a, b) => byCopy(a, b, dropbox)],
])('through %s', (_, connect) => {
  it('joins the lessons of two machines that each began the skill, and keeps one that both wrote once', async () => {
    const { a, b, sync } = await pair(connect);
    await a.learn(0, one, two);
    await b.learn(1, { ...two, advice: 'Two, in other words.' }, { ...three, errors: ['boom'] });
    await a.add('from-a');
    await b.add('from-b');
    await sync();
    await sync();
    for (const box of [a, b]) {
      expect(await box.told()).toEqual(['One.', 'Three.', 'Two, in other words.']);
      expect([box.isLinked('shop-lessons'), await problemsOn(box)]).toEqual([true, []]);
      expect(box.listed().filter((name) => /from|lessons/.test(name))).toEqual(['./from-a', './from-b']);
    }
    expect(await a.on(1, (context) => requireSkill(readLibrary(context), 'shop-lessons').edited)).toBe(false);
    expect(a.skillText('shop-lessons')).not.toContain('None seen');
    expect(snapshot(join(a.library, 'shop-lessons'))).toEqual(snapshot(join(b.library, 'shop-lessons')));
  });

  it('keeps an edit, a deletion and additions made on both between two syncs', async () => {
    const { a, b, sync } = await pair(connect);
    await a.learn(0, one, two, three);
    await sync();
    a.change('shop-lessons', (text) => without('Three')(text).replace('- Two.', '- Two, as I put it.'));
    await b.learn(2, four);
    b.change('shop-lessons', (text) => without('One')(text).replace('- Four.', '- Mine.\n- Four.'));
    await sync(3);
    for (const box of [a, b]) {
      expect(await box.told()).toEqual(['Four.', 'Mine.', 'Two, as I put it.']);
      const places = await box.on(3, lessonPlaces);
      expect([one, three].map(({ id }) => places.get(id).state)).toEqual(['removed', 'removed']);
    }
  });
});

it('links into a checkout of another name, and not into a namesake', async () => {
  const { a, b, sync } = await pair(byCopy, 'store');
  const stranger = await machine('shop', 'git@github.com:globex/shop.git');
  await a.add('ship', { project: 'shop' });
  await a.learn(0, one);
  await sync();
  byCopy(a, stranger)();
  await stranger.run();
  expect([b.isLinked('ship'), stranger.isLinked('ship')]).toEqual([true, false]);
  expect([...b.listed(), ...stranger.listed()]).not.toContain('./ship');
  expect(a.skillText('ship')).toContain('  project: shop\n  remote: github.com/acme/shop\n');

  await b.learn(1, two);
  const revise = (context) => reviseSkill(context, 'ship', { description: 'New.', body: 'New.' }, { reason: 'News.' });
  expect(await b.on(1, revise)).toBe('revised');
  await sync();
  expect(a.skillText('shop-lessons')).toContain('Two.');
  expect(await a.on(1, (context) => requireSkill(readLibrary(context), 'ship').edited)).toBe(false);
});

it('writes a lesson once that both machines have counted, whatever each calls the project', async () => {
  const { a, b, sync } = await pair(byCopy, 'store');
  for (const box of [a, b]) {
    for (const day of [1, 2, 3]) {
      box.talk(day, (talk) => talk.fail('npm run lint', 'npm error Missing script: "lint"').run('make lint', 'ok'), {
        cwd: box.checkout,
      });
    }
    await box.on(4, (context) => runNight(context, { writer: 'offline' }));
    await box.on(4, acceptDrafts);
    expect(await box.told()).toHaveLength(1);
  }
  await sync(5);
  const lines = ['shop-lessons', 'store-lessons'].flatMap((name) => a.skillText(name).match(/<!-- lesson/g) ?? []);
  expect([lines.length, await b.told()]).toEqual([1, [expect.stringContaining('make lint')]]);
});

it('does not merge the skills of two projects with one name', async () => {
  const { a, b, sync } = await pair(byCopy, 'shop', 'git@github.com:globex/shop.git');
  await a.learn(0, one);
  await b.learn(0, two);
  await sync();
  const linked = (box) => Object.values(readdirSync(join(box.checkout, '.claude/skills'))).map(box.skillText);
  expect(linked(a)).toEqual([expect.stringMatching(/^(?![\s\S]*Two\.)[\s\S]*One\./)]);
  expect(linked(b)).toEqual([expect.stringMatching(/^(?![\s\S]*One\.)[\s\S]*Two\./)]);
});

it('settles the markers that git leaves without our merge, and only reports those in an edited job', async () => {
  const { a, b, send, sync } = await pair(byGit);
  await a.learn(0, one);
  await a.add('ship', { project: 'shop' });
  await sync();
  await b.on(1, removeBuiltIns);
  expect(b.read(join(b.library, '.git/config'))).not.toContain('skill-harvester');
  await a.learn(2, two);
  await b.learn(2, three);
  for (const box of [a, b]) box.change('ship', (text) => text.replace('shipy', box.root));
  expect(send).toThrow();
  const marked = b.skillText('ship');
  expect(b.skillText('shop-lessons')).toContain('<<<<<<<');

  const { unsynced, problems } = await b.curate(3);
  expect(await b.told()).toEqual(['One.', 'Three.', 'Two.']);
  expect([unsynced, b.skillText('ship'), b.listed()]).toEqual([true, marked, expect.not.arrayContaining(['./ship'])]);
  expect(problems.map(({ message }) => message)).toEqual([expect.stringMatching(/ship.SKILL\.md.*conflict markers/)]);
});

it('reports a conflicted copy that the person edited, and keeps it', async () => {
  const { a, b, sync } = await pair();
  await a.add('ship');
  await sync();
  for (const box of [a, b]) box.change('ship', (text) => `${text}${box.root}\n`);
  await sync();
  const [{ path, message }] = (await a.curate(2)).problems;
  expect([a.read(path), a.skillText('ship')]).toEqual([
    expect.stringContaining(b.root),
    expect.stringContaining(a.root),
  ]);
  expect(message).toContain('conflicted copy');

  rmSync(path);
  for (const box of [a, b]) box.write(join(box.library, 'ship/scripts/go.sh'), box.root);
  a.write(join(a.library, 'ship/minutes (draft of 2026-01-05).md'), 'Mine.');
  await sync();
  expect((await problemsOn(b)).map((problem) => b.read(problem.path))).toEqual([b.root]);
});

it('tells the other machine what was rejected, and gives each its own proposals', async () => {
  const { a, b, send, sync } = await pair();
  await a.add('ship');
  await sync();
  const { proposal } = await a.on(1, (context) => {
    saveLessons(context.db, [one]);
    return addLessons(context, 'shop', [lineOf(one)], [RISKY]);
  });
  await a.on(1, (context) =>
    decide(
      context,
      [proposal, 'ship'].map((id) => ({ id, verdict: 'reject' })),
    ),
  );
  for (const box of [a, b]) await box.add('waiting', { waits: [OFFLINE] });
  for (const box of [a, b]) await box.curate(2);
  expect(send()).toEqual([]);

  expect((await b.on(2, lessonPlaces)).has(one.id)).toBe(true);
  const retired = await b.on(2, (context) => retiredElsewhere(context, readLibrary(context)));
  expect(retired).toEqual([{ id: one.id, text: 'One.', project: 'shop' }]);
  expect(await problemsOn(b)).toEqual([]);
  expect(await a.on(2, proposalsFile)).toBe(join(a.library, '.curator-proposals.md'));
  expect(b.read(await b.on(2, proposalsFile))).toContain('waiting');
});

it('keeps a skill alive by a use or a pin on either, and demotes only as far as it has heard', async () => {
  const { a, b, send, sync } = await pair();
  for (const name of ['used', 'pinned', 'idle']) await a.add(name);
  await sync();
  await a.on(1, (context) => setPinned(context, 'pinned', true));
  await b.curate(1);
  b.work(2, 20);
  a.talk(30, (talk) => talk.skill('auto:used'));
  await a.curate(40);
  expect([(await b.curate(40)).moved, b.said.at(-1)]).toEqual([{}, expect.stringContaining('known only until')]);
  send();
  expect((await b.curate(41)).moved).toEqual({ idle: 'stale' });
});

it('demotes nothing and misses nothing while a skill is on its way', async () => {
  const { a, b, send, sync } = await pair();
  for (const name of ['idle', 'moving']) await a.add(name);
  await sync();
  await a.curate(1);
  a.work(2, 20);
  await b.curate(40);
  send();
  rmSync(join(a.library, 'moving'), { recursive: true });
  expect(await a.curate(40)).toMatchObject({ unsynced: true, moves: [], proposals: [] });
  const { moved, proposals } = await a.curate(40, { adopt: true });
  expect([moved, proposals.map(({ kind }) => kind)]).toEqual([{ idle: 'stale' }, ['missing']]);
});

it('loses neither projects, pins, deletions nor authorship with the database', async () => {
  const a = await machine();
  await a.add('ship', { project: 'shop' });
  await a.learn(0, one, two);
  await a.on(0, (context) => setPinned(context, 'ship', true));
  a.change('shop-lessons', without('One'));
  a.loseDatabase();
  await a.run(1);
  expect([a.listed(), a.isLinked('ship')]).toEqual([expect.not.arrayContaining(['./ship']), true]);
  expect(await a.curate(1)).toMatchObject({ unsynced: false });
  const ship = await a.on(1, (context) => requireSkill(readLibrary(context), 'ship'));
  expect(ship).toMatchObject({ project: 'shop', pinned: true, edited: false });
  expect([await a.told(), (await a.on(1, lessonPlaces)).get(one.id).state]).toEqual([['Two.'], 'removed']);
  expect(existsSync(join(a.library, '.curator-proposals.md'))).toBe(false);
});
