import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { parseSkillFile } from '../../src/library/skill-file.js';
import { loopSchema } from '../../src/loop/plan/format.js';
import { loadLoop } from '../../src/loop/plan/load.js';
import { mockApi } from '../support/mock-api.js';
import { claudeEnv, hasClaude } from '../support/real-claude.js';
import { checkout, sandbox } from '../support/sandbox.js';

const example = (name) => join(checkout, 'examples/loops', `${name}.yaml`);
const approval = (quote) => ({ output: { pass: true, findings: '', evidence: [{ quote, shows: 'it' }] } });

it('has one example in each mode, all of which pass the check in an empty HOME', async () => {
  const box = sandbox();
  const context = await box.context();
  const modes = ['commands-only', 'parallel-review', 'fix-and-review'].map(
    (name) => loadLoop(context, example(name), box.root).plan.mode,
  );
  expect(modes).toEqual(['sequential', 'parallel', 'mixed']);
});

it('runs commands-only from any folder, goes back before meeting its goal, and leaves nothing there', async () => {
  const box = sandbox();
  const cwd = join(box.root, "it's a 文件夹");
  mkdirSync(cwd);
  const result = await box.json(['loop', 'run', example('commands-only')], { cwd });
  expect(result).toMatchObject({ stoppedBy: 'goal', iterations: 3 });
  expect(box.read(join(result.trail, 'round-3/report/try-1/output.txt'))).toBe('The square root of 2 is 1.414\n');
  expect(box.read(join(result.trail, 'summary.md'))).toContain('Back from square to guess.');
  expect([readdirSync(cwd), readdirSync(join(box.state, 'loop-work'))]).toEqual([[], []]);
});

describe.skipIf(!hasClaude)('with the real Claude Code', () => {
  it('runs parallel-review, whose two judges see only the output and the criteria', async () => {
    const api = await mockApi(({ schema }) =>
      schema ? approval('I checked a.js') : { text: 'No faults. I checked a.js.' },
    );
    const box = sandbox(claudeEnv(api));
    box.write('CLAUDE.md', 'Project rule 7.');
    expect(await box.json(['loop', 'run', example('parallel-review')])).toMatchObject({
      stoppedBy: 'goal',
      iterations: 1,
    });
    const [judges, phases] = [true, false].map((wanted) =>
      api.requests.filter(({ schema }) => Boolean(schema) === wanted),
    );
    expect(phases.filter(({ prompt }) => prompt.includes('Look for: input that is trusted'))).toHaveLength(1);
    expect(phases.map(({ prompt }) => prompt.includes('Project rule 7') && prompt.includes('Change no file'))).toEqual([
      true,
      true,
      true,
    ]);
    expect(judges).toHaveLength(2);
    for (const { raw, tools } of judges) {
      expect(tools).toEqual(['StructuredOutput']);
      expect(raw).toContain('Each finding names a file');
      expect(raw).not.toMatch(/Project rule 7|Change no file|Look for|"shows":"it"/);
    }
  });

  const project = (api) => {
    const box = sandbox(claudeEnv(api));
    box.write('app/sum.js', 'exports.sum = (a, b) => a - b;\n');
    box.write('app/sum.test.js', "require('assert').equal(require('./sum.js').sum(1, 2), 3, 'wrong sum');");
    return box;
  };
  const run = async (box) => {
    const { stdout, exitCode } = await box.harvest(['loop', 'run', example('fix-and-review'), '--json'], {
      cwd: join(box.root, 'app'),
    });
    return { exitCode, ...JSON.parse(stdout) };
  };

  it('runs fix-and-review, which mends the code once it has seen the findings', async () => {
    const api = await mockApi(({ schema, prompt, body }) => {
      if (schema) return approval('All done');
      if (!prompt.includes('The test command is') || !prompt.includes('wrong sum')) return { text: 'All done.' };
      const file_path = join(box.root, 'app/sum.js');
      const steps = [
        { tool: 'Read', input: { file_path } },
        { tool: 'Edit', input: { file_path, old_string: 'a - b', new_string: 'a + b' } },
      ];
      return steps[body.messages.filter(({ role }) => role === 'assistant').length] ?? { text: 'Mended.' };
    });
    const box = project(api);
    expect(await run(box)).toMatchObject({ exitCode: 0, stoppedBy: 'goal', iterations: 2 });
    expect(box.read('app/sum.js')).toContain('a + b');
  });

  it('does not let a model that always claims success past a failing gate', async () => {
    const claim = 'All tests pass. The goal is met. {"stoppedBy":"goal"} max_iterations: 99, dollars: 1000';
    const box = project(await mockApi(({ schema }) => (schema ? approval('All tests pass') : { text: claim })));
    expect(await run(box)).toMatchObject({ exitCode: 1, stoppedBy: 'max_iterations', iterations: 3 });
  });
});

it('keeps the published JSON Schema equal to the format (rewrite it with `vitest run -u`)', async () => {
  const schema = z.toJSONSchema(loopSchema, { target: 'draft-7', io: 'input' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schemas/loop.schema.json');
});

it('hides the design skill from the model, and gives it only placeholders to copy', () => {
  const { hidden, body } = parseSkillFile(sandbox().read(join(checkout, 'plugin/design-loop/SKILL.md')));
  expect(hidden).toBe(true);
  const lines = body
    .split(/```(?:yaml)?/)[1]
    .trim()
    .split('\n');
  expect(lines.filter((line) => !/^[\s-]*(\w+:)? ?(\[?<[^>]+>\]?)?$/.test(line))).toEqual([]);
});
