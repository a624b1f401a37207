import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { describePatching } from '../../src/cli/evaluate/failures.js';
import { runBench } from '../../src/evaluate/bench/bench.js';
import { benchHistory } from '../../src/evaluate/bench/history.js';
import { applyEdits } from '../../src/evaluate/patch/edits.js';
import { reflectByHand } from '../../src/evaluate/reflect/by-hand.js';
import { failureHistory } from '../../src/evaluate/reflect/history.js';
import { undo } from '../../src/library/journal.js';
import { ModelFailure } from '../../src/model/failure.js';
import { proofsOf, subjectOf } from '../../src/runs/explain.js';
import { groundsOf } from '../../src/write/gates/grounds.js';
import { skillFile } from '../common/skills.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';
import { plantedSecrets } from '../support/secrets.js';
import {
  addDays,
  afterTheRename,
  draft,
  finding,
  NAME,
  NEW,
  nightOf,
  OLD,
  patchOf,
  reflection,
  script,
  TWIN,
  verification,
} from './story.js';

const FLASH = '- The report ends in `fits in flash`.';
const heldBack = {
  id: 'held-back',
  split: 'validation',
  skill: NAME,
  prompt: 'What shows success?',
  expected: ['fits in flash'],
};
const harmful = patchOf([OLD, NEW], [FLASH, '- All steps pass.']);
const textsFor = (sent, ...purposes) =>
  sent
    .filter(({ purpose }) => purposes.includes(purpose))
    .map(({ prompt }) => prompt)
    .join('\n');

describe('a night with a flagged skill', () => {
  it('reviews it, proves a patch, records the recovery, and then has nothing to do', async () => {
    const box = await afterTheRename();
    const before = box.skillText();
    const { mending, purposes, context } = await box.night(7);
    expect(purposes).toEqual(['reflect', 'respond', 'respond', 'patch', 'review', 'respond', 'respond']);
    expect(box.skillText()).toBe(before.replace(OLD, NEW));
    const fixed = { previous: 'fail', status: 'pass' };
    expect(mending.failures).toMatchObject([{ state: 'patched', patches: [{ results: [fixed, fixed] }] }]);
    const [{ runs, failing }] = benchHistory(context);
    expect(runs.map(({ validation, fixed }) => [validation.fail, fixed.length])).toEqual([
      [0, 0],
      [1, 0],
      [0, 2],
    ]);
    expect(failing).toEqual([]);
    expect(proofsOf(context, subjectOf(context, NAME))).toContainEqual(
      expect.objectContaining({ command: NEW, conversation: 'day-7' }),
    );

    const next = await box.night(8);
    expect(next.purposes).toEqual([]);
    expect(benchHistory(next.context)[0].runs).toHaveLength(3);
  });

  it('does not patch again what the person has undone', async () => {
    const box = await afterTheRename();
    const before = box.skillText();
    await box.night(7);
    await box.json(['undo']);
    expect(box.skillText()).toBe(before);
    const next = await box.night(8);
    expect(next).toMatchObject({ purposes: [], bench: { regressions: [] } });
    expect(failureHistory(next.context).failures).toMatchObject([{ state: 'dropped', note: 'You undid its patch.' }]);
  });

  it('speaks of cases only to someone who has run the benchmark', async () => {
    const box = await afterTheRename();
    const first = await box.night(7);
    expect(describePatching(first.mending, first.bench).join()).toMatch(/^(?!.*(?:case|bench)).*Patched/is);
    await runBench(first.context, {});
    await undo(first.context);
    const { mending, bench } = await box.night(8);
    expect(describePatching(mending, bench).join()).toContain('2 cases began to fail');
  });

  it('refuses a patch that hurts validation, remembers it, and never shows validation to a writer', async () => {
    const box = await afterTheRename();
    box.addCase(heldBack);
    box.addCase({
      id: 'typed',
      split: 'validation',
      prompt: 'please verify the firmware',
      expected_route: { primary: NAME },
    });
    const before = box.skillText();
    const first = await box.night(7, { patch: harmful });
    expect(first.mending.failures).toMatchObject([
      { state: 'dropped', note: expect.stringContaining('held-back'), patches: [{ stoppedBy: 'validation' }] },
    ]);
    expect(first.mending.failures[0].patches[0].results[0]).toMatchObject({ split: 'development', status: 'pass' });
    addDays(box, 8, 8, 'detour');
    expect((await box.night(8)).purposes).toEqual([]);

    addDays(box, 9, 9, 'detour');
    const again = await box.night(9, { patch: harmful });
    expect(again.purposes).toEqual(['reflect', 'patch']);
    expect(textsFor(again.sent, 'patch')).toMatch(/<tried>[^<]*\+- All steps pass/);
    expect(box.skillText()).toBe(before);
    const shown = textsFor([...first.sent, ...again.sent], 'patch', 'review');
    expect(shown).toContain('typed: "verify the firmware"');
    for (const secret of [heldBack.id, heldBack.prompt, TWIN, 'please verify']) expect(shown).not.toContain(secret);
  });

  it('does not hold a case against a patch that failed before it', async () => {
    const box = await afterTheRename();
    box.addCase({ ...heldBack, expected: ['something else'] });
    expect((await box.night(7)).mending.failures).toMatchObject([{ state: 'patched' }]);
  });

  it.each([
    ['edits', 'over the limit of 300', { patch: patchOf([`${OLD}\`.`, `${NEW}\`. ${'Take care. '.repeat(30)}`]) }],
    ['gates', 'matches no command', { patch: patchOf([OLD, `${NEW} --force`]) }],
    ['gates', 'something private', { patch: patchOf([`${OLD}\`.`, `${NEW}\`. ${plantedSecrets[0].text}`]) }],
    ['gates', 'Not shown', { review: { verdict: 'revise', problems: ['Not shown.'] } }],
    ['development', 'does not fix its case', { patch: patchOf(['None seen.', 'Scripts get renamed.']) }],
  ])('drops a patch at %s (%s), after one more try', async (stoppedBy, problem, answers) => {
    const box = await afterTheRename();
    const before = box.skillText();
    const { mending, sent, context } = await box.night(7, answers);
    const patch = { stoppedBy, problems: [expect.stringContaining(problem)] };
    expect(mending.failures).toMatchObject([{ state: 'dropped', patches: [patch, patch] }]);
    expect(textsFor(sent, 'patch')).toContain(problem);
    expect(box.skillText()).toBe(before);
    expect(JSON.stringify([failureHistory(context), sent])).not.toContain(plantedSecrets[0].value);
    expect((await box.night(8)).purposes).toEqual([]);
  });

  it('writes no patch when the case passes already, or when the review finds nothing', async () => {
    const box = await afterTheRename();
    expect((await box.night(7, { reflect: reflection() })).purposes).toEqual(['reflect']);
    addDays(box, 8, 9, 'detour');
    const { purposes, mending } = await box.night(9, { respond: { response: NEW } });
    expect(purposes).toEqual(['reflect', 'respond']);
    expect(mending.failures).toMatchObject([{ state: 'passing' }]);
  });

  it('carries on over nights that allow one call each, and pays for nothing twice', async () => {
    const box = await afterTheRename();
    const purposes = [];
    for (let day = 7; day < 15; day++) purposes.push(...(await box.night(day, {}, { limits: { calls: 1 } })).purposes);
    expect(purposes).toEqual(['reflect', 'respond', 'respond', 'patch', 'review', 'respond', 'respond']);
    expect(box.skillText()).toContain(NEW);
  });

  it('applies nothing while a validation case is undecided', async () => {
    const box = await afterTheRename();
    const { mending } = await box.night(7, {}, { limits: { calls: 6 } });
    expect(mending).toMatchObject({ failures: [{ state: 'open' }], postponed: [{ skill: NAME }] });
    expect(box.skillText()).toContain(OLD);
  });

  it.each(['reflect', 'patch'])('gives up after three %s calls without an answer', async (purpose) => {
    const box = await afterTheRename();
    const answers = { [purpose]: new ModelFailure('no-answer', 'No answer.') };
    for (const day of [7, 8, 9]) expect((await box.night(day, answers)).failure).toMatchObject({ kind: 'no-answer' });
    expect((await box.night(10)).purposes).toEqual([]);
  });

  it('shows the request in a dry run, and asks nothing when patches are off', async () => {
    const box = await afterTheRename();
    expect(await box.night(7, {}, { dryRun: true })).toMatchObject({
      purposes: [],
      requests: [{ purpose: 'survey' }, { purpose: 'reflect' }],
    });
    box.configure({ prove: { patches: false } });
    expect((await box.night(7)).purposes).toEqual([]);
  });
});

describe("the person's skills", () => {
  it('proposes a patch for one that they have edited, private line and all', async () => {
    const box = await afterTheRename();
    const edited = `${box.skillText()}- Ask the lab, at lab@kettle.dev, or see /home/dev/notes.\n`;
    box.write(box.path, edited);
    const { mending, sent } = await box.night(7);
    expect(mending.failures).toMatchObject([{ state: 'proposed' }]);
    expect(box.skillText()).toBe(edited);
    expect(JSON.stringify(sent)).not.toMatch(/lab@kettle|\/home\/dev/);
    addDays(box, 8, 9, 'detour');
    expect((await box.night(9)).purposes).toEqual([]);

    await box.json(['accept', mending.failures[0].proposal]);
    expect(box.skillText()).toBe(edited.replace(OLD, NEW));
    expect((await box.json(['reflect'])).failures).toMatchObject([{ state: 'patched' }]);
  });

  it('proposes changing the very line that they wrote', async () => {
    const box = await afterTheRename();
    const edited = box
      .skillText()
      .replace(`Run \`${OLD}\`.`, `With the bench supply switched on, always run \`${OLD}\` twice.`);
    box.write(box.path, edited);
    const [{ proposal }] = (await box.night(7)).mending.failures;
    await box.json(['accept', proposal]);
    expect(box.skillText()).toBe(edited.replace(OLD, NEW));
  });

  it('proposes every patch under publish: ask', async () => {
    const box = await afterTheRename();
    box.configure({ publish: 'ask' });
    expect((await box.night(7)).mending.failures).toMatchObject([{ state: 'proposed' }]);
    expect(box.skillText()).toContain(OLD);
  });

  it('starts again when they edit it during the trial', async () => {
    const box = await afterTheRename();
    const edited = `${box.skillText()}- Mine.\n`;
    const review = () => box.write(box.path, edited) && { verdict: 'pass' };
    expect((await box.night(7, { review })).mending.failures).toMatchObject([{ state: 'open', patches: [] }]);
    const [{ proposal }] = (await box.night(8)).mending.failures;
    await box.json(['accept', proposal]);
    expect(box.skillText()).toBe(edited.replace(OLD, NEW));
  });

  it('proposes a patch for one that they wrote, outside the library and as Windows saves it', async () => {
    const box = sandbox();
    const text = `\ufeff---\ndescription: ${draft.description}\nallowed-tools: Bash\n---\n\n${draft.body}\n`.replaceAll(
      '\n',
      '\r\n',
    );
    const path = box.write(join(box.claudeDir, 'skills', NAME, 'SKILL.md'), text);
    verification(6, 'detour').save(box.logs);
    const { failures } = await reflectByHand(await box.context(), 'last', scriptedModel(script), { patch: true });
    expect(failures).toMatchObject([{ state: 'proposed' }]);
    expect(box.read(path)).toBe(text);
    await box.json(['accept', failures[0].proposal]);
    expect(box.read(path)).toBe(text.replace(OLD, NEW));
  });
});

describe('a missed trigger', () => {
  const other = {
    name: 'order-boards',
    description: 'Order a prototype board from the factory.',
    body: 'Write to them.',
  };
  const missed = {
    ...finding,
    type: 'missed-trigger',
    case: { kind: 'route', prompt: 'run the smoke test', variant: 'smoke test it' },
  };
  /** Takes the first skill whose description holds the prompt's last two words, if any does. */
  const route = ({ prompt }) => {
    const words = /(\w+ \w+)(?: it)?"\}$/.exec(prompt)[1];
    const line = prompt.split('\n').findLast((one) => one.startsWith('- ') && one.includes(words));
    return { primary: /^- (\S+):/.exec(line)?.[1] ?? 'no-skill', secondary: 'no-skill' };
  };

  it.each([
    ['patched', 'Also for a smoke test.'],
    ['dropped', 'Also for a smoke test of a prototype board.'],
  ])('is %s when the description gains "%s"', async (state, added) => {
    const box = await afterTheRename();
    box.write(join(box.library, other.name, 'SKILL.md'), skillFile(other));
    const own = { split: 'validation', expected_route: { primary: other.name } };
    box.addCase({ ...own, id: 'near', prompt: 'kettle prototype board' });
    box.addCase({ ...own, id: 'far', prompt: 'order from the factory' });
    new Transcript({ id: 'smoke', at: nightOf(7), cwd: '/home/dev/kettle' })
      .prompt('smoke test')
      .run(NEW)
      .save(box.logs);
    const patch = patchOf(['to verify the firmware.', `to verify the firmware. ${added}`]);
    const model = scriptedModel({ ...script, reflect: reflection(missed), route, patch });
    const { failures } = await reflectByHand(await box.context(), 'smoke', model, { patch: true });
    expect(failures).toMatchObject([{ state }]);
    expect(box.skillText().includes(added)).toBe(state === 'patched');
    expect(textsFor(model.requests, 'route')).not.toContain('order from the factory');
  });
});

describe('edits', () => {
  const rules = { growth: 300, isDescriptionOnly: false, grounds: groundsOf([]) };
  const long = { ...draft, body: `${draft.body}\n${'Old words here. '.repeat(40)}` };

  it.each([
    ['occurs 0 times', [['absent', 'x']]],
    ['occurs 0 times', [['', 'x']]],
    ['occurs 3 times', [['Run', 'Do']]],
    ['changes nothing', [[OLD, OLD]]],
    ['never failed', [[`2. Run \`${OLD}\`.\n`, '']]],
    ['cuts or rewrites', [['Old words here. '.repeat(40), 'New terms stay. '.repeat(40)]]],
    ['more than 5 edits', Array(6).fill(['None', 'None'])],
    ['description alone', [['None seen.', 'None.']], { isDescriptionOnly: true }],
  ])('are refused: %s', (problem, edits, more = {}) => {
    expect(applyEdits(long, patchOf(...edits).edits, { ...rules, ...more }).problems).toEqual([
      expect.stringContaining(problem),
    ]);
  });

  it.each([
    ['a command on it', '`make a`', '`make a -j`', '- Run `make a -j`. A\n- Look. B\n'],
    ['a line after it', '`make a`.', '`make a`.\n- Wait.', '- Run `make a`. A\n- Wait.\n- Look. B\n'],
    ['two lines at once', '`.\n- Look', '` now.\n- Look well', '- Run `make a` now. A\n- Look well. B\n'],
    ['its removal', '\n- Look.', '', undefined],
  ])("keep each line's tag through %s", (_, find, replace, wanted) => {
    const tagged = (text) => text?.replace(/ ([AB])$/gm, ' <!-- lesson c$1 {start: true} -->');
    const skill = { description: 'Build.', body: tagged('- Run `make a`. A\n- Look. B\n') };
    const { content, problems } = applyEdits(skill, [{ find, replace }], rules);
    expect(problems.length > 0 ? undefined : content.body).toBe(tagged(wanted));
  });

  it('take a replacement as text', () => {
    const { content, problems } = applyEdits(draft, patchOf(['None seen.', "Costs $& or $'."]).edits, rules);
    expect(problems).toEqual([]);
    expect(content.body).toContain("\nCosts $& or $'.\n");
  });
});
