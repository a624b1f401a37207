import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decide } from '../../src/curate/proposals/decide.js';
import { rewriteProposals } from '../../src/curate/proposals/inbox.js';
import { noteRecurrence } from '../../src/curate/recurrence.js';
import { makeRoom } from '../../src/curate/room.js';
import { undo } from '../../src/library/journal.js';
import { restoreSkill, snapshot, timeOf, world } from '../library/support.js';
import { hasClaude, listedSkills } from '../support/real-claude.js';

const adopted = (created = '2026-01-05', more = '') =>
  `---\nauthor: auto\nstatus: active\ncreated: ${created}\n${more}---\nBody.\n`;
const restore = (box, day, name) => box.on(day, (context) => restoreSkill(context, name));

async function withOne(skill = {}) {
  const box = world();
  await box.add('one', skill);
  box.work(0, 15);
  return box;
}

describe('the idle clock', () => {
  it('makes a skill stale on day 30 and archives it on day 90', async () => {
    const box = await withOne();
    const moves = [];
    for (const day of [29, 30, 89, 90]) moves.push((await box.curate(day)).moved.one);
    expect(moves).toEqual([undefined, 'stale', undefined, 'archived']);
  });

  it('needs 5 working days for stale and 15 for the archive, and headless runs are none', async () => {
    const box = world();
    await box.add('one');
    box.work(0, 4);
    box.work(20, 40, { headless: true });
    expect((await box.curate(100)).moved).toEqual({});
    box.work(5, 14);
    expect((await box.curate(100)).moved).toEqual({ one: 'stale' });
    expect((await box.curate(114)).moved).toEqual({});
    box.talk(15);
    expect((await box.curate(114)).moved).toEqual({ one: 'archived' });
  });

  it('takes its numbers from the settings', async () => {
    const box = await withOne();
    box.configure({ curator: { staleDays: 3, staleWorkedDays: 3 } });
    expect((await box.curate(3)).moved).toEqual({ one: 'stale' });
  });

  it('starts no earlier than the oldest conversation', async () => {
    const box = world();
    await box.add('one');
    box.work(20, 30);
    expect([(await box.curate(49)).moved, (await box.curate(50)).moved]).toEqual([{}, { one: 'stale' }]);
  });

  it('starts afresh for a new skill that takes the name of a deleted one', async () => {
    const box = await withOne();
    box.place('one', adopted('2026-04-01'));
    expect((await box.curate(95)).moved).toEqual({});
  });

  it('gives notice again when an archiving is undone', async () => {
    const box = await withOne();
    await box.curate(30);
    const before = box.skillText('one');
    await box.curate(90);
    await box.on(90, undo);
    expect([box.skillText('one'), box.listed()]).toEqual([before, ['./one']]);
    expect([(await box.curate(91)).moved, (await box.curate(105)).moved]).toEqual([{}, { one: 'archived' }]);
  });

  it('does in a real run what the dry run listed', async () => {
    const box = await withOne();
    await box.curate(30);
    const before = snapshot(box.home);
    expect((await box.curate(90, { dryRun: true })).moved).toEqual({ one: 'archived' });
    expect(snapshot(box.home)).toEqual(before);
    expect(await box.json(['curate', '--as-of', '2026-04-05'])).toMatchObject({
      stale: [],
      archived: ['one'],
      revived: [],
      proposals: [],
    });
  });
});

describe("other people's files", () => {
  it('leaves those that are pinned in their frontmatter, hidden by the person, not UTF-8, or links out of the library', async () => {
    const box = world();
    box.place('pinned', adopted(undefined, 'pinned: true\n'));
    box.place('hidden', adopted(undefined, 'disable-model-invocation: true\ndescription: Typed only\n'));
    box.place('latin', Buffer.from(`${adopted()}caf\xe9`, 'latin1'));
    const outside = box.write('elsewhere/SKILL.md', adopted());
    symlinkSync(join(box.root, 'elsewhere'), join(box.library, 'linked'));
    box.work(0, 15);
    expect((await box.curate(100)).moved).toEqual({});
    expect(box.read(outside)).toBe(adopted());
    expect(box.said).toContainEqual(expect.stringMatching(/latin.*not UTF-8/));
  });

  it('refuses a --library that does not exist', async () => {
    const box = world();
    await expect(box.curate(1, { library: join(box.root, 'typo') })).rejects.toThrow(/no library at .*typo/);
  });

  it.each([
    ['accept', true],
    ['reject', false],
  ])('asks about a skill that has gone missing, and on %s asks no more', async (verdict, isBack) => {
    const box = await withOne();
    const text = box.skillText('one');
    rmSync(join(box.library, 'one'), { recursive: true });
    const [{ id }] = (await box.curate(1)).proposals;
    expect(box.listed()).toEqual([]);
    await box.on(1, (context) => decide(context, [{ id, verdict }]));
    expect(snapshot(box.library)['one/SKILL.md']).toBe(isBack ? text : undefined);
    expect((await box.curate(2)).proposals).toEqual([]);
  });
});

describe('restoring', () => {
  it('brings the whole folder back from an archive elsewhere, and restarts the clock', async () => {
    const box = await withOne();
    box.configure({ library: { archiveDir: '~/attic' } });
    await box.add('one-more');
    box.write(join(box.library, 'one/scripts/go.sh'), 'go');
    const before = snapshot(join(box.library, 'one'));
    await box.curate(30);
    await box.curate(90);
    await restore(box, 91, 'auto:One');
    expect(snapshot(join(box.library, 'one'))).toEqual(before);
    expect(Object.keys(snapshot(join(box.home, 'attic')))).toEqual(['one-more/SKILL.md']);
    box.work(92, 97);
    expect([(await box.curate(120)).moved, (await box.curate(121)).moved]).toEqual([{}, { one: 'stale' }]);
  });

  it('says when the name has been taken, and keeps two archived skills of one name apart', async () => {
    const box = await withOne();
    for (const day of [30, 90]) await box.curate(day);
    box.place('one', adopted());
    await expect(restore(box, 91, 'one')).rejects.toThrow(/The name one has been taken by/);
    box.work(92, 107);
    for (const day of [91, 121, 181]) await box.curate(day);
    await restore(box, 182, 'one~2');
    expect(box.skillText('one')).toBe(adopted());
    expect(existsSync(join(box.library, '.archive/one/SKILL.md'))).toBe(true);
  });

  it.each([
    [
      'is called for',
      (box) => box.talk(91, (talk) => talk.tool('Skill', { skill: 'auto:one' }, 'Unknown skill: auto:one', true)),
    ],
    [
      'has its commands run',
      (box) => [91, 92].map((day) => box.talk(day, (talk) => talk.run('make seed && ./ship.sh 1.2'))),
    ],
    [
      'has its job come up',
      (box) =>
        box.on(92, (context) =>
          noteRecurrence(
            context,
            'one',
            ['a', 'b'].map((conversation) => ({ conversation, at: timeOf(91, 9) })),
          ),
        ),
    ],
  ])('is proposed when an archived skill %s', async (_, recur) => {
    const box = await withOne({ body: 'Run `make seed`, then:\n\n```sh\n./ship.sh <version>\n```' });
    box.talk(50, (talk) => talk.run('make seed && ./ship.sh 1.1'));
    for (const day of [30, 90]) await box.curate(day);
    for (const day of [91, 92]) box.talk(day, (talk) => talk.run('make seed'));
    expect((await box.curate(92)).proposals).toEqual([]);
    await recur(box);
    const [{ id, kind }] = (await box.curate(93)).proposals;
    expect(kind).toBe('restore');
    const archived = snapshot(box.library);
    await box.on(93, (context) => decide(context, [{ id, verdict: 'accept' }]));
    expect(box.listed()).toEqual(['./one']);
    await box.on(93, undo);
    expect(snapshot(box.library)).toEqual(archived);
    expect(await box.on(93, rewriteProposals)).toMatchObject([{ id }]);
  });
});

describe('room', () => {
  /** The share is 300 characters, and each skill takes 113. */
  async function crowded(names) {
    const box = world();
    box.configure({ curator: { listingShare: 0.01 } });
    for (const name of names) await box.add(name, { description: name[0].repeat(100) });
    box.work(0, 15);
    return box;
  }

  it('hides as few stale skills as it must, stops their clocks, and shows one again when it is typed', async () => {
    const box = await crowded(['aaa', 'bbb', 'ccc']);
    const original = box.skillText('aaa');
    expect(await box.curate(30)).toMatchObject({ hidden: ['aaa'], room: { ours: 226, allowed: 300 } });
    expect(box.skillText('aaa')).toContain('disable-model-invocation: true');
    expect((await box.curate(37)).hidden).toEqual([]);
    box.talk(38, (talk) => talk.slash('auto:aaa', '/home/dev/.claude/skills/auto/aaa'));
    expect(await box.curate(44)).toMatchObject({ moved: { aaa: 'active' }, hidden: ['bbb'] });
    expect(box.skillText('aaa')).toBe(original);
    // Archiving ccc makes room, so bbb has been unseen from day 44 to day 90.
    expect((await box.curate(90)).moved).toEqual({ ccc: 'archived' });
    box.talk(100);
    expect([(await box.curate(135)).moved, (await box.curate(136)).moved]).toEqual([{}, { bbb: 'archived' }]);
  });

  it('makes a draft wait unless hiding a stale skill makes room for it', async () => {
    const box = await crowded(['aaa', 'bbb']);
    const check = (day) =>
      box.on(day, (context) => makeRoom(context, { name: 'new', description: 'n'.repeat(100), project: null }));
    expect(await check(1)).toMatchObject({ kind: 'room', detail: expect.stringContaining('curator.listingShare') });
    await box.curate(30);
    const before = snapshot(box.library);
    expect(await check(31)).toBeUndefined();
    expect(box.skillText('aaa')).toContain('disable-model-invocation: true');
    await box.on(31, undo);
    expect(snapshot(box.library)).toEqual(before);
  });

  it("stops the clock while the person's own skills crowd a description out", async () => {
    const box = await withOne({ description: 'x'.repeat(200) });
    box.configure({ curator: { listingCharacters: 8000 } });
    box.write(join(box.claudeDir, 'skills/mine/SKILL.md'), `---\ndescription: ${'y'.repeat(1400)}\n---\n`);
    expect((await box.curate(6)).room.cut).toEqual(['one']);
    expect((await box.curate(100)).moved).toEqual({});
  });

  it.skipIf(!hasClaude)('has Claude Code list a stale skill, but not a hidden one', async () => {
    const box = await crowded(['aaa', 'bbb', 'ccc']);
    await box.curate(30);
    expect((await listedSkills(box)).filter((name) => name.startsWith('auto:'))).toEqual(['auto:bbb', 'auto:ccc']);
  });
});
