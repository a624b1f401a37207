import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { ownCasesFolder, readCaseFolder } from '../../src/evaluate/cases/folder.js';
import { runNight } from '../../src/runs/night/night.js';
import { writeSkills } from '../common/skills.js';
import { sandbox } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';
import { addDays, NAME, nightOf, script } from './story.js';

describe('a new skill', () => {
  it('gets cases from its prompts and from other work, and a warning when it would take prompts', async () => {
    const box = sandbox();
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
