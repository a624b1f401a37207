import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { committedExample, exampleFrom } from '../../demo/example.js';
import { playStory } from '../../demo/story.js';
import { checkout, createSandbox } from '../support/sandbox.js';

describe('the demo', () => {
  const printed = [];
  let box = { root: '', remove() {} };
  let example = {};

  beforeAll(async () => {
    box = createSandbox();
    await playStory(join(box.root, 'demo'), (text) => printed.push(text));
    example = await exampleFrom(join(box.root, 'demo'));
  });
  afterAll(() => box.remove());

  it('makes the committed skills-auto/ and .archive/', () => {
    expect(committedExample(checkout), 'Refresh them with: npm run demo -- --update').toEqual(example);
  });

  it('says that its conversations are made up', () => {
    expect(printed[0]).toContain('made up');
  });

  it('shows a real stop', () => {
    expect(printed.join()).toMatch(/The hook answers:\s+skill-harvester stopped this.*\n.*pnpm e2e:headless/);
  });

  it('ends with a stale skill, an archived one and a merge proposal', () => {
    expect(example['skills-auto/import-supplier-prices/SKILL.md']).toContain('status: stale');
    expect(example['.archive/reconcile-stocktake/SKILL.md']).toContain('status: archived');
    expect(example['skills-auto/.curator-proposals.md']).toMatch(/^## merge-\w+: Merge .*import-supplier-prices/m);
  });

  it('shows that the repeats have stopped', () => {
    expect(printed.at(-1)).toMatch(/0 repeats in [1-9]\d* conversations/);
  });

  it('harvests every skill that its later conversations load, under that name', () => {
    for (const name of ['add-migration', 'bookshop-lessons', 'publish-site', 'sync-distributor-feed']) {
      expect(example[`skills-auto/${name}/SKILL.md`]).toContain('status: active');
    }
  });

  it('leaves no path of this machine in the example', () => {
    for (const path of [box.root, checkout, process.execPath]) expect(JSON.stringify(example)).not.toContain(path);
  });
});
