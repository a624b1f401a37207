import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { decide } from '../../../src/curate/proposals/decide.js';
import { undo } from '../../../src/library/journal.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { promoteSkill } from '../../../src/runs/share/promote.js';
import { OFFLINE, repository, snapshot, world } from '../../library/support.js';
import { hasClaude, listedSkills } from '../../support/real-claude.js';
import { addReleases, night } from '../night/fixture.js';

async function withProject() {
  const box = world();
  const shop = repository(box, 'shop');
  await box.on(0, readLogs);
  await box.add('ship', { project: 'shop' });
  box.write(join(box.library, 'ship/notes.md'), `See ${shop}/README.md\n`);
  const promote = (name, place = {}, options = {}) =>
    box.on(1, (context) => promoteSkill(context, name, { cwd: box.root, ...place }), options);
  return { box, shop, promote, folder: join(shop, '.claude/skills/ship') };
}

it('makes an ordinary skill that git sees, and undo takes it back exactly', async () => {
  const { box, shop, folder, promote } = await withProject();
  const before = snapshot(box.library);
  await promote('ship', {}, { dryRun: true });
  expect([snapshot(box.library), lstatSync(folder).isSymbolicLink()]).toEqual([before, true]);

  await box.json(['promote', 'ship']);
  expect(box.git(shop, 'status', '--porcelain', '-uall')).toBe(
    '?? .claude/skills/ship/SKILL.md\n?? .claude/skills/ship/notes.md\n',
  );
  expect(box.read(join(folder, 'SKILL.md'))).not.toMatch(/author|status|created/);
  expect(box.read(join(folder, 'notes.md'))).toBe('See ./README.md\n');
  expect(existsSync(join(box.library, 'ship'))).toBe(false);
  expect((await box.curate(200)).proposals).toEqual([]);

  await box.on(200, undo);
  expect([snapshot(box.library), lstatSync(folder).isSymbolicLink()]).toEqual([before, true]);
  expect(box.git(shop, 'status', '--porcelain')).toBe('');
});

it('is not undone over a change by the team', async () => {
  const { box, folder, promote } = await withProject();
  await promote('ship');
  const file = box.write(join(folder, 'SKILL.md'), 'Theirs.');
  await expect(box.on(1, undo)).rejects.toThrow('has changed since');
  expect([box.read(file), existsSync(join(box.library, 'ship'))]).toEqual(['Theirs.', false]);
});

it('refuses a draft, a taken name and a place that is no repository', async () => {
  const { box, shop, promote } = await withProject();
  await box.add('waiting', { waits: [OFFLINE] });
  await box.add('general');
  await expect(promote('waiting')).rejects.toThrow('harvest accept waiting');
  await expect(promote('general')).rejects.toThrow('--to DIR');
  await expect(promote('general', { to: box.home })).rejects.toThrow('not in a git repository');
  box.write(join(shop, '.claude/skills/general/SKILL.md'), 'Theirs.');
  await expect(promote('general', { cwd: shop })).rejects.toThrow('already exists');
  expect(box.listed()).toContain('./general');
});

it('is not written again, and why says where it went', async () => {
  const { box, shop, promote } = await withProject();
  addReleases(box, 0, 6);
  const [{ name }] = (await night(box)).waiting;
  await box.on(1, (context) => decide(context, [{ id: name, verdict: 'accept' }]));
  await promote(name, { to: shop });
  addReleases(box, 6, 14);
  expect(await night(box)).toMatchObject({ published: [], waiting: [] });
  expect((await box.json(['why', name])).status).toBe('promoted');
});

it.skipIf(!hasClaude)("loads in a teammate's clone", { timeout: 120_000 }, async () => {
  const { box, shop, promote } = await withProject();
  await promote('ship');
  box.git(shop, 'add', '.');
  box.git(shop, 'commit', '-qm', 'Add a skill');
  const teammate = world();
  teammate.git(teammate.root, 'clone', '-q', shop, 'shop');
  expect(await listedSkills(teammate, join(teammate.root, 'shop'))).toContain('ship');
});
