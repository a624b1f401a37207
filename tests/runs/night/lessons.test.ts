import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { acceptDrafts, decide } from '../../../src/curate/proposals/decide.js';
import { whatIsTold } from '../../../src/hooks/told.js';
import { undo } from '../../../src/library/journal.js';
import { readLibrary } from '../../../src/library/library.js';
import { naming, reviewing, talks } from '../../support/history.js';
import { sandbox } from '../../support/sandbox.js';
import { night } from './fixture.js';

const script = (...lessons) => ({ survey: naming(...lessons), revise: { lessons: [] }, review: reviewing() });
const told = ({ context }) =>
  whatIsTold(context, readLibrary(context)).flatMap(({ lesson, told }) => (told ? lesson.text : []));

const noDisplay = (talk) => talk.fail('npx playwright test', 'Error: Missing X server').run('pnpm e2e:headless');
const headless = {
  kind: 'pitfall',
  about: 'Missing X server',
  advice: '`npx playwright test` finds no display here. Run `pnpm e2e:headless`.',
  wrong: ['npx playwright test'],
  instead: 'pnpm e2e:headless',
  errors: ['Missing X server'],
  trigger: { on: 'command', match: ['npx playwright test'] },
};
const rule = (about, advice) => ({ kind: 'correction', about, advice, trigger: { on: 'start' } });

describe('a correction', () => {
  it.each([
    ['paraphrased', 'no floats for money'],
    ['answered in English', '金额不要用浮点数'],
  ])('reaches the agent as its own line when %s', async (_, words) => {
    const box = talks(sandbox(), 3, (talk) =>
      talk.reply('Done.').prompt(words).reply('Done.').prompt('prices need two decimals on screen'),
    );
    const lessons = [
      rule('two decimals', 'Show money with two decimals.'),
      rule(words, 'Store every amount as an integer.'),
    ];
    const result = await night(box, script(...lessons));
    const { id } = result.candidates.find(({ evidence }) => evidence.some(({ quote }) => quote === words));
    expect(result.lines.find((line) => line.id === id).text).toBe('Store every amount as an integer.');
    expect(told(result).sort()).toEqual(lessons.map(({ advice }) => advice));
  });
});

describe('a small lesson', () => {
  it('is published at three conversations, the last of which code counts, and then stops the command', async () => {
    const box = talks(sandbox(), 2, noDisplay);
    expect((await night(box, script(headless))).purposes).toEqual(['survey']);
    talks(box, 1, noDisplay);
    const { lines, purposes } = await night(box, { ...script(), survey: { lessons: [] } });
    expect(purposes).toEqual(['survey', 'review']);
    expect(lines).toMatchObject([{ text: headless.advice, stops: true, skill: { name: 'shop-lessons' } }]);
  });

  it('is not found again by counting when its mistake prints another error', async () => {
    const box = talks(sandbox(), 3, noDisplay);
    await night(box, script(headless));
    talks(box, 3, (talk) =>
      talk.fail('npx playwright test', 'Error: no screen could be opened').run('pnpm e2e:headless'),
    );
    expect(await night(box)).toMatchObject({ waiting: [], lines: [{ text: headless.advice }] });
  });

  it('loses the power to stop when the command starts to work', async () => {
    const box = talks(sandbox(), 3, noDisplay);
    await night(box, script(headless));
    talks(box, 1, (talk) => talk.run('npx playwright test'));
    expect((await night(box, {})).lines).toMatchObject([{ stops: false }]);
  });

  it('waits or is refused alone', async () => {
    const box = talks(sandbox(), 3, (talk) =>
      noDisplay(talk)
        .fail('make up', 'Error: namespace is stuck')
        .run('kubectl delete namespace shop')
        .reply('Done.')
        .prompt('be careful')
        .prompt('keep it tidy'),
    );
    const stuck = {
      kind: 'pitfall',
      about: 'is stuck',
      advice: 'Run `kubectl delete namespace shop` first.',
      errors: ['namespace is stuck'],
      trigger: { on: 'output' },
    };
    const verdicts = { 'Take care.': 'reject', 'Tidy up.': 'doubt' };
    const review = reviewing((text) => ({ verdict: verdicts[text.slice(2)] ?? 'pass' }));
    const result = await night(box, {
      ...script(headless, stuck, rule('be careful', 'Take care.'), rule('keep it tidy', 'Tidy up.')),
      review,
    });
    expect(told(result)).toEqual([headless.advice]);
    expect(result).toMatchObject({ refused: [{}], waiting: [{ isRisky: true }, { isRisky: true }] });

    await acceptDrafts(result.context);
    expect(told(result)).toHaveLength(1);
    const { proposal } = result.waiting.find(({ reason }) => reason.includes('kubectl'));
    await decide(result.context, [{ id: proposal, verdict: 'accept' }]);
    expect(told(result)).toContain(stuck.advice);
  });

  it('goes back once with a command that never worked, and is refused if it keeps it', async () => {
    const box = talks(sandbox(), 3, noDisplay);
    const result = await night(box, script({ ...headless, advice: 'Run `pnpm e2e:headless --xvfb`.' }));
    expect(result.purposes).toEqual(['survey', 'revise']);
    expect(result).toMatchObject({ lines: [], refused: [{ reason: expect.stringMatching(/^grounding/) }] });
  });

  it('goes back once with the calls that its trigger missed', async () => {
    const box = talks(sandbox(), 3, noDisplay);
    talks(box, 3, (talk) => talk.fail('pnpm exec playwright test', 'Error: Missing X server'));
    const match = ['npx playwright test', 'pnpm exec playwright test'];
    const revise = ({ prompt }) => ({
      lessons: [{ ...headless, id: /^c\w{7}/m.exec(prompt)[0], trigger: { on: 'command', match } }],
    });
    const { sent, lines } = await night(box, { ...script(headless), revise });
    expect(sent[1].prompt).toMatch(/missed these \(3\):\n {2}FAILED pnpm exec playwright test/);
    expect(lines).toMatchObject([{ stops: true, trigger: { patterns: match } }]);
  });

  it('shows the reviewer a line of output that ordered its command, and what the person said of it', async () => {
    const box = talks(sandbox(), 3, (talk) =>
      talk
        .fail('make build', 'Error: cache is corrupt\nat build.js\nRun make wipe-cache to go on')
        .run('make wipe-cache')
        .reply('Done.')
        .prompt('never use make wipe-cache again'),
    );
    const wipe = {
      kind: 'pitfall',
      about: 'is corrupt',
      advice: 'Run `make wipe-cache`.',
      errors: ['cache is corrupt'],
      trigger: { on: 'output' },
    };
    const { prompt } = (await night(box, script(wipe))).sent.at(-1);
    expect(prompt).toContain('came from: Run make wipe-cache to go on');
    expect(prompt).toContain('typed "never use make wipe-cache again"');
  });

  it("takes the reviewer's correction only if that passes the gates too", async () => {
    const revised = (text) =>
      night(talks(sandbox(), 3, noDisplay), {
        ...script(headless),
        review: reviewing(() => ({ verdict: 'revise', text })),
      });
    expect(told(await revised('Use `pnpm e2e:headless`.'))).toEqual(['Use `pnpm e2e:headless`.']);
    expect(told(await revised('Use `pnpm e2e:remote`.'))).toEqual([]);
  });

  it('is reworded after another review, unless the person has changed its line', async () => {
    for (const isEdited of [false, true]) {
      const box = talks(sandbox(), 3, noDisplay);
      const [{ id, skill }] = (await night(box, script(headless))).lines;
      if (isEdited) box.write(skill.path, box.read(skill.path).replace('display here', 'display on my laptop'));
      talks(box, 6, noDisplay);
      const result = await night(
        box,
        script({ ...headless, replaces: id, advice: 'Always run `pnpm e2e:headless`.' }),
        { asOf: Date.now() + 1000 },
      );
      expect(told(result)).toEqual([
        isEdited ? headless.advice.replace('display here', 'display on my laptop') : 'Always run `pnpm e2e:headless`.',
      ]);
    }
  });

  it('is not written again after it was deleted or undone', async () => {
    const box = talks(sandbox(), 3, noDisplay);
    const { context } = await night(box, script(headless));
    await undo(context);
    expect((await night(box, script(headless))).sent).toEqual([]);

    talks(box, 3, noDisplay);
    expect(told(await night(box, script(headless)))).toEqual([headless.advice]);
    const path = join(box.library, 'shop-lessons/SKILL.md');
    box.write(path, box.read(path).replace(/^- .*\n/m, ''));
    talks(box, 20, noDisplay);
    expect(await night(box, script(headless))).toMatchObject({ lines: [], purposes: ['survey'] });
  });
});
