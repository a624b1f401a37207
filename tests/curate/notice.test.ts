import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { describeLibrary } from '../../src/curate/notices.js';
import { markingStale } from '../../src/library/changes.js';
import { withLibrary } from '../../src/library/journal.js';
import { readLibrary } from '../../src/library/library.js';
import { freeName } from '../../src/library/names.js';
import { newsRows } from '../../src/runs/news.js';
import { setHold } from '../../src/store/lessons.js';
import { repository, restoreSkill, timeOf, world } from '../library/support.js';
import { lesson, publishLessons } from '../support/lesson.js';
import { hasClaude, listedSkills } from '../support/real-claude.js';

const scripted = (body = 'Body.', status = 'active') =>
  `---\ndescription: From a script\nauthor: auto\nstatus: ${status}\ncreated: 2020-01-01\n---\n${body}\n`;

/** What moves on each of these days. */
async function movesOn(box, ...days) {
  const moves = [];
  for (const day of days) moves.push((await box.curate(day)).moved);
  return moves;
}

async function withOne() {
  const box = world();
  await box.add('one');
  box.work(0, 15);
  return box;
}

afterEach(() => vi.useRealTimers());

describe('notice', () => {
  it('starts the clock of an adopted skill at adoption, whatever its date and status', async () => {
    const box = world();
    box.place('old', scripted());
    box.place('marked', scripted('Other.', 'stale'));
    box.work(0, 15);
    box.work(201, 215);
    expect(await movesOn(box, 200, 229, 230, 289, 290)).toEqual([
      ...[{}, {}, { old: 'stale' }, {}],
      { old: 'archived', marked: 'archived' },
    ]);
  });

  it('says what is about to go, waits 14 days, and says what went', async () => {
    const box = await withOne();
    const proposals = () => box.read(join(box.library, '.curator-proposals.md'));
    const news = async (day) =>
      (await box.on(day, (context) => newsRows(context, readLibrary(context), []))).map(([kind, , what]) => [
        kind,
        what,
      ]);
    expect(await movesOn(box, 200)).toEqual([{ one: 'stale' }]);
    expect(proposals()).toMatch(/about to be archived.*\n\n- one, not before 2026-08-07\n/);
    expect(await news(200)).toContainEqual(['leaving', 'one (from 2026-08-07)']);
    expect(await movesOn(box, 213, 214)).toEqual([{}, { one: 'archived' }]);
    expect(proposals()).toMatch(/harvest restore NAME`:\n\n- one, on 2026-08-07\n\n## Your notes\n$/);
    expect(await news(214)).toContainEqual(['gone', 'one']);
  });

  it('is given for a skill that an earlier version marked stale without a word', async () => {
    const box = await withOne();
    await box.on(30, (context) =>
      withLibrary(context, (commit) => commit(markingStale(context, readLibrary(context).skills[0]))),
    );
    expect(await movesOn(box, 100, 113, 114)).toEqual([{}, {}, { one: 'archived' }]);
  });

  it('is what init gives of the library', async () => {
    const box = world();
    box.place('theirs', scripted());
    box.place('mine', 'Mine.');
    const found = await box.on(0, describeLibrary, { dryRun: true });
    expect(found).toMatchObject({ skills: 2, curated: 1, text: expect.stringContaining("14 days' notice") });
  });
});

describe('a wrong clock for one night', () => {
  it('archives nothing when it is years ahead, and its marks are taken back', async () => {
    const box = await withOne();
    await box.add('newer', { day: 9 });
    await box.curate(30);
    box.talk(3650);
    expect(await movesOn(box, 3650, 3650, 31)).toEqual([{ newer: 'stale' }, {}, { newer: 'active' }]);
  });

  it('has what it archived early put back', async () => {
    const box = await withOne();
    expect(await movesOn(box, 30, 95, 31)).toEqual([{ one: 'stale' }, { one: 'archived' }, { one: 'active' }]);
    expect(box.listed()).toEqual(['./one']);
  });

  it('does not age a skill that it meets when it is years behind', async () => {
    const box = world();
    box.place('old', scripted());
    box.work(0, 15);
    vi.useFakeTimers({ toFake: ['Date'], now: timeOf(-9000, 0) });
    await box.curate(0, { asOf: undefined });
    vi.useRealTimers();
    expect(await movesOn(box, 100)).toEqual([{}]);
  });
});

describe('a skill that is not called', () => {
  it.each([
    ['a lesson at the start', {}, {}],
    ['a stop', { trigger: { kind: 'command', patterns: ['make test'] }, stops: true }, {}],
    ['only a hint that never came up', { trigger: { kind: 'output' }, errors: ['no such table'] }, 'stale'],
  ])('with %s', async (_what, fields, status) => {
    const box = world();
    const one = lesson({ project: null, ...fields });
    await box.on(0, (context) => publishLessons(context, one));
    box.work(0, 15);
    expect(await movesOn(box, 100)).toEqual([status === 'stale' ? { 'general-lessons': status } : {}]);
    if (status === 'stale') return;
    await box.on(100, ({ db }) => setHold(db, one.id, { kind: 'contradicted', reason: 'Overruled.' }));
    expect(await movesOn(box, 101)).toEqual([{ 'general-lessons': 'stale' }]);
  });

  it("is kept while one of the person's agents, skills or commands names it", async () => {
    const box = world();
    const shop = repository(box, 'shop');
    const names = ['preloaded', 'listed', 'called', 'two-words', 'imported', 'sourced', 'prose', 'elsewhere'];
    for (const name of names) await box.add(name, { project: name === 'elsewhere' ? 'app' : null });
    box.write(join(box.claudeDir, 'agents/a.md'), '---\r\nskills:\r\n  - auto:preloaded\r\n---\r\nWrite prose.');
    box.write(join(shop, '.claude/agents/b.md'), '---\nskills: other, Listed\n---\nUse /elsewhere.');
    box.write(join(box.claudeDir, 'commands/c.md'), 'Run /auto:called, then follow two-words.');
    box.write(join(box.claudeDir, 'CLAUDE.md'), '@skills/auto/imported/SKILL.md');
    box.write(join(box.claudeDir, 'skills/mine/SKILL.md'), 'Run go.sh.');
    box.write(join(box.claudeDir, 'skills/mine/scripts/go.sh'), '. ../../auto/sourced/lib.sh');
    box.work(0, 15);
    expect(await movesOn(box, 100)).toEqual([{ prose: 'stale', elsewhere: 'stale' }]);
  });

  it('is as idle as the skills that depend on it', async () => {
    const box = world();
    await box.add('top', { body: 'Use the middle skill.' });
    await box.add('middle', { body: 'See `bottom`.' });
    await box.add('bottom', { body: 'Part of auto:top.' });
    box.talk(50, (talk) => talk.skill('auto:top'));
    box.work(0, 5);
    box.work(51, 56);
    expect(await movesOn(box, 79, 81)).toEqual([{}, { top: 'stale', middle: 'stale', bottom: 'stale' }]);
  });
});

describe('skills in category folders', () => {
  it('are listed, used, archived and restored to their place', async () => {
    const box = world();
    for (const path of ['ops/net/flush', 'ops/rotate']) box.place(path, scripted(path));
    await box.curate(0);
    expect(box.listed()).toEqual(['./ops/net/flush', './ops/rotate']);
    expect(await box.on(0, (context) => freeName(context, 'flush'))).toBe('flush-2');
    box.work(0, 15);
    box.talk(80, (talk) => talk.run('~/.claude/skills/auto/ops/rotate/bin/go.sh'));
    expect(await movesOn(box, 85, 99)).toEqual([{ flush: 'stale' }, { flush: 'archived' }]);
    expect(box.listed()).toEqual(['./ops/rotate']);
    await box.on(100, (context) => restoreSkill(context, 'flush'));
    expect(box.skillText('ops/net/flush')).toBe(scripted('ops/net/flush'));
  });

  it('are left alone when they share a name or lie behind a link, and an archive is no category', async () => {
    const box = world();
    box.configure({ library: { archiveDir: 'attic' } });
    for (const path of ['a/twin', 'b/twin', 'attic/old']) box.place(path, scripted(path));
    box.write('outside/far/SKILL.md', scripted());
    symlinkSync(join(box.root, 'outside'), join(box.library, 'linked'));
    box.work(0, 15);
    expect(await movesOn(box, 0, 100)).toEqual([{}, {}]);
    expect(box.listed()).not.toContain('./attic/old');
    expect(box.said).toContainEqual(expect.stringMatching(/twin.*Rename its folder/));
  });

  it.skipIf(!hasClaude)('are each loaded once by Claude Code', async () => {
    const box = world();
    for (const path of ['ops/net/flush', 'skills/plain']) box.place(path, scripted(path));
    await box.curate(0);
    expect((await listedSkills(box)).filter((name) => name.startsWith('auto:')).sort()).toEqual([
      'auto:flush',
      'auto:plain',
    ]);
  });
});
