import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { decide } from '../../../src/curate/proposals/decide.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { linkForAgents, unlinkFromAgents } from '../../../src/runs/share/agents.js';
import { OFFLINE, repository, world } from '../../library/support.js';

const linksIn = (root) => (existsSync(join(root, '.agents')) ? readdirSync(join(root, '.agents/skills')) : []);

async function withProject() {
  const box = world();
  const shop = repository(box, 'shop');
  await box.on(0, readLogs);
  await box.add('everywhere');
  await box.add('ship', { project: 'shop' });
  await box.add('waiting', { waits: [OFFLINE] });
  return { box, shop };
}

it('links only on request, each skill where it belongs, and out of git status', async () => {
  const { box, shop } = await withProject();
  const worktree = join(box.root, 'shop-fix');
  box.git(shop, 'worktree', 'add', '-q', worktree);
  await box.on(0, linkForAgents, { dryRun: true });
  expect([linksIn(box.home), linksIn(shop)]).toEqual([[], []]);

  expect((await box.json(['link'])).links).toHaveLength(3);
  expect([box.home, shop, worktree].map(linksIn)).toEqual([['everywhere'], ['ship'], ['ship']]);
  expect(realpathSync(join(shop, '.agents/skills/ship'))).toBe(join(box.library, 'ship'));
  expect(box.git(shop, 'status', '--porcelain') + box.git(worktree, 'status', '--porcelain')).toBe('');
});

it('follows the library until it is told to stop', async () => {
  const { box, shop } = await withProject();
  const exclude = box.read(join(shop, '.git/info/exclude'));
  await box.on(0, linkForAgents);
  const decisions = [
    { id: 'waiting', verdict: 'accept' },
    { id: 'everywhere', verdict: 'reject' },
  ];
  await box.on(1, (context) => decide(context, decisions));
  expect(linksIn(box.home)).toEqual(['waiting']);

  await box.on(1, unlinkFromAgents);
  await box.add('later');
  expect([existsSync(join(box.home, '.agents')), existsSync(join(shop, '.agents'))]).toEqual([false, false]);
  expect(box.read(join(shop, '.git/info/exclude'))).toBe(exclude);
  expect(existsSync(join(shop, '.claude/skills/ship'))).toBe(true);
});

it("leaves the person's own skills, also on uninstalling", async () => {
  const { box, shop } = await withProject();
  await box.add('other');
  const own = box.write(join(box.home, '.agents/skills/everywhere/SKILL.md'), 'mine');
  expect((await box.on(0, linkForAgents)).taken.map(({ skill }) => skill)).toEqual(['everywhere']);
  expect(linksIn(box.home)).toEqual(['everywhere', 'other']);

  await box.json(['uninstall']);
  expect([linksIn(box.home), linksIn(shop), box.read(own)]).toEqual([['everywhere'], [], 'mine']);
  expect(box.read(join(shop, '.git/info/exclude'))).not.toContain('skill-harvester');
});
