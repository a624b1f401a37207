import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { ownCasesFolder, readCaseFolder } from '../../src/evaluate/cases/folder.js';
import { runNight } from '../../src/runs/night/night.js';
import { writeSkills } from '../common/skills.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';
import { addDays, draft, NAME, nightOf, OLD, script } from './story.js';

describe('a new skill', () => {
  it('gets cases from its prompts and from other work, and a warning when it would take prompts', async () => {
    const box = sandbox();
    box.configure({ mining: { survey: false } });
    addDays(box, 0, 5, 'old');
    const talk = (id, prompt) => new Transcript({ id, at: nightOf(1), cwd: '/home/dev/kettle' }).prompt(prompt);
    talk('other', 'reword the firmware licence').edit('LICENSE').save(box.logs);
    talk('same', 'is this firmware sound').run('make image BOARD=k3').save(box.logs);
    const rival = {
      name: 'sign-off',
      description: 'Get the lab to approve a batch, or on "verify firmware".',
      body: 'Fill in the form.',
    };
    writeSkills(box, box.library, [rival]);
    const said = [];
    const context = await box.context({ reporter: { say: (message) => said.push(message), progress() {} } });
    await runNight(context, { model: scriptedModel(script) });

    const { cases } = readCaseFolder(ownCasesFolder(context));
    const prompts = (wanted) => cases.filter(wanted).map(({ turns }) => turns[0].content);
    expect(prompts((one) => one.expected_route?.primary === NAME)).toContain('verify the firmware');
    expect(prompts((one) => one.must_not_select.includes(NAME))).toEqual(['reword the firmware licence']);
    expect(said).toContain(`Note: ${NAME} would take 1 prompt from sign-off, such as "verify firmware".`);
  });
});

describe('a renamed check', () => {
  it.each([
    ['npm test', 'npm error Missing script: "test"', 'npm run test:unit'],
    ['make test', "make: *** No rule to make target 'test'.  Stop.", 'make check'],
    ['bun run test', 'error: Script not found "test"', 'bun run verify'],
    ['pnpm test:db', 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "test:db" not found', 'pnpm vitest run db'],
  ])('is flagged with its heir: %s', async (old, error, heir) => {
    const box = sandbox();
    const talk = (day, middle) =>
      middle(
        new Transcript({ id: `day-${day}`, at: nightOf(day) - 3_600_000 })
          .prompt('verify the firmware')
          .run('make image BOARD=k2'),
      )
        .run('./scripts/size-report.sh build')
        .save(box.logs);
    for (let day = 0; day < 6; day++) talk(day, (one) => one.run(old));
    for (const day of [6, 7]) talk(day, (one) => one.fail(old, error).run(heir));
    const model = scriptedModel({ ...script, draft: { ...draft, body: draft.body.replace(OLD, old) } });
    box.configure({ mining: { survey: false } });
    for (const day of [5, 7]) await runNight(await box.context({ asOf: nightOf(day) }), { model });
    expect(model.requests.find(({ purpose }) => purpose === 'reflect')?.prompt).toContain(
      `and \`${heir}\` worked in its place`,
    );
  });
});
