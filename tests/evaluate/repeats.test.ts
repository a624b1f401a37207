import { describe, expect, it } from 'vitest';
import { repeatsStatus } from '../../src/cli/insight/outcomes.js';
import { dashboardData } from '../../src/dashboard/data/dashboard.js';
import { lesson } from '../support/lesson.js';
import { eveningOf, noTrouble, quickCure, seeding, shop, taught, unwrapping, wrapperFailure } from './shop.js';

const TROUBLES = { lint: 'the cache is locked', docs: 'no font named Garamond', pack: 'manifest lacks a licence' };
const troubles = Object.entries(TROUBLES).map(([name, error]) =>
  lesson({ advice: `${name} fails`, errors: [error], hold: { kind: 'unconfirmed', reason: 'No cure is known.' } }),
);
const inTrouble = (talk) =>
  Object.entries(TROUBLES).reduce((sofar, [name, error]) => sofar.fail(`./${name}.sh`, `error: ${error}`), talk);

describe('repeats', () => {
  it('are up when one failure is cured and three new ones hit, in status as on the page', async () => {
    const box = await taught(unwrapping, wrapperFailure);
    box.talks(4, 12, wrapperFailure);
    box.talks(12, 20, noTrouble);
    box.talks(20, 40, inTrouble);
    box.talksIn(box.other, 0, 2, noTrouble);
    const { repeats } = await dashboardData(await box.on(39, ...troubles));
    const { total, week, mistakes, projects } = repeats;
    expect(total).toMatchObject({ after: { perConversation: 3 }, trend: 'more' });
    expect(mistakes.map(({ title, lesson }) => [title, lesson]).sort()).toEqual([
      ['docs fails', 'none'],
      ['lint fails', 'none'],
      ['pack fails', 'none'],
    ]);
    expect(projects.find(({ project }) => project === 'shop').total.trend).toBe('more');
    const status = await box.json(['status', '--as-of', new Date(eveningOf(39)).toISOString()]);
    expect(status.repeats).toEqual({ ...total, week, mistakes });
  });

  it('of this week are told apart by how their lesson came', async () => {
    const box = await taught(unwrapping, wrapperFailure);
    box.talks(4, 8, wrapperFailure);
    box.talks(8, 11, noTrouble);
    await box.tell(4, 5, unwrapping, 'output');
    await box.tell(7, 10, unwrapping, 'stop');
    const { json, rows } = repeatsStatus(await box.on(10));
    expect(json.repeats.week).toEqual({ conversations: 7, repeats: 4, stopped: 2, forewarned: 1, hinted: 1 });
    expect(rows.Repeats[0]).toBe(
      'Last 7 days: 2 calls stopped; 4 repeats in 7 conversations, 1 warned of beforehand and 1 at the error',
    );
    expect(rows['Coming back']).toEqual([`5× ${unwrapping.title} (has a lesson)`]);
  });

  it('show no cure in a week that has had one conversation so far', async () => {
    const box = await taught(seeding, quickCure);
    box.talks(4, 35, quickCure);
    box.talks(35, 36, noTrouble);
    const { periods, total } = (await dashboardData(await box.on(35))).repeats;
    expect([periods.at(-1), total.trend]).toMatchObject([{ conversations: 8, repeats: 7 }, 'unclear']);
  });

  it('are not up only because the first sightings are no repeats', async () => {
    const box = shop();
    box.talks(0, 24, (talk, day) => (day % 4 === 0 ? inTrouble(talk) : noTrouble(talk)));
    const { repeats } = repeatsStatus(await box.on(24, ...troubles)).json;
    expect(repeats).toMatchObject({ before: { hits: 0 }, after: { hits: 9 }, trend: 'too-early' });
  });

  it('leave out what the model passed over', async () => {
    const box = shop();
    box.talks(0, 8, quickCure);
    const context = await box.on(8, { ...seeding, hold: { kind: 'passed-over', reason: 'An ordinary failure.' } });
    expect(repeatsStatus(context).json.repeats).toMatchObject({ after: { hits: 0, conversations: 8 }, mistakes: [] });
  });
});
