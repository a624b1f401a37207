import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decide } from '../../src/curate/proposals/decide.js';
import { takeStock } from '../../src/curate/stock.js';
import { shelveSkill } from '../../src/library/erase.js';
import { publishedLessons } from '../../src/library/lesson-lines.js';
import { readLibrary, requireSkill } from '../../src/library/library.js';
import { removeLinks } from '../../src/library/links.js';
import { setPinned } from '../../src/library/overrule.js';
import { readLogs } from '../../src/logs/ingest.js';
import { linkForAgents } from '../../src/runs/share/agents.js';
import { addVerdict } from '../../src/store/verdicts.js';
import { NEXT_DAY, unpackRelease } from '../release/unpack.js';
import { forget } from '../runs/forget/support.js';
import { lesson } from '../support/lesson.js';
import { byCopy, machine } from './machines.js';
import { world } from './support.js';

// Where two features meet: category folders, links, OpenCode, a second machine and a lost database.

const skillOf = (box, name, options) => box.on(9, (context) => requireSkill(readLibrary(context), name), options);
const say = (box, verdict, id) => box.on(1, (context) => decide(context, [{ id, verdict }]));
const usesOf = async (box, name) => {
  await box.on(9, readLogs);
  const stock = await box.on(9, takeStock);
  return stock.usesOf(requireSkill(stock, name)).length;
};

function moveToCategory({ library }, name) {
  mkdirSync(join(library, 'ops'), { recursive: true });
  renameSync(join(library, name), join(library, 'ops', name));
}

describe('a skill in a category folder', () => {
  it("keeps its links out of git's sight from run to run, and loses them at uninstall", async () => {
    const box = await machine();
    await box.add('ship', { project: 'shop' });
    await box.add('general');
    for (const name of ['ship', 'general']) moveToCategory(box, name);
    await box.on(0, linkForAgents);
    await box.run(1);
    expect([box.isLinked('ship'), box.git(box.checkout, 'status', '--porcelain')]).toEqual([true, '']);
    expect((await box.on(1, linkForAgents)).links).toHaveLength(2);
    await box.on(1, removeLinks);
    expect([box.isLinked('ship'), existsSync(join(box.home, '.agents'))]).toEqual([false, false]);
  });

  it('is not missing while it cannot be read, and keeps its category when it is shelved', async () => {
    const box = world();
    for (const name of ['big', 'ship']) {
      await box.add(name);
      moveToCategory(box, name);
    }
    box.place('ops/big', 'x'.repeat(1_000_001));
    expect((await box.on(1, readLibrary)).missing).toEqual([]);
    await box.on(1, (context) => shelveSkill(context, requireSkill(readLibrary(context), 'ship')));
    expect(await skillOf(box, 'ship')).toMatchObject({ status: 'archived', category: 'ops' });
  });

  it('has its lessons merged by git, as do the rules that the person taught', async () => {
    const box = await machine();
    await box.run();
    box.git(box.library, 'init', '-q');
    await box.run();
    const files = ['shop-lessons/SKILL.md', 'ops/shop-lessons/SKILL.unlisted.md', 'shop-rules/SKILL.md'];
    expect(box.git(box.library, 'check-attr', 'merge', ...files).match(/merge: skill-harvester/g)).toHaveLength(3);
  });
});

it('counts a read of a file that was renamed for OpenCode as a use', async () => {
  const box = await machine();
  mkdirSync(join(box.home, '.config/opencode'), { recursive: true });
  await box.add('ship', { project: 'shop' });
  moveToCategory(box, 'ship');
  const { path } = await skillOf(box, 'ship');
  expect(path).toMatch(/SKILL\.unlisted\.md$/);
  box.talk(1, (talk) => talk.run(`cat ${path}`), { cwd: box.checkout });
  box.talk(2, (talk) => talk.tool('Read', { file_path: path }, 'Ship it.'), { cwd: box.checkout });
  expect(await usesOf(box, 'ship')).toBe(2);
});

describe('a skill that another database wrote', () => {
  it('is used when its link is', async () => {
    const box = await machine();
    await box.add('ship', { project: 'shop' });
    box.loseDatabase();
    box.talk(1, (talk) => talk.skill('ship'), { cwd: box.checkout });
    expect(await usesOf(box, 'ship')).toBe(1);
  });

  it('is not proposed for a merge if it is a skill of lessons', async () => {
    const box = await machine();
    await box.learn(0, lesson());
    box.place('shop-rules', box.skillText('shop-lessons').replace('name: shop-lessons', 'name: shop-rules'));
    box.loseDatabase();
    expect((await box.curate(1)).proposals).toEqual([]);
  });

  it('comes back published after a rejection, and its lessons in their own project', async () => {
    const box = await machine();
    await box.add('ship', { project: 'shop' });
    await box.learn(0, lesson());
    box.loseDatabase();
    await box.on(1, readLogs);
    for (const name of ['ship', 'shop-lessons']) await say(box, 'reject', name);
    for (const id of ['ship', lesson().id]) await say(box, 'restore', id);
    expect(await skillOf(box, 'ship')).toMatchObject({ status: 'active', project: 'shop' });
    const told = publishedLessons(await box.on(1, readLibrary));
    expect(told.map(({ skill }) => skill.project)).toEqual(['shop']);
  });

  it('loses only the lesson of a forgotten conversation, and goes with its project', async () => {
    const box = await machine();
    const evidence = [{ conversation: 'conversation-2', episode: 'e', at: 1, events: [] }];
    const [older, newer] = [lesson(), lesson({ advice: 'Use tabs.', evidence })];
    await box.learn(0, older);
    box.loseDatabase();
    box.talk(1, undefined, { cwd: box.checkout });
    await box.on(1, readLogs);
    await box.learn(1, newer);
    const verdict = { job: newer.id, project: 'shop', at: 1, writer: 'offline', outcome: 'revised', reason: '' };
    const lessons = [{ id: newer.id, conversations: 1 }];
    await box.on(1, ({ db }) => addVerdict(db, box.library, { ...verdict, skill: 'shop-lessons', lessons }));
    await forget(box, 'conversation-2');
    expect(await box.told()).toEqual([older.advice]);
    await forget(box, 'shop');
    expect(await box.told()).toEqual([]);
  });

  it('is held by a pin there, although it was once pinned and unpinned here', async () => {
    const [a, b] = [await machine(), await machine()];
    const send = byCopy(a, b);
    await a.add('ship');
    send();
    for (const pinned of [true, false]) await b.on(1, (context) => setPinned(context, 'ship', pinned));
    await a.on(2, (context) => setPinned(context, 'ship', true));
    send();
    expect((await skillOf(b, 'ship')).pinned).toBe(true);
    await b.on(3, (context) => setPinned(context, 'ship', false));
    expect((await skillOf(b, 'ship')).pinned).toBe(false);
  });

  it('stays where the release had it, if it is pinned before the first run or lies in a category', async () => {
    const [box, today] = [unpackRelease(world(), { logs: false }), { asOf: Date.parse(NEXT_DAY) }];
    for (const file of readdirSync(box.state)) if (file.startsWith('harvest.db')) rmSync(join(box.state, file));
    box.place('ops/flush', '---\nname: flush\ndescription: Flush the cache.\nauthor: auto\n---\nFlush it.\n');
    const { text } = await skillOf(box, 'bookshop-lessons', today);
    await box.on(0, (context) => setPinned(context, 'bookshop-lessons', true), today);
    await box.curate(0, today);
    expect(await skillOf(box, 'bookshop-lessons', today)).toMatchObject({ project: 'bookshop', pinned: true, text });
    expect(box.listed()).toContain('./ops/flush');
  });
});
