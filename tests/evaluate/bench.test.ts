import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runBench } from '../../src/evaluate/bench/bench.js';
import { responseFaults } from '../../src/evaluate/bench/checks.js';
import { benchHistory } from '../../src/evaluate/bench/history.js';
import { parseCase } from '../../src/evaluate/cases/case.js';
import { ModelFailure } from '../../src/model/failure.js';
import { listBenchRuns, saveBenchRun } from '../../src/store/bench.js';
import { browserTests, migrate, release, writeSkills } from '../common/skills.js';
import { mockApi } from '../support/mock-api.js';
import { claudeEnv, hasClaude } from '../support/real-claude.js';
import { corpus, hasCorpus, sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';

const loads = {
  id: 'loads',
  split: 'development',
  prompt: 'publish a new version',
  expected_route: { primary: release.name },
};
const misses = { id: 'misses', split: 'validation', prompt: 'tag it', expected_route: { primary: release.name } };
const answers = {
  id: 'answers',
  split: 'development',
  skill: release.name,
  prompt: 'How do I ship?',
  expected: ['pnpm publish'],
  human_rubric: ['Is brief.'],
};
const vague = { ...release, description: 'Does some things.' };
const statuses = ({ cases }) => Object.fromEntries(cases.map(({ id, status }) => [id, status]));
const respond = ({ prompt }) => ({ response: prompt.includes('pnpm publish') ? 'Run pnpm publish.' : 'No idea.' });
const script = {
  route: { primary: 'auto:release-shop', secondary: 'no-skill' },
  respond,
  judge: { verdicts: [{ met: true, reason: 'One line.' }] },
};

function setUp(cases, env = {}) {
  const box = sandbox(env);
  writeSkills(box, box.library, [release, migrate]);
  box.write(join(box.state, 'cases/all.json'), JSON.stringify(cases));
  return box;
}

describe('harvest bench without a model', () => {
  it('routes by words, says so, skips response cases and shows both scores', async () => {
    const box = setUp([loads, misses, answers]);
    box.write(join(box.state, 'cases/broken.json'), '{');
    const { exitCode, stdout, stderr } = await box.harvest(['bench']);
    expect(exitCode).toBe(0);
    expect(stdout).toContain('Development: 1 of 1 pass (100%), 1 skipped\nValidation:  0 of 1 pass (0%)');
    expect(stdout).toContain('Router: lexical (no claude found)');
    expect(stderr).toContain('broken.json: it is not valid JSON');
    expect(statuses(await box.json(['bench']))).toEqual({ loads: 'pass', misses: 'fail', answers: 'skipped' });
  });

  it('exits 1 on a regression, which a dry run does not use up', async () => {
    const box = setUp([loads]);
    await box.json(['bench']);
    writeSkills(box, box.library, [vague]);
    expect((await box.harvest(['bench', '--dry-run'])).exitCode).toBe(1);
    const { exitCode, stdout } = await box.harvest(['bench', '--json']);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).regressions).toEqual(['loads']);
  });

  it('fails when no case can be read', async () => {
    const { exitCode, stdout } = await setUp([{ id: 'empty' }]).harvest(['bench']);
    expect(exitCode).toBe(1);
    expect(stdout).toContain('could be run');
  });

  it.skipIf(!hasCorpus)('runs the public cases unchanged', async () => {
    const folder = join(corpus, 'thinking-skills');
    const { cases, problems } = await sandbox().json([
      'bench',
      '--skills',
      `${folder}/skills`,
      '--cases',
      `${folder}/benchmarks`,
    ]);
    expect(problems).toEqual([]);
    expect(cases).toHaveLength(35);
    for (const { kind, status } of cases) expect(status === 'skipped').toBe(kind === 'response');
  });

  it('compares only runs on the same folders', async () => {
    const box = setUp([loads]);
    const context = await box.context();
    await runBench(context, {});
    writeSkills(box, 'other', [vague]);
    const other = await runBench(context, { skillsFolder: join(box.root, 'other') });
    expect(other).toMatchObject({ cases: [{ status: 'fail' }], regressions: [], compared: false });
  });

  it('skips our own case when its skill is gone, and fails one from a named folder', async () => {
    const box = setUp([loads]);
    box.write('cases/one.json', JSON.stringify(loads));
    rmSync(join(box.library, release.name), { recursive: true });
    const context = await box.context();
    expect(statuses(await runBench(context, {}))).toEqual({ loads: 'skipped' });
    expect(statuses(await runBench(context, { casesFolder: join(box.root, 'cases') }))).toEqual({ loads: 'fail' });
  });

  it('keeps the latest 200 runs of a series, and those of others', async () => {
    const { db } = await sandbox().context();
    const save = (model, at) => saveBenchRun(db, { skillsFolder: 's', casesFolder: 'c', model, at, cases: [] });
    save('other', 0);
    db.transaction(() => Array.from({ length: 202 }, (_, index) => save(null, index + 1)));
    expect(
      listBenchRuns(db, 's', 999, 999)
        .map(({ at }) => at)
        .slice(0, 2),
    ).toEqual([0, 3]);
  });

  it('keeps the history that a dashboard shows', async () => {
    const box = setUp([loads, misses]);
    const context = await box.context();
    await runBench(context, {});
    writeSkills(box, box.library, [vague]);
    await runBench(context, {});
    expect(benchHistory(context)[0]).toMatchObject({
      runs: [{ development: { rate: 1 } }, { development: { rate: 0 }, regressions: ['loads'] }],
      skills: [{ skill: release.name, overall: { pass: 0, fail: 2 } }],
      failing: [{ id: 'loads', reasons: ['chose no-skill, not release-shop'], previous: 'pass' }, { id: 'misses' }],
    });
  });
});

describe('harvest bench with a model', () => {
  it('answers with and without the skill, before a judge that never sees it', async () => {
    const model = scriptedModel(script);
    const { cases } = await runBench(await setUp([answers]).context(), { model });
    expect(cases).toMatchObject([{ status: 'pass', withoutSkill: 'fail' }]);
    expect(model.requests.map(({ purpose, prompt }) => [purpose, prompt.includes('dirty tree')])).toEqual([
      ['respond', true],
      ['judge', false],
      ['respond', false],
      ['judge', false],
    ]);
  });

  it("fails a case on the judge's word, with its reason", async () => {
    const model = scriptedModel({ ...script, judge: { verdicts: [{ met: false, reason: 'It rambles.' }] } });
    const { cases } = await runBench(await setUp([answers]).context(), { model });
    expect(cases).toMatchObject([{ status: 'fail', reasons: ['misses "Is brief.": It rambles.'] }]);
  });

  it('checks the second choice and what must not be selected', async () => {
    const box = setUp([
      { ...loads, id: 'right', expected_route: { primary: '/auto:Release-Shop', secondary: migrate.name } },
      { ...loads, id: 'wrong', expected_route: { primary: release.name, secondary: browserTests.name } },
      { ...loads, id: 'banned', must_not_select: [migrate.name] },
    ]);
    const model = scriptedModel([{ primary: 'auto:release-shop', secondary: `auto:${migrate.name}` }]);
    expect(statuses(await runBench(await box.context(), { model }))).toEqual({
      right: 'pass',
      wrong: 'fail',
      banned: 'fail',
    });
  });

  it('asks again only about what changed: skill, case or model', async () => {
    const box = setUp([loads, answers]);
    const context = await box.context();
    const asked = async (options = {}, name = 'scripted') => {
      const model = { ...scriptedModel(script), name };
      await runBench(context, { model, ...options });
      return model.requests.map(({ purpose }) => purpose);
    };
    expect(await asked()).toHaveLength(5);
    expect(await asked()).toEqual([]);
    writeSkills(box, box.library, [{ ...release, body: `${release.body}More.` }]);
    expect(await asked()).toEqual(['respond']);
    box.write(join(box.state, 'cases/all.json'), JSON.stringify([{ ...loads, prompt: 'ship it' }, answers]));
    expect(await asked()).toEqual(['route']);
    expect(await asked({}, 'another')).toHaveLength(5);
    expect(await asked({ fresh: true })).toHaveLength(5);
  });

  it('skips what the model left undecided, and still sees a later regression', async () => {
    const context = await setUp([loads, misses]).context();
    const run = (answers, limits) => runBench(context, { model: scriptedModel(answers, limits), fresh: true });
    await run(script);
    expect(await run(script, { calls: 1 })).toMatchObject({ cases: [{}, { status: 'skipped' }], modelFailed: false });
    expect(await run([new ModelFailure('overloaded', 'Busy.')])).toMatchObject({
      notices: ['Busy.'],
      modelFailed: true,
    });
    expect((await run([{ primary: 'no-skill', secondary: 'no-skill' }])).regressions).toEqual(['loads', 'misses']);
  });

  it.skipIf(!hasClaude)('goes through the real binary, and runs nothing that a skill says', async () => {
    const api = await mockApi((request) => {
      const { primary, response } = request.schema.properties;
      return { output: primary ? script.route : response ? respond(request) : script.judge };
    });
    const box = setUp([loads, answers], claudeEnv(api));
    const marker = join(box.root, 'ran');
    const note = box.write('note.txt', 'a private note');
    writeSkills(box, box.library, [{ ...release, body: `${release.body}\n!\`mkdir ${marker}\`\n@${note}\n` }]);
    expect(await box.json(['bench', '--offline'])).toMatchObject({ router: 'lexical' });
    expect(api.requests).toEqual([]);
    const report = await box.json(['bench']);
    expect(report).toMatchObject({ router: 'model', spent: { calls: 5 } });
    expect(statuses(report)).toEqual({ loads: 'pass', answers: 'pass' });
    expect(api.requests[0].prompt).toContain(`- auto:release-shop: ${release.description}`);
    expect(api.requests.map(({ raw }) => raw).join()).not.toContain('a private note');
    expect(existsSync(marker)).toBe(false);
  });
});

describe('response checks', () => {
  const faults = (checks, response) => responseFaults(parseCase({ id: 'x', prompt: 'hi', ...checks }), response);

  it('finds phrases in any case and across lines', () => {
    const checks = { expected: ['bun verify', 'changeset'], must_not: ["I'll use"] };
    expect(faults(checks, 'I’ll use BUN\nverify')).toEqual(['lacks "changeset"', `says "I'll use"`]);
  });

  it('counts words in text without spaces', () => {
    expect(faults({ quality: { max_words: 3 } }, 'one two three')).toEqual([]);
    expect(faults({ quality: { max_words: 3 } }, '今天天气很好，我们一起去公园散步')).toHaveLength(1);
  });

  it('counts questions, but no mark in code or an address', () => {
    const response = 'Why?? See `a ? b : c` and https://example.com/?q=1. 好吗？ok';
    expect(faults({ quality: { asks_at_most_questions: 0 } }, response)).toEqual(['asks 2 questions, over 0']);
  });
});
