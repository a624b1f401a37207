import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { undo } from '../../src/library/journal.js';
import { readLibrary } from '../../src/library/library.js';
import { restoreSkill, snapshot, world } from '../library/support.js';
import { NEXT_DAY, unpackRelease } from './unpack.js';

const TODAY = { asOf: Date.parse(NEXT_DAY) };
const skillsOf = (box) => box.on(0, (context) => readLibrary(context).skills.filter(({ builtIn }) => !builtIn), TODAY);
const projectsOf = async (box) =>
  Object.fromEntries(
    (await skillsOf(box)).flatMap(({ name, status, project }) => (status === 'draft' ? [] : [[name, project]])),
  );

it("writes the project into the release's unedited skills alone, and its own changes can still be undone", async () => {
  const box = unpackRelease(world());
  const [before, listed] = [await skillsOf(box), box.listed()];
  const { proposals } = await box.curate(0, TODAY);
  const after = await skillsOf(box);
  const isDue = ({ project, edited, pinned }) => project !== null && !edited && !pinned;
  expect(before.filter(isDue).length).toBeGreaterThan(2);
  expect(after.map((skill) => (isDue(skill) ? skill.key.project : skill.text))).toEqual(
    before.map((skill) => (isDue(skill) ? skill.project : skill.text)),
  );
  expect(after.map(({ edited }) => edited)).toEqual(before.map(({ edited }) => edited));
  expect(listed).toEqual(expect.arrayContaining(box.listed()));
  expect(proposals.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['merge', 'revision']));

  mkdirSync(join(box.home, '.config/opencode'), { recursive: true });
  await box.curate(0, TODAY);
  expect(Object.keys(snapshot(box.library))).toContain('.archive/reconcile-stocktake/SKILL.unlisted.md');
  expect((await box.on(0, (context) => undo(context, 'reconcile-stocktake'), TODAY)).kind).toBe('archive');
  await box.on(0, (context) => restoreSkill(context, 'reconcile-stocktake'), TODAY);
  expect(existsSync(join(box.home, 'code/bookshop/.claude/skills/reconcile-stocktake/SKILL.md'))).toBe(true);
});

it("keeps the release's skills in their projects when its database is lost, and on a second machine", async () => {
  const [box, second] = [unpackRelease(world()), world()];
  const projects = await projectsOf(box);
  const linked = Object.keys(projects).filter((name) => projects[name] && !box.listed().includes(`./${name}`));
  cpSync(box.library, second.library, { recursive: true });
  for (const file of readdirSync(box.state)) if (file.startsWith('harvest.db')) rmSync(join(box.state, file));
  for (const each of [box, second, box, second]) await each.curate(0, TODAY);
  expect(await projectsOf(box)).toEqual(projects);
  expect(linked.length).toBeGreaterThan(2);
  expect(linked.filter((name) => second.listed().includes(`./${name}`))).toEqual([]);
  expect(existsSync(join(box.home, 'code/bookshop/.claude/skills/bookshop-lessons/SKILL.md'))).toBe(true);
});
