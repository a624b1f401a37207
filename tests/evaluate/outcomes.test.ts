import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { takeStock } from '../../src/curate/stock.js';
import { readOutcomes } from '../../src/evaluate/outcomes/outcomes.js';
import { readLogs } from '../../src/logs/ingest.js';
import { afterConversation } from '../../src/runs/night/after-conversation.js';
import { curate } from '../../src/runs/weekly.js';
import { DAY, NO_TABLE, noTrouble, quickCure, START, slowFailure, taught, wrapperFailure } from '../hooks/fixture.js';
import { addReleases, good, night, PASS, withOneJob } from '../runs/night/fixture.js';

async function outcomes(box) {
  const context = await box.context();
  await readLogs(context);
  return readOutcomes(context);
}

describe('repeats before and after', () => {
  it.each([
    ['too-early', 3, noTrouble, 0],
    ['fewer', 12, noTrouble, 0],
    ['unclear', 12, wrapperFailure, 12],
  ])('are %s', async (trend, conversations, part, hits) => {
    const box = await taught(wrapperFailure);
    box.talks(6, 6 + conversations, part);
    expect((await outcomes(box)).total).toMatchObject({
      before: { hits: 6, conversations: 6 },
      after: { hits, conversations },
      trend,
    });
  });

  it('of a lesson for every project do not fall because work moved to another project', async () => {
    const box = await taught((talk) =>
      talk.fail('cat -A notes.txt', 'cat: illegal option -- A').run('cat -v notes.txt', 'text'),
    );
    for (let day = 6; day < 20; day++) {
      noTrouble(new Transcript({ id: `blog-${day}`, at: START + day * DAY, cwd: box.other }).prompt('post')).save(
        box.logs,
      );
    }
    expect((await outcomes(box)).skills).toMatchObject([
      { project: null, repeats: { after: { conversations: 0 }, trend: 'too-early' } },
    ]);
  });

  it('lead the status and are in why, with sample sizes and no claim of cause', async () => {
    const box = await taught(wrapperFailure);
    box.talks(6, 18, noTrouble);
    await outcomes(box);
    const figures = '1.00 per conversation before (6 in 6), 0.00 after (0 in 12): fewer since';
    expect((await box.harvest(['status'])).stdout.split('\n')[0]).toContain(figures);
    const { stdout } = await box.harvest(['why', 'shop-lessons']);
    expect(stdout).toContain(figures);
    expect(stdout).toContain('no proof of cause');
  });
});

describe('hints', () => {
  it.each([
    ['quicker', quickCure, 8],
    ['no-quicker', slowFailure, 0],
  ])('are counted apart from loads, and earn credit only if they help: %s', async (verdict, part, atOnce) => {
    const box = await taught(slowFailure);
    box.talks(6, 14, part);
    for (let day = 6; day < 14; day++) box.failed('make test', NO_TABLE, { session_id: `talk-${day}` });
    const { context } = await box.night(14);
    expect((await readOutcomes(context)).skills).toMatchObject([
      { loads: 0, hints: { given: 8, hinted: { failures: 8, atOnce }, unaided: { failures: 6, atOnce: 0 }, verdict } },
    ]);
    expect(context.db.all("SELECT 1 FROM uses WHERE via = 'hint'")).toHaveLength(atOnce);
    expect(box.failed('make test', NO_TABLE)).toBeDefined();
  });
});

describe('a skill of lessons', () => {
  it.each([
    [noTrouble, []],
    [(talk) => talk.run('git status', 'clean'), ['stale']],
  ])('is in use only while its lines are followed (%#)', async (part, moves) => {
    const box = await taught(wrapperFailure);
    box.talks(6, 46, part);
    for (let day = 6; day < 46; day += 3) box.start({ session_id: `talk-${day}` });
    const curation = await curate(await box.context({ asOf: START + 46 * DAY }), undefined);
    expect(curation.moves.map(({ to }) => to)).toEqual(moves);
  });

  it("is not credited with calls of the person's namesake, from before it or from another project", async () => {
    const box = await taught();
    for (const [day, cwd] of [
      [1, box.project],
      [7, box.other],
      [8, box.project],
    ]) {
      new Transcript({ id: `call-${day}`, at: START + day * DAY, cwd })
        .prompt('go on')
        .skill('shop-lessons')
        .save(box.logs);
    }
    const context = await box.context();
    await readLogs(context);
    const { skills, usesOf } = takeStock(context);
    expect(skills.flatMap(usesOf).map(({ conversation }) => conversation)).toEqual(['call-8']);
  });

  it('stops handing over a command as soon as it fails and another works', async () => {
    const box = await taught();
    const moved = (talk) =>
      talk
        .fail('make lint', "make: *** No rule to make target 'lint'.  Stop.", 2)
        .run('just lint', 'All checks passed');
    box.talk(6, moved);
    expect((await outcomes(box)).flags).toEqual([]);
    box.talk(7, moved);
    expect((await outcomes(box)).flags).toMatchObject([{ kind: 'broken', command: 'make lint', instead: 'just lint' }]);
    await afterConversation(await box.context());
    expect(box.start().model).toContain('seed-db');
    expect(box.start().model).not.toContain('make lint');
  });
});

describe('a skill for a job', () => {
  async function published() {
    const box = withOneJob();
    const context = await box.context();
    await readLogs(context);
    const { at } = context.db.get('SELECT max(ended_at) AS at FROM conversations');
    await night(box, [good, PASS], { asOf: at + 1000 });
    return { box, at, cwd: context.db.get('SELECT folder FROM conversations').folder };
  }

  it('is flagged when its situation comes up and it is not loaded', async () => {
    const { box } = await published();
    addReleases(box, 6, 10);
    expect((await outcomes(box)).skills).toMatchObject([
      { situations: { cameUp: 4, loaded: 0 }, flags: [{ kind: 'not-loaded' }] },
    ]);
  });

  it('is flagged when it is loaded and none of its work follows', async () => {
    const { box, at, cwd } = await published();
    for (const [day, ask] of ['explain the router', 'rename a colour', 'why is it slow'].entries()) {
      new Transcript({ id: `idle-${day}`, at: at + (day + 1) * DAY, cwd })
        .prompt(ask)
        .skill('auto:publish-site')
        .run('ls')
        .save(box.logs);
    }
    expect((await outcomes(box)).skills).toMatchObject([{ loads: 3, flags: [{ kind: 'misloaded' }] }]);
  });
});
