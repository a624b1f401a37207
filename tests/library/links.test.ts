import { appendFileSync, existsSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { archiving } from '../../src/library/changes.js';
import { undo, withLibrary } from '../../src/library/journal.js';
import { readLibrary, requireSkill } from '../../src/library/library.js';
import { removeLinks } from '../../src/library/links.js';
import { addSkill } from '../../src/library/publish.js';
import { readLogs } from '../../src/logs/ingest.js';
import { hasClaude, listedSkills } from '../support/real-claude.js';
import { newSkill, OFFLINE, repository, world } from './support.js';

async function shop() {
  const box = world();
  const root = repository(box, 'shop');
  await box.on(0, readLogs);
  return { box, root, link: join(root, '.claude/skills/one'), exclude: join(root, '.git/info/exclude') };
}

it("links a project's skill out of git's sight, and leaves no trace when the links are removed", async () => {
  const { box, root, link, exclude } = await shop();
  appendFileSync(exclude, 'mine\r\nno line end');
  const before = box.read(exclude);
  await box.add('one', { project: 'shop' });
  expect(readlinkSync(link)).toBe(join(box.library, 'one'));
  expect(box.listed()).toEqual([]);
  expect(box.git(root, 'status', '--porcelain')).toBe('');

  expect(await box.on(0, removeLinks, { dryRun: true })).toEqual([link]);
  expect(existsSync(link)).toBe(true);
  await box.on(0, removeLinks);
  expect(existsSync(join(root, '.claude'))).toBe(false);
  expect(box.read(exclude)).toBe(before);
});

it('hides the link where .claude/skills is itself a link', async () => {
  const { box, root } = await shop();
  box.write(join(root, '.agents/skills/theirs/SKILL.md'), 'Theirs.');
  mkdirSync(join(root, '.claude'));
  symlinkSync('../.agents/skills', join(root, '.claude/skills'));
  box.git(root, 'add', '.');
  box.git(root, 'commit', '-qm', 'Share skills');
  await box.add('one', { project: 'shop' });
  expect(existsSync(join(root, '.agents/skills/one/SKILL.md'))).toBe(true);
  expect(box.git(root, 'status', '--porcelain')).toBe('');
});

it('makes a link again that git clean removed, and lists the skill nowhere once the folder is gone', async () => {
  const { box, root, link } = await shop();
  await box.add('one', { project: 'shop' });
  box.git(root, 'clean', '-xfdq');
  await box.curate(1);
  expect(existsSync(link)).toBe(true);
  rmSync(root, { recursive: true });
  await box.curate(2);
  expect(box.listed()).toEqual([]);
  expect(box.said.filter((line) => line.startsWith('one cannot be linked into shop'))).toHaveLength(1);
  expect(box.skillText('one')).toContain('description: one. Only for the shop project.');
  expect(existsSync(root)).toBe(false);
});

it("says so when a skill's name is taken in the project, and neither touches nor hides the person's", async () => {
  const { box, root, link } = await shop();
  const theirs = box.write(join(link, 'SKILL.md'), 'Theirs.');
  await box.add('one', { project: 'shop' });
  expect([box.listed(), box.said]).toEqual([[], [expect.stringContaining('already exists')]]);
  expect(box.git(root, 'status', '--porcelain')).toBe('?? .claude/\n');
  await box.on(0, undo);
  expect(box.read(theirs)).toBe('Theirs.');
});

it('makes no link for a library other than the default one', async () => {
  const { box, root } = await shop();
  await box.on(0, (context) => addSkill(context, newSkill('one', { project: 'shop' })), {
    library: join(box.root, 'other'),
  });
  expect(existsSync(join(root, '.claude'))).toBe(false);
  expect(box.read('other/.claude-plugin/plugin.json')).toContain('./one');
});

it.skipIf(!hasClaude)('has Claude Code load listed and linked skills, and no draft or archived one', async () => {
  const { box, root } = await shop();
  const [plain, own] = ['plain', 'own'].map((name) => join(box.root, name));
  for (const tree of [plain, own]) box.git(root, 'worktree', 'add', '-q', tree);
  box.write(join(own, '.claude/skills/theirs/SKILL.md'), 'Theirs.');
  await box.add('zz-listed');
  await box.add('zz-linked', { project: 'shop' });
  await box.add('zz-draft', { waits: [OFFLINE] });
  await box.add('zz-project-draft', { project: 'shop', waits: [OFFLINE] });
  for (const [name, project] of [
    ['zz-archived', null],
    ['zz-project-archived', 'shop'],
  ]) {
    await box.add(name, { project });
    await box.on(1, (context) =>
      withLibrary(context, (commit) => commit(archiving(context, requireSkill(readLibrary(context), name)))),
    );
  }
  const loadedIn = async (cwd) => (await listedSkills(box, cwd)).filter((name) => name.includes('zz-')).sort();
  expect(await loadedIn(box.home)).toEqual(['auto:zz-listed']);
  for (const cwd of [root, plain, own]) expect(await loadedIn(cwd)).toEqual(['auto:zz-listed', 'zz-linked']);
});
