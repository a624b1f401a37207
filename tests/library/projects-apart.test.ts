import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { addEntry } from '../../src/learn/profile/by-hand.js';
import { archiving } from '../../src/library/changes.js';
import { undo, withLibrary } from '../../src/library/journal.js';
import { readLibrary, requireSkill } from '../../src/library/library.js';
import { checkLinks } from '../../src/library/links.js';
import { reviseSkill } from '../../src/library/revise.js';
import { readLogs } from '../../src/logs/ingest.js';
import { linkForAgents } from '../../src/runs/share/agents.js';
import { hasClaude, listedSkills } from '../support/real-claude.js';
import { byCopy, machine } from './machines.js';
import { repository, restoreSkill, snapshot, world } from './support.js';

const projectOf = (box, name) => box.on(1, (context) => requireSkill(readLibrary(context), name).project);
const linkProblems = (box) => box.on(1, (context) => checkLinks(context, readLibrary(context)).problems);
/** What OpenCode's pattern finds in the home folder. */
const foundByOpenCode = (box) => Object.keys(snapshot(box.library)).filter((path) => path.endsWith('/SKILL.md'));

it.each([
  ['deleted', (box) => rmSync(box.checkout, { recursive: true })],
  ['moved', (box) => renameSync(box.checkout, `${box.checkout}-moved`)],
  ['replaced', (box) => box.git(box.checkout, 'remote', 'set-url', 'origin', 'git@github.com:globex/shop.git')],
  [
    'excluded after the database is lost',
    (box) => {
      box.configure({ projects: { exclude: ['shop'] } });
      box.loseDatabase();
    },
  ],
])('shows a skill nowhere else when its checkout is %s', async (how, happen) => {
  const box = await machine();
  await box.add('ship', { project: 'shop' });
  await box.on(0, linkForAgents);
  happen(box);
  await box.curate(1);
  const { links, problems } = await box.on(1, linkForAgents);
  expect([box.listed(), links, existsSync(join(box.home, '.agents'))]).toEqual([[], [], false]);
  expect(problems).toEqual([expect.objectContaining({ skill: 'ship', kind: 'no-folder' })]);
  expect(box.isLinked('ship')).toBe(how.startsWith('excluded'));
});

it('leaves the links in a folder that it cannot look into, and tells a missing one', async () => {
  const box = await machine();
  await box.add('ship', { project: 'shop' });
  const exclude = box.read(join(box.checkout, '.git/info/exclude'));
  // A loop of links fails for root too, which a lack of permission does not.
  const claude = join(box.checkout, '.claude');
  renameSync(claude, `${claude}-real`);
  symlinkSync(claude, claude);
  await box.curate(1);
  expect([box.listed(), box.read(join(box.checkout, '.git/info/exclude'))]).toEqual([[], exclude]);
  expect(await linkProblems(box)).toMatchObject([{ kind: 'blocked' }]);
  unlinkSync(claude);
  expect(await linkProblems(box)).toMatchObject([{ kind: 'missing' }]);
});

it('links into a folder without git, unless other projects lie in it', async () => {
  const box = world();
  const folders = ['notes', 'code', 'code/inner', 'home'].map((name) => join(box.root, name));
  for (const cwd of folders) {
    mkdirSync(cwd, { recursive: true });
    box.talk(0, undefined, { cwd });
  }
  await box.on(0, readLogs);
  for (const project of ['notes', 'code', 'home']) await box.add(`of-${project}`, { project });
  expect(readdirSync(join(folders[0], '.claude/skills'))).toEqual(['of-notes']);
  expect([existsSync(join(folders[1], '.claude')), readdirSync(join(box.claudeDir, 'skills'))]).toEqual([
    false,
    ['auto'],
  ]);
  expect(box.listed()).toEqual([]);
});

it('does not hand a skill to a namesake without a remote after the database is lost', async () => {
  const box = await machine('first/app', null);
  await box.add('ship', { project: 'app' });
  rmSync(box.logs, { recursive: true });
  const second = repository(box, 'second/app');
  box.loseDatabase();
  await box.curate(1);
  await box.curate(2);
  expect([existsSync(join(second, '.claude')), box.listed()]).toEqual([false, []]);
});

it('keeps a private name out of the frontmatter, and finds the project all the same', async () => {
  const [a, b] = [
    await machine('globex', 'git@github.com:globex/api.git'),
    await machine('api', 'https://github.com/Globex/api'),
  ];
  await a.on(0, (context) => addEntry(context, 'private', 'Globex', { standIn: '<client>' }));
  await a.add('ship', { project: 'globex' });
  byCopy(a, b)();
  await b.run();
  expect(JSON.stringify([snapshot(a.library), snapshot(join(a.library, '.machines'))])).not.toMatch(
    new RegExp(`globex|${a.root}`, 'i'),
  );
  expect([await projectOf(a, 'ship'), await projectOf(b, 'ship'), b.isLinked('ship')]).toEqual(['globex', 'api', true]);
});

async function withOpenCode() {
  const box = await machine();
  for (const name of ['general', 'old']) await box.add(name);
  await box.add('ship', { project: 'shop' });
  box.write(join(box.library, 'ship/notes.md'), 'Notes.');
  await box.on(1, (context) =>
    withLibrary(context, (commit) => commit(archiving(context, requireSkill(readLibrary(context), 'old')))),
  );
  mkdirSync(join(box.home, '.config/opencode'), { recursive: true });
  await box.curate(1);
  return box;
}

it("keeps archived skills and projects' skills from OpenCode, through undo, restore and revision", async () => {
  const box = await withOpenCode();
  expect(foundByOpenCode(box)).toEqual(['general/SKILL.md']);
  await box.on(1, undo);
  expect(foundByOpenCode(box)).toEqual(['general/SKILL.md', 'old/SKILL.md']);
  box.change('old', (text) => text.replace('status: active', 'status: archived'));
  await box.curate(1);
  expect(foundByOpenCode(box)).toEqual(['general/SKILL.md']);
  await box.on(1, (context) => restoreSkill(context, 'old'));
  expect(box.skillText('old')).toContain('status: active');

  await box.on(1, linkForAgents);
  await box.on(1, (context) =>
    reviseSkill(context, 'ship', { description: 'New.', body: 'Anew.' }, { reason: 'News.' }),
  );
  for (const shelf of ['.claude', '.agents']) {
    const read = (file) => box.read(join(box.checkout, shelf, 'skills/ship', file));
    expect([read('SKILL.md'), read('notes.md')]).toEqual([expect.stringContaining('Anew.'), 'Notes.']);
  }
  rmSync(join(box.home, '.config'), { recursive: true });
  await box.curate(2);
  expect([foundByOpenCode(box).length, box.isLinked('ship')]).toEqual([3, true]);
});

it('has a machine without OpenCode follow one with it', async () => {
  const [a, b] = [await withOpenCode(), await machine()];
  byCopy(a, b)();
  await b.curate(1);
  expect([foundByOpenCode(b), b.isLinked('ship')]).toEqual([['general/SKILL.md'], true]);
});

it.skipIf(!hasClaude)('has Claude Code load a renamed skill in its project alone', async () => {
  const box = await withOpenCode();
  expect(await listedSkills(box, box.checkout)).toContain('ship');
  expect((await listedSkills(box, box.home)).filter((name) => /ship|old/.test(name))).toEqual([]);
});
