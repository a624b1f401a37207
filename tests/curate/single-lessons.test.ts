import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lineOf } from '../../src/common/lesson.js';
import { acceptDrafts, decide } from '../../src/curate/proposals/decide.js';
import { rewriteProposals } from '../../src/curate/proposals/inbox.js';
import { merging } from '../../src/library/changes.js';
import { undo, withLibrary } from '../../src/library/journal.js';
import { addLessons } from '../../src/library/lesson-changes.js';
import { publishedLessons } from '../../src/library/lesson-lines.js';
import { lessonPlaces } from '../../src/library/lesson-places.js';
import { taggedText } from '../../src/library/lesson-tag.js';
import { readLibrary, requireSkill } from '../../src/library/library.js';
import { setPinned } from '../../src/library/overrule.js';
import { addSkill } from '../../src/library/publish.js';
import { undoRun } from '../../src/library/undo-run.js';
import { subjectOf } from '../../src/runs/explain.js';
import { journalingRun } from '../../src/store/journal.js';
import { saveLessons } from '../../src/store/lessons.js';
import { agreeing, night, withOneJob } from '../runs/night/fixture.js';
import { lesson, publishLessons } from '../support/lesson.js';
import { sandbox } from '../support/sandbox.js';

const [A, B, C, D] = ['Use tabs.', 'Seed first.', 'Tag a release.', 'Drop the cache.'].map((advice) =>
  lesson({ advice }),
);
const OFFLINE = [{ kind: 'offline', detail: 'Offline.' }];

async function library() {
  const box = sandbox();
  const context = await box.context();
  const all = async (verdict, ...things) => {
    const outcomes = await decide(
      context,
      things.map((one) => ({ id: one.id ?? one, verdict })),
    );
    expect(outcomes.filter(({ done }) => !done)).toEqual([]);
  };
  const states = () => [A, B, C, D].map(({ id }) => lessonPlaces(context).get(id)?.state ?? '-').join(' ');
  const wait = (lessons, waits = OFFLINE) => addLessons(context, { project: 'shop' }, lessons.map(lineOf), waits);
  return { box, context, all, states, wait, file: join(box.library, 'shop-lessons/SKILL.md') };
}

describe('single lessons', () => {
  it("are rejected and restored, several at once, with candidates and the person's lines, and undone", async () => {
    const { box, context, all, states, file } = await library();
    await publishLessons(context, A, B);
    saveLessons(context.db, [C]);
    box.write(file, box.read(file).replace('Seed first.', 'Seed well.').replace('- Use', '- Mine.\n- Use'));
    const before = box.read(file);
    const mine = publishedLessons(readLibrary(context)).find(({ text }) => text === 'Mine.');
    await all('reject', B, C, mine);
    expect(states()).toBe('published rejected rejected -');
    expect(box.read(file)).not.toMatch(/Mine|Seed/);
    await all('restore', mine, C, B);
    expect(states()).toBe('published published - -');
    expect(publishedLessons(readLibrary(context))).toMatchObject([
      { id: A.id },
      { id: mine.id, author: 'person' },
      { text: 'Seed well.' },
    ]);
    for (let step = 0; step < 6; step++) await undo(context);
    expect([states(), box.read(file)]).toEqual(['published published - -', before]);
  });

  it('come back one by one from a rejected skill, a rejected proposal and a deletion', async () => {
    const { box, context, all, states, wait, file } = await library();
    await publishLessons(context, A, B);
    box.write(file, box.read(file).replace(/- Use tabs.*\n/, ''));
    expect(states()).toBe('removed published - -');
    await all('restore', A);
    await all('reject', (await wait([C, D])).proposal, 'shop-lessons');
    expect(states()).toBe('rejected rejected rejected rejected');
    await all('restore', B, D);
    expect(states()).toBe('rejected published rejected published');
    await all('restore', 'shop-lessons');
    expect(states()).toBe('published published rejected published');
  });

  it('are decided within a draft or a proposal, whose rest accept --all takes unless it is risky', async () => {
    const { box, context, all, states, wait } = await library();
    await wait([A, B]);
    await all('reject', B);
    await acceptDrafts(context);
    expect(states()).toBe('published rejected - -');
    const [E, F] = ['Lint.', 'Format.'].map((advice) => lesson({ advice }));
    const { proposal } = await wait([C, E, F]);
    const risky = await wait([D], [{ kind: 'risky', detail: 'Risky.' }]);
    await all('reject', C, E);
    await all('restore', E);
    await all('accept', F);
    await rewriteProposals(context);
    const [top] = box.read(join(box.library, '.curator-proposals.md')).split('\n## ');
    expect(top).toContain(`\n- ${proposal}: Add "Lint." to shop-lessons\n`);
    expect((await acceptDrafts(context)).left).toEqual([risky.proposal]);
    expect(states()).toBe('published rejected rejected waiting');
    expect(publishedLessons(readLibrary(context)).map(({ id }) => id)).toEqual([A.id, F.id, E.id]);
  });

  it.each([
    ['with no merged text', undefined],
    ['whose text leaves one out', { description: 'Both.', body: `## Procedure\n\n1. ${taggedText(lineOf(B))}` }],
  ])('stay tied through a merge %s, and its undo', async (_, content) => {
    const { context } = await library();
    for (const [name, one] of Object.entries({ keep: A, drop: B })) {
      const body = `## Procedure\n\n1. Go.\n2. ${taggedText(lineOf(one))}`;
      await addSkill(context, { name, description: name, body, project: 'shop', kind: 'job', job: name });
    }
    const homes = () =>
      publishedLessons(readLibrary(context))
        .map(({ text, skill }) => `${text} ${skill.name}`)
        .sort();
    const [keep, drop] = ['keep', 'drop'].map((name) => requireSkill(readLibrary(context), name));
    await withLibrary(context, (commit) => commit(merging(context, keep, drop, content)));
    expect(homes()).toEqual(['Seed first. keep', 'Use tabs. keep']);
    expect(requireSkill(readLibrary(context), 'keep').edited).toBe(false);
    await undo(context);
    expect(homes()).toEqual(['Seed first. drop', 'Use tabs. keep']);
  });

  it('are explained by their id, and offered for a word', async () => {
    const { context } = await library();
    await publishLessons(context, A, B);
    expect(subjectOf(context, B.id).lesson).toMatchObject({ text: B.advice, skill: 'shop-lessons' });
    expect(() => subjectOf(context, 'SEED')).toThrow(`harvest why ${B.id}  Seed first.`);
  });
});

it("undo --run takes back a night's changes and nobody else's, and the next night does not make them again", async () => {
  const box = withOneJob();
  const { context, published } = await night(box, agreeing);
  await publishLessons(await box.context(), A);
  await night(box, agreeing);
  const { undone, left } = await undoRun(context);
  expect([undone.flatMap(({ skills }) => skills), left]).toEqual([published.map(({ name }) => name), []]);
  expect((await night(box, agreeing)).lines.map(({ id }) => id)).toEqual([A.id]);
  await expect(undoRun(context)).rejects.toThrow(/No night or curation/);
});

it('undo --run leaves what was taught or reworded in the same skill since', async () => {
  const { box, context, states, file } = await library();
  await journalingRun(context.db, () => publishLessons(context, A, B));
  await publishLessons(context, { ...C, author: 'person' });
  box.write(file, box.read(file).replace('Seed first.', 'Seed well.'));
  expect((await undoRun(context)).left).toEqual([]);
  expect(states()).toBe('- published published -');
});

describe('undo --run after a yes', () => {
  const job = (name) => ({ name, description: name, body: name, project: null, kind: 'job', job: name });
  const namesIn = (context) => readLibrary(context).skills.map(({ name }) => name);
  const adding = (context, ...lessons) => addLessons(context, { project: 'shop' }, lessons.map(lineOf), OFFLINE);

  it('takes back the drafts that were accepted, and names each that was edited or pinned', async () => {
    const { box, context } = await library();
    await journalingRun(context.db, async () => {
      for (const name of ['plain', 'edited', 'reviewed', 'pinned']) await addSkill(context, job(name), OFFLINE);
      await adding(context, A, B);
    });
    const { text } = requireSkill(readLibrary(context), 'reviewed');
    await decide(context, [{ id: 'reviewed', verdict: 'accept', edited: `${text}Mine.\n` }]);
    await acceptDrafts(context);
    const { path } = requireSkill(readLibrary(context), 'edited');
    box.write(path, `${box.read(path)}Mine.\n`);
    await setPinned(context, 'pinned', true);
    const { left } = await undoRun(context);
    expect(left).toEqual(['pinned', 'reviewed', 'edited'].map((name) => expect.stringContaining(`Drafted ${name}`)));
    expect(namesIn(context)).toEqual(['edited', 'pinned', 'reviewed']);
    expect(requireSkill(readLibrary(context), 'reviewed').text).toContain('Mine.');
  });

  it('takes back a run that only proposed, and withdraws what still waits', async () => {
    const { box, context, states, file, all } = await library();
    await journalingRun(context.db, () => publishLessons(context, A));
    const before = box.read(file);
    const [first] = await journalingRun(context.db, async () => [await adding(context, B), await adding(context, C)]);
    await all('accept', first.proposal);
    expect(states()).toBe('published published waiting -');
    expect((await undoRun(context)).left).toEqual([]);
    expect([states(), box.read(file), await rewriteProposals(context)]).toEqual(['published - - -', before, []]);
  });

  it('leaves no empty skill of lessons, and keeps a no', async () => {
    const { context, states, all } = await library();
    await journalingRun(context.db, () => adding(context, A, B));
    await acceptDrafts(context);
    await all('reject', B);
    expect((await undoRun(context)).left).toEqual([]);
    expect([states(), namesIn(context), readLibrary(context).missing]).toEqual(['- rejected - -', [], []]);
  });
});

it("a job's id stands for its skill", async () => {
  const { context, candidates } = await night(withOneJob());
  const { id } = candidates.find(({ kind }) => kind === 'request');
  const drafts = () => readLibrary(context).skills.filter(({ status }) => status === 'draft').length;
  await decide(context, [{ id, verdict: 'reject' }]);
  expect(drafts()).toBe(0);
  await decide(context, [{ id, verdict: 'restore' }]);
  expect(drafts()).toBe(1);
});
