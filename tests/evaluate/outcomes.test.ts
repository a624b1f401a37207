import { describe, expect, it } from 'vitest';
import { lineOf } from '../../src/common/lesson.js';
import { takeStock } from '../../src/curate/stock.js';
import { lessonRecords, outcomeOf } from '../../src/evaluate/outcomes/outcomes.js';
import { updateLessons } from '../../src/library/lesson-changes.js';
import { withLines } from '../../src/library/lesson-lines.js';
import { addSkill } from '../../src/library/publish.js';
import { curate } from '../../src/runs/weekly.js';
import { lesson } from '../support/lesson.js';
import {
  eveningOf,
  noTrouble,
  quickCure,
  START,
  seeding,
  shop,
  slowFailure,
  taught,
  unwrapping,
  wrapperFailure,
} from './shop.js';

const DAY = 86_400_000;
const lessonsOn = async (box, day) => outcomeOf(await box.on(day), 'shop-lessons');

describe("a lesson's record", () => {
  it.each([
    ['too-early', 3, noTrouble, 0],
    ['fewer', 12, noTrouble, 0],
    ['unclear', 12, wrapperFailure, 12],
  ])('compares before and after: %s', async (trend, conversations, part, hits) => {
    const box = await taught(unwrapping, wrapperFailure);
    box.talks(4, 4 + conversations, part);
    await box.tell(4, 6, unwrapping, 'stop');
    await box.tell(5, 7, unwrapping, 'output');
    expect(lessonRecords(await box.on(20)).get(unwrapping.id)).toMatchObject({
      ...{ publishedAt: eveningOf(3), told: 3, stopped: 2, failedSince: hits },
      comparison: { before: { hits: 4, conversations: 4 }, after: { hits, conversations }, trend },
    });
  });

  it('is not changed by a revision or a later lesson, and has no conversation on both sides', async () => {
    const box = await taught(unwrapping, wrapperFailure);
    box.talks(4, 16, quickCure);
    const before = await lessonsOn(box, 16);
    const context = await box.teach(16, seeding);
    await updateLessons(context, [{ ...lineOf(unwrapping), text: 'Leave `trim` off `make lint`.' }]);
    const after = await lessonsOn(box, 17);
    expect(box.skillText()).toContain('Leave `trim` off');
    expect([after.repeats, after.lessons[0]]).toEqual([before.repeats, before.lessons[0]]);
    expect(after.repeats).toMatchObject({ before: { conversations: 4 }, after: { conversations: 12 } });
    expect(after.lessons[1]).toMatchObject({ before: { conversations: 16 }, record: { publishedAt: eveningOf(16) } });
  });

  it('shows no cure when the work has moved to another project', async () => {
    const everywhere = { ...unwrapping, project: null };
    const box = await taught(everywhere, wrapperFailure);
    box.talksIn(box.other, 4, 18, noTrouble);
    const { comparison } = lessonRecords(await box.on(20)).get(everywhere.id);
    expect(comparison).toMatchObject({ after: { conversations: 0 }, trend: 'too-early' });
  });
});

describe('a skill of lessons', () => {
  it.each([
    ['quicker', quickCure, 8],
    ['no-quicker', slowFailure, 0],
  ])('has its hints counted apart from loads: %s', async (verdict, part, atOnce) => {
    const box = await taught(seeding, slowFailure);
    box.talks(4, 12, part);
    await box.tell(4, 12, seeding, 'output');
    expect(await lessonsOn(box, 12)).toMatchObject({
      loads: 0,
      hints: { given: 8, hinted: { failures: 8, atOnce }, unaided: { failures: 4, atOnce: 0 }, verdict },
    });
  });

  it.each([
    ['start', noTrouble, []],
    ['start', (talk) => talk.run('git status', 'clean'), ['stale']],
    ['stop', (talk) => talk.run('git status', 'clean'), []],
  ])('is in use while a trigger fires or a line is followed (%#)', async (via, part, moves) => {
    const box = await taught(unwrapping, wrapperFailure);
    box.talks(4, 44, part);
    await box.tell(4, 44, unwrapping, via);
    expect((await curate(await box.on(44), undefined)).moves.map(({ to }) => to)).toEqual(moves);
  });

  it("is not credited with calls of the person's namesake, from before it or from another project", async () => {
    const box = await taught(unwrapping, (talk) => wrapperFailure(talk.skill('shop-lessons')));
    box.talksIn(box.other, 7, 8, (talk) => talk.skill('shop-lessons'));
    box.talks(8, 9, (talk) => talk.skill('shop-lessons'));
    const { skills, usesOf } = takeStock(await box.on(9));
    expect(skills.flatMap(usesOf).map(({ conversation }) => conversation)).toEqual(['talk-8']);
  });

  it.each([
    ['make lint', "make: *** No rule to make target 'lint'.  Stop.", 'just lint'],
    ['npm test', 'npm error Missing script: "test"', 'npm run test:unit'],
    ['pnpm test:db', 'Command "test:db" not found', 'pnpm vitest run db'],
  ])('holds a line back while %s fails and another command works', async (command, error, instead) => {
    const box = await taught(
      lesson({ kind: 'workflow', advice: `Run \`${command}\`.`, commands: [command] }),
      noTrouble,
    );
    box.talks(4, 6, (talk) =>
      talk.fail(`${command} 2>&1`, error).run('cat package.json').run(`${instead} | tail -5`, 'ok'),
    );
    box.talks(6, 7, (talk) => talk.run(command));
    box.talks(7, 9, (talk) => talk.fail(command, '1 failed').edit('a.ts').run(instead));
    expect([(await box.review(4)).holds, (await box.review(5)).holds]).toEqual([[undefined], ['contradicted']]);
    expect((await lessonsOn(box, 5)).flags).toMatchObject([{ kind: 'broken', command, instead }]);
    expect((await box.review(8)).holds).toEqual([undefined]);
  });
});

describe('a skill for a job', () => {
  const job = lesson({ kind: 'request', trigger: { kind: 'prompt', phrases: ['ship'] }, commands: ['make ship'] });

  it.each([
    [['not-loaded'], (talk) => talk.run('make ship'), [1, 2, 3]],
    [['misloaded'], (talk) => talk.skill('auto:ship').run('ls'), []],
    [[], (talk) => talk.skill('auto:ship').run('make ship'), []],
  ])('has the flags %j', async (flags, part, askedOn) => {
    const box = shop();
    const body = withLines('# Ship\n\n## Procedure\n\n1. Run `make ship`.', [lineOf(job)]);
    await addSkill(await box.on(0), { name: 'ship', description: 'Ship it.', body, project: 'shop', kind: 'job' }, []);
    box.talks(1, 4, part);
    const evidence = askedOn.map((day) => ({
      conversation: `talk-${day}`,
      episode: 'e',
      at: START + day * DAY,
      events: [],
    }));
    expect(outcomeOf(await box.on(4, { ...job, evidence }), 'ship').flags.map(({ kind }) => kind)).toEqual(flags);
  });
});
