import { describe, expect, it } from 'vitest';
import { decide } from '../../src/curate/proposals/decide.js';
import { scanLogs } from '../../src/learn/scan.js';
import { writeSkills } from '../../src/write/write-skills.js';
import { good, invented, night, PASS, withOneJob } from '../runs/night/fixture.js';
import { scriptedModel } from '../support/scripted-model.js';

const agreeing = { draft: good, review: PASS };

const DECISIONS = {
  covered: (box) => night(box, agreeing),
  refused: (box) => night(box, { draft: invented }),
  async rejected(box) {
    await decide((await night(box, agreeing)).context, [{ id: 'publish-site', verdict: 'reject' }]);
  },
};

/** The job as another miner might see it: a new id and kind, and other events of the same episodes. */
function recounted(job, kind, changes = {}) {
  const [lead] = job.candidates;
  const occurrences = lead.occurrences.map((one) => ({ ...one, events: [`other-${one.episode}`] }));
  return { ...job, id: 'new', candidates: [{ ...lead, id: 'new', kind, occurrences, ...changes }] };
}

async function afterDeciding(decision) {
  const box = withOneJob();
  await DECISIONS[decision](box);
  const context = await box.context();
  return { context, job: (await scanLogs(context)).jobs[0], model: scriptedModel(agreeing) };
}

describe('what was decided about a request', () => {
  it.each(Object.keys(DECISIONS))('is still %s when it is counted as another kind', async (decision) => {
    const { context, job, model } = await afterDeciding(decision);
    const jobs = ['workflow', 'correction'].map((kind) => recounted(job, kind));
    expect((await writeSkills(context, jobs, model)).left).toMatchObject([{ left: decision }, { left: decision }]);
    expect(model.requests).toEqual([]);
  });

  it.each(Object.keys(DECISIONS))('is still %s when it is counted among the small lessons', async (decision) => {
    const { context, job, model } = await afterDeciding(decision);
    const lessons = { ...recounted(job, 'correction'), id: 'lessons:field-notes', kind: 'lessons' };
    expect((await writeSkills(context, [lessons], model)).left).toMatchObject([{ left: decision }]);
  });

  it.each(Object.keys(DECISIONS))('is still %s when it cites other events as the same kind', async (decision) => {
    const { context, job, model } = await afterDeciding(decision);
    const same = recounted(job, job.candidates[0].kind);
    expect((await writeSkills(context, [same], model)).left).toMatchObject([{ left: decision }]);
  });

  it('says nothing of other work in the same episodes', async () => {
    const { context, job, model } = await afterDeciding('rejected');
    const other = recounted(job, 'workflow', { commands: ['make announce'], phrases: [] });
    expect((await writeSkills(context, [other], model)).left).toEqual([]);
    expect(model.requests.length).toBeGreaterThan(0);
  });
});
