import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { instructionFiles } from '../../src/learn/instructions.js';
import { entriesInForce } from '../../src/learn/profile/change.js';
import { ModelFailure } from '../../src/model/failure.js';
import { night } from '../runs/night/fixture.js';
import { citing, naming, reviewing, talks } from '../support/history.js';
import { sandbox } from '../support/sandbox.js';

const rule = {
  kind: 'correction',
  about: 'force push',
  advice: 'Never rewrite a shared branch.',
  trigger: { on: 'start' },
};
const objecting = (talk, index) => talk.reply('I will force it.').prompt(`Stop ${index}. Never force push here!`);
const noTable = (talk) =>
  talk
    .fail('make test', 'error: no such table: orders')
    .reply('The database is not seeded.')
    .run('make seed')
    .run('make test');

describe('the digest', () => {
  it("holds an error with the agent's diagnosis and what followed, and a prompt with what it answered", async () => {
    const [{ prompt }] = (
      await night(
        talks(sandbox(), 3, (talk, index) => objecting(noTable(talk), index)),
        {},
      )
    ).sent;
    expect(prompt).toMatch(/f1 3 conversations.*no such table: orders\n {2}from: make test \(3 of 6 runs\)/);
    expect(prompt).toMatch(/agent: The database is not seeded\.\n {4}next: ok make seed ⏎ ok make test/);
    expect(prompt).toMatch(/"Stop 2\. Never force push here!" ← ".*I will force it\."/);
  });

  it('holds only what is new on a later night', async () => {
    const box = talks(sandbox(), 6, noTable);
    await night(box, {});
    talks(box, 1, (talk) => noTable(talk).prompt('rename the zebra module'));
    const [{ prompt }] = (await night(box, {})).sent;
    expect(prompt).toContain('zebra');
    expect(prompt).not.toMatch(/no such table|the basket/);
  });

  it('holds only what counting found to repeat with mining.survey off', async () => {
    const box = talks(sandbox(), 3, (talk, index) =>
      objecting(noTable(talk).run('make a').run('make b').run('make c'), index),
    );
    box.configure({ mining: { survey: false } });
    const [{ prompt }] = (await night(box, {})).sent;
    expect(prompt).toContain('no such table');
    expect(prompt).not.toContain('force push');
  });

  it('works off a backlog newest first, and starves no project', async () => {
    const box = sandbox();
    const wordy = (name) => (talk, index) => {
      for (let turn = 0; turn < 12; turn++)
        talk.prompt(`${name} ${index}.${turn} ${'and more '.repeat(30)}`).reply('Done.');
    };
    talks(box, 12, wordy('alpha'), '/home/dev/alpha');
    talks(box, 12, wordy('beta'), '/home/dev/beta');
    const nights = [];
    for (let count = 0; count < 5; count++) nights.push(await night(box, {}, { limits: { calls: 3, bytes: 30_000 } }));
    const firstOf = ({ sent }) => /p\d+ "(\w+ \d+)\.0/.exec(sent[0]?.prompt ?? '')?.[1];
    expect(nights.slice(0, 2).map(firstOf)).toEqual(['beta 11', 'alpha 11']);
    expect(nights[0].survey.waiting).toBeGreaterThan(12);
    expect(nights.at(-1).sent).toEqual([]);
  });

  it('is set aside for a month after three requests that got no answer', async () => {
    const box = talks(sandbox(), 2);
    for (let count = 0; count < 3; count++) await night(box, [new ModelFailure('no-answer', 'None.')]);
    expect(await night(box, {})).toMatchObject({ sent: [], survey: { setAside: { episodes: 2 } } });
  });
});

describe('an answer', () => {
  it('counts only for citations that are true, and keeps the whole sentence', async () => {
    const survey = (request) => {
      const [real] = citing(request, 'force push');
      const [other] = citing(request, 'the basket');
      return {
        lessons: [
          { ...rule, title: 'Rule', cites: [real, 'p99 force push', `${other.split(' ')[0]} force push`, 'f7'] },
        ],
      };
    };
    const result = await night(talks(sandbox(), 3, objecting), { survey });
    expect(result.survey.dropped).toHaveLength(3);
    expect(result.candidates).toMatchObject([{ ready: false, evidence: [{ quote: 'Never force push here!' }] }]);
  });

  it("makes no correction of a tool's output", async () => {
    const result = await night(talks(sandbox(), 3, noTable), { survey: naming({ ...rule, about: 'no such table' }) });
    expect(result.survey.dropped).toMatchObject([{ reason: 'it cites nothing that the person typed' }]);
    expect(result.candidates.filter(({ kind }) => kind === 'correction')).toEqual([]);
  });

  it('overrules what counting found, whose id its own lesson takes', async () => {
    const passed = await night(talks(sandbox(), 3, noTable), {});
    expect(passed).toMatchObject({ lines: [], candidates: [{ ready: false, hold: { kind: 'passed-over' } }] });
    const seed = {
      kind: 'pitfall',
      about: 'no such table',
      advice: 'Run `make seed` first.',
      errors: ['no such table', 'never printed'],
      trigger: { on: 'output' },
    };
    const named = await night(talks(sandbox(), 3, noTable), { survey: naming(seed), review: reviewing() });
    expect(named.candidates).toMatchObject([{ id: passed.candidates[0].id, ready: true, errors: ['no such table'] }]);
  });

  it('holds back a lesson that the person has since overruled', async () => {
    const box = talks(sandbox(), 3, objecting);
    const [{ id }] = (await night(box, { survey: naming(rule), review: reviewing() })).lines;
    talks(box, 1, (talk) => talk.prompt('rewriting history is fine from now on'));
    const contradicting = (words) => (request) => ({
      lessons: [],
      contradicted: [{ lesson: id, why: 'Now allowed.', cites: citing(request, words) }],
    });
    expect((await night(box, { survey: contradicting('is fine') })).candidates).toMatchObject([
      { hold: { kind: 'contradicted' } },
    ]);
  });

  it('gives the profile a preference only with words that were typed', async () => {
    const box = talks(sandbox(), 1, (talk) => talk.prompt('Antworte mir bitte immer auf Deutsch'));
    const preferences = (request) => [
      { section: 'language', text: 'German', cite: citing(request, 'auf Deutsch')[0] },
      { section: 'length', text: 'short', cite: 'p1 be brief' },
    ];
    const { context } = await night(box, { survey: (request) => ({ lessons: [], preferences: preferences(request) }) });
    expect(entriesInForce(context)).toMatchObject([{ section: 'language', text: 'German' }]);
  });
});

describe('what the agent is already told', () => {
  it('is CLAUDE.md with its imports, rules and memory, and AGENTS.md only without it', async () => {
    const box = sandbox();
    const [withClaude, without] = ['one', 'two'].map((name) => join(box.home, name));
    const memory = join(box.logs, withClaude.replace(/\W/g, '-'), 'memory/MEMORY.md');
    box.write(join(withClaude, 'CLAUDE.md'), 'See @docs/style.md, not `@docs/old.md`.\n');
    for (const file of ['docs/style.md', 'docs/old.md', 'AGENTS.md', '.claude/rules/api/errors.md', memory])
      box.write(file === memory ? file : join(withClaude, file), 'Wrap errors.');
    box.write(join(without, 'AGENTS.md'), 'Use tabs.');
    talks(talks(box, 1, undefined, withClaude), 1, undefined, without);
    const { context, sent } = await night(box, {});
    const namesIn = (project) => instructionFiles(context, project).map(({ name }) => name.replace(/^~.*\//, ''));
    expect(namesIn('one')).toEqual(['CLAUDE.md', 'docs/style.md', '.claude/rules/api/errors.md', 'MEMORY.md']);
    expect(namesIn('two')).toEqual(['AGENTS.md']);
    expect(sent.map(({ prompt }) => [prompt.includes('Use tabs.'), prompt.includes('Wrap errors.')])).toEqual([
      [true, false],
      [false, true],
    ]);
  });
});
