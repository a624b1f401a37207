import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dashboardData } from '../../src/dashboard/data/dashboard.js';
import { mockApi } from '../support/mock-api.js';
import { claudeEnv, converse, hasClaude } from '../support/real-claude.js';
import { sandbox } from '../support/sandbox.js';
import { addDays, NAME, NEW, nightOf, OLD, patchOf, script } from './story.js';

/** A key of each answer's schema → the purpose of the call. */
const PURPOSES = {
  lessons: 'survey',
  skills: 'draft',
  reviews: 'review',
  verdict: 'review',
  failures: 'reflect',
  edits: 'patch',
  response: 'respond',
};

async function published(answers = {}) {
  const api = await mockApi((request) => {
    const [, purpose] = Object.entries(PURPOSES).find(([key]) => key in request.schema.properties);
    const answer = { ...script, ...answers }[purpose];
    return { output: typeof answer === 'function' ? answer(request) : answer };
  });
  const home = sandbox(claudeEnv(api));
  const box = { ...home, project: join(home.root, 'kettle') };
  box.write('kettle/.git/HEAD', 'ref: refs/heads/main\n');
  const on = (day, ...args) => box.json([...args, '--as-of', new Date(nightOf(day)).toISOString()]);
  addDays(box, 0, 5, 'old');
  expect(await on(5, '--now')).toMatchObject({ published: [{ name: NAME }] });
  const dashboard = async (day) => {
    const data = await dashboardData(await box.context({ asOf: nightOf(day) }));
    return { ...data, skill: data.skills.find(({ name }) => name === NAME) };
  };
  return { ...box, api, on, dashboard, skillText: () => box.read(join(box.library, NAME, 'SKILL.md')) };
}

describe.skipIf(!hasClaude)(
  'from a failure to its patch, with the real Claude Code binary',
  { timeout: 240_000 },
  () => {
    it('patches a skill after its project renames the test command', async () => {
      const box = await published();
      const before = box.skillText();
      addDays(box, 6, 7, 'detour');
      await box.on(7, 'scan');
      expect((await box.dashboard(7)).skill.flags).toMatchObject([{ kind: 'broken', command: OLD, instead: NEW }]);

      const { mending, model } = await box.on(7, '--now');
      const [failure] = mending.failures;
      expect(JSON.parse(box.read(join(box.state, 'cases', NAME, `${failure.case}.json`)))).toMatchObject({
        expected: [NEW],
      });
      expect(box.skillText()).toBe(before.replace(OLD, NEW));
      expect(model.calls).toBe(8);
      const loaded = (await converse(box, { prompt: `/${NAME}`, cwd: box.project, args: ['--no-session-persistence'] }))
        .requests[0].prompt;
      expect(loaded).toContain(NEW);
      expect(loaded).not.toContain(OLD);

      addDays(box, 8, 12, 'new');
      expect((await box.on(12, '--now')).mending.failures).toEqual([]);

      const { skill, bench, failures } = await box.dashboard(12);
      expect(skill.flags).toEqual([]);
      expect(skill.history[0].diff).toContain(`+2. Run \`${NEW}\`.`);
      expect(failures).toMatchObject({ types: [{ type: 'outdated-step', count: 1 }], list: [{ state: 'patched' }] });
      const failing = bench.series[0].runs.map(({ development, validation }) => [development.fail, validation.fail]);
      expect(failing).toEqual([
        [0, 0],
        [1, 1],
        [0, 0],
      ]);
      expect(bench.failing).toEqual([]);
    });

    it('refuses a patch that fixes development and hurts validation', async () => {
      const box = await published({
        patch: patchOf([OLD, NEW], ['The report ends in `fits in flash`.', 'All steps pass.']),
      });
      const before = box.skillText();
      const heldBack = {
        id: 'held-back',
        split: 'validation',
        skill: NAME,
        prompt: 'What shows success?',
        expected: 'fits in flash',
      };
      box.write(join(box.state, 'cases/held-back.json'), JSON.stringify(heldBack));
      addDays(box, 6, 6, 'detour');
      const [{ state, patches }] = (await box.on(6, 'reflect', 'last', '--patch')).failures;
      expect(state).toBe('dropped');
      expect(patches).toMatchObject([{ stoppedBy: 'validation' }]);
      expect(patches[0].results[0]).toMatchObject({ split: 'development', previous: 'fail', status: 'pass' });
      expect(patches[0].results.at(-1)).toMatchObject({ id: 'held-back', previous: 'pass', status: 'fail' });
      expect(box.skillText()).toBe(before);
      expect((await box.dashboard(6)).failures.list).toMatchObject([
        { state: 'dropped', patches: [{ stoppedBy: 'validation' }] },
      ]);
    });
  },
);
