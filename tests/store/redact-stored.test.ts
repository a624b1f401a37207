import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { Transcript } from '../../demo/transcript.js';
import { redactSecrets } from '../../src/common/redact/redact.js';
import { secretLines, withSecretsOf } from '../../src/common/redact/stored.js';
import { whatIsTold } from '../../src/hooks/told.js';
import { undo } from '../../src/library/journal.js';
import { readLibrary } from '../../src/library/library.js';
import { reportSecrets } from '../../src/library/secrets.js';
import { readLogs } from '../../src/logs/ingest.js';
import { checkDelivery } from '../../src/runs/setup/doctor/delivery.js';
import { cleanerFor } from '../../src/runs/share/clean.js';
import { setFact } from '../../src/store/facts.js';
import { listLessons } from '../../src/store/lessons.js';
import { lesson, publishLessons } from '../support/lesson.js';
import { sandbox } from '../support/sandbox.js';

const SECRET = ['Zebra9', 'kettle'].join('');
const SETTING = `PASSWORD_ADMIN=${SECRET}`;
const RANDOM_ID = ['q7Rt2LmX9vBn', '4KpZ8wC3dF6gH1jK5sA0'].join('');

/** A state folder as weaker rules left it: the secret is in an event, a lesson, a skill and the files beside them. */
async function upgraded() {
  const box = sandbox();
  new Transcript({ id: 'one', at: 1e12, cwd: '/srv/shop' }).prompt('seed it').run('HERE make seed').save(box.logs);
  const old = await box.context();
  await readLogs(old);
  old.db.run("UPDATE events SET data = replace(data, 'HERE', ?)", SETTING);
  const [leaky, plain] = [`Run \`${SETTING} make seed\`.`, 'Keep titles short.'];
  await publishLessons(old, lesson({ project: null, advice: leaky, job: RANDOM_ID }));
  await publishLessons(old, lesson({ project: null, advice: plain }));
  box.write(join(box.state, 'cases/a/b.json'), JSON.stringify({ id: 'b', prompt: `set ${SETTING}` }));
  box.write(join(box.state, 'profile.yaml'), `# mine\ntools:\n  - ${SECRET} is the password\n`);
  box.write(join(box.state, 'hooks/briefing'), `lesson\t${SETTING}\tshop\n`);
  setFact(old.db, 'redaction-version', undefined);
  old.close();
  const said = [];
  const context = await box.context({ reporter: { say: (line) => said.push(line), progress() {} } });
  const [skill] = readLibrary(context).skills.filter(({ ours }) => ours);
  const line = skill.text.split('\n').findIndex((text) => text.includes(SECRET)) + 1;
  return { box, context, said, skill, place: `${skill.path}, line ${line}` };
}

const holders = ({ state }) =>
  readdirSync(state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(SECRET))
    .map(({ name }) => name);

it('cleans the whole state folder once the rules are better, and keeps ids and formats', async () => {
  const { box, context } = await upgraded();
  expect(holders(box)).toEqual([]);
  expect(listLessons(context.db).map(({ job }) => job)).toContain(RANDOM_ID);
  expect(parse(box.read(join(box.state, 'profile.yaml')))).toEqual({ tools: ['[REDACTED:password] is the password'] });
  expect(box.read(join(box.state, 'hooks/briefing'))).toBe('lesson\tPASSWORD_ADMIN=[REDACTED:password]\tshop\n');
});

it('leaves the skill as it is, does not take it for edited, and can still undo', async () => {
  const { box, context, skill } = await upgraded();
  expect(skill.edited).toBe(false);
  await publishLessons(context, lesson({ project: null, advice: 'Sort imports.' }));
  await undo(context);
  await undo(context);
  expect(box.read(skill.path)).toContain(SETTING);
  expect(box.read(skill.path)).not.toContain('Keep titles short.');
  await undo(context);
  expect(readLibrary(context).skills.filter(({ ours }) => ours)).toEqual([]);
});

it('names the line, and keeps it from the hooks, an export and the journal', async () => {
  const { box, context, said, skill, place } = await upgraded();
  const told = whatIsTold(context, readLibrary(context)).filter(({ told }) => told);
  expect(told.map(({ lesson }) => lesson.text)).toEqual(['Keep titles short.']);
  expect(await checkDelivery(context)).toContainEqual(
    expect.objectContaining({ name: 'secrets', ok: false, detail: expect.stringContaining(place) }),
  );
  const { files, notes } = (await cleanerFor(context, false))(skill);
  expect(files[0].after).not.toContain(SECRET);
  expect(notes.join()).toContain(place);

  await publishLessons(context, lesson({ project: null, advice: 'Sort imports.' }));
  expect(holders(box)).not.toEqual([]);
  reportSecrets(context);
  expect(said.join()).toContain(place);
  expect(holders(box)).toEqual([]);
});

it('finds and restores a secret of several lines', () => {
  const file = `a\npassword: |\n  ${SECRET}\n  more\nb\n${SETTING}\n`;
  expect(secretLines(file).map(({ line }) => line)).toEqual([3, 6]);
  expect(withSecretsOf(file, `new\n${redactSecrets(file)}`)).toBe(`new\n${file}`);
});
