import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { withLibrary } from '../../src/library/journal.js';
import { readLibrary } from '../../src/library/library.js';
import { readLogs } from '../../src/logs/ingest.js';
import { beginEntry, listJournal } from '../../src/store/journal.js';
import { killedDuring, repository, snapshot, world } from './support.js';

const nextStart = (box) => box.on(1, (context) => withLibrary(context, () => readLibrary(context)));

it('leaves a whole library wherever kill -9 stops publishing', async () => {
  let killAt = 1;
  for (let wasKilled = true; wasKilled; killAt++) {
    const box = world();
    const root = repository(box, 'shop');
    await box.on(0, readLogs);
    await box.add('earlier');
    wasKilled = await killedDuring(box, 'publish', 0, killAt);

    // What Claude Code would find before anything of ours runs again.
    expect(box.listed()).toEqual(['./earlier']);
    if (existsSync(join(box.library, 'one'))) expect(box.skillText('one')).toMatch(/Whole\.\n$/);
    expect(box.git(root, 'status', '--porcelain')).toBe('');

    const { skills } = await nextStart(box);
    expect(skills[1]).toMatchObject({ name: 'one', status: 'active', edited: false, project: 'shop' });
    expect(box.read(join(root, '.claude/skills/one/SKILL.md'))).toBe(skills[1].text);
    expect(Object.keys(snapshot(box.library))).toEqual([
      '.claude-plugin/plugin.json',
      '.gitignore',
      'earlier/SKILL.md',
      'one/SKILL.md',
    ]);
  }
  expect(killAt).toBeGreaterThan(8);
});

it('rolls a change back when the person has edited one of its files since the crash', async () => {
  const box = world();
  const [first, second] = [box.place('first', 'new'), box.place('second', 'theirs')];
  const steps = [first, second].map((path) => ({ do: 'write', path, before: 'old', after: 'new' }));
  await box.on(0, ({ db }) => beginEntry(db, box.library, { kind: 'merge', summary: 'Merged', skills: [], steps }, 0));
  await nextStart(box);
  expect([box.read(first), box.read(second)]).toEqual(['old', 'theirs']);
  expect(box.said).toEqual([expect.stringMatching(/^Rolled back .*second.* has changed since/)]);
  expect(await box.on(1, ({ db }) => listJournal(db, box.library))).toEqual([]);
});
