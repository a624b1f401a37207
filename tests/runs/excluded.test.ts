import { describe, expect, it } from 'vitest';
import { findMerges } from '../../src/curate/duplicates/merges.js';
import { runBench } from '../../src/evaluate/bench/bench.js';
import { readLogs } from '../../src/logs/ingest.js';
import { listFailures } from '../../src/store/failures.js';
import { publish, release, skillFile } from '../common/skills.js';
import { afterTheRename, script } from '../evaluate/story.js';
import { citing, talks } from '../support/history.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';
import { night } from './night/fixture.js';

// Each test ends by lifting the exclusion, which shows that it was what kept the request back.
const exclude = (box, ...names) => box.configure({ projects: { exclude: names } });

describe('a project that is excluded after it was harvested', () => {
  it('has no skills compared for a merge', async () => {
    const box = talks(sandbox(), 1);
    await readLogs(await box.context());
    const skills = [release, publish].map((skill) => ({ ...skill, text: skillFile(skill), uses: 0, project: 'shop' }));
    const sent = async () => {
      const model = scriptedModel([{ sameJob: false, reason: 'One is for betas.', description: '', body: '' }]);
      await findMerges(await box.context(), skills, model, () => false);
      return model.requests;
    };
    exclude(box, 'shop');
    expect(await sent()).toEqual([]);
    exclude(box);
    expect(await sent()).toHaveLength(1);
  });

  it('has neither cases nor skills in a benchmark run', async () => {
    const box = await afterTheRename();
    await box.night(7);
    box.addCase({ id: 'other', split: 'development', prompt: 'Tell a joke.', expected_route: { primary: 'no-skill' } });
    const sent = async () => {
      const model = scriptedModel({ ...script, route: { primary: 'no-skill', secondary: 'no-skill' } });
      await runBench(await box.context(), { model, fresh: true });
      return model.requests.map(({ prompt }) => prompt).join();
    };
    exclude(box, 'kettle');
    expect(await sent()).not.toMatch(/firmware|kettle|board|flash/);
    exclude(box);
    expect(await sent()).toContain('firmware');
  });

  it('has no failure reviewed, and no open one patched', async () => {
    const box = await afterTheRename();
    exclude(box, 'kettle');
    expect((await box.night(7)).purposes).toEqual([]);
    exclude(box);
    const { context } = await box.night(8, {}, { limits: { calls: 1 } });
    expect(listFailures(context.db, box.library)).toMatchObject([{ state: 'open' }]);
    exclude(box, 'kettle');
    expect((await box.night(9)).purposes).toEqual([]);
    exclude(box);
    expect((await box.night(10)).purposes).toContain('patch');
  });

  it("has no preference in another project's requests", async () => {
    const box = talks(sandbox(), 1, (talk) => talk.prompt('I am a narwhal biologist, so spare me the basics'));
    const preference = (request) => ({
      section: 'expertise',
      text: 'narwhal biology',
      cite: citing(request, 'a narwhal biologist')[0],
    });
    await night(box, { survey: (request) => ({ lessons: [], preferences: [preference(request)] }) });
    const sentForBlog = async () => (await night(talks(box, 1, undefined, '/home/dev/blog'), {})).sent;
    exclude(box, 'shop');
    expect(await sentForBlog()).toMatchObject([{ prompt: expect.not.stringContaining('narwhal') }]);
    exclude(box);
    expect(await sentForBlog()).toMatchObject([{ prompt: expect.stringContaining('narwhal biology') }]);
  });
});
