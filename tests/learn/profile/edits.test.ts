import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { withStandIns } from '../../../src/common/private-names.js';
import { judgePair } from '../../../src/curate/duplicates/judge.js';
import { decide } from '../../../src/curate/proposals/decide.js';
import { gatePatch } from '../../../src/evaluate/patch/trial.js';
import { bindingsFor, editProblems } from '../../../src/learn/profile/bindings.js';
import { addEntry } from '../../../src/learn/profile/by-hand.js';
import { updateProfile } from '../../../src/learn/profile/update.js';
import { merging } from '../../../src/library/changes.js';
import { withContent } from '../../../src/library/content.js';
import { undo, withLibrary } from '../../../src/library/journal.js';
import { readLibrary, requireSkill } from '../../../src/library/library.js';
import { reviseSkill } from '../../../src/library/revise.js';
import { listProposals } from '../../../src/store/proposals.js';
import { runGates } from '../../../src/write/gates.js';
import { world } from '../../library/support.js';
import { lesson, publishLessons } from '../../support/lesson.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { edit, fileOf, learned, profileIn } from './support.js';

const CACHE = '2. Purge the cache with `make purge-cdn` so that readers see the new pages.\n';
const BODY = `# Publish

## Procedure

1. Build the site for Globex with \`make site\`. Simply wait until it has finished.
${CACHE}3. Run \`make upload TARGET=production --force\`.
4. Simply push with \`git push origin main\`, then tell the buyer. The buyer signs it off.

## Pitfalls

None seen.

## Verification

- The last line is \`Upload complete\`.
`;
const description = 'Publish the site. Use when asked to publish.';

async function edited(change) {
  const box = world();
  const { path } = await box.add('publish', { description, body: BODY });
  edit(box, path, change);
  const skillIn = (context, name = 'publish') => requireSkill(readLibrary(context), name);
  /** What the edit has against a revision of the skill as it is now. */
  const problems = (revise, name = 'publish') =>
    box.on(1, async (context) => {
      const skill = skillIn(context, name);
      return editProblems({ description, body: revise(skill.body) }, bindingsFor(context, [skill]));
    });
  return { ...box, path, skillIn, problems };
}
const withoutCache = (text) => text.replace(CACHE, '');

describe('an edit binds', () => {
  it.each([
    ['the same line', CACHE],
    ['its command', '- If pages look old, try `make purge-cdn`.'],
    ['its command in a fence', '```sh\nmake purge-cdn\n```'],
    ['other words for it', '- So that readers are seeing new pages, purge the CDN cache.'],
  ])('against %s', async (_what, line) => {
    const { problems } = await edited(withoutCache);
    expect(await problems((body) => `${body}\n${line}`)).toEqual([expect.stringContaining('brings back')]);
  });

  it('against a flag that was taken off, and for a line that was added', async () => {
    const { problems } = await edited((text) => `${text.replace(' --force', '')}- Never publish on a Friday.\n`);
    expect(await problems((body) => body.replace('=production', '=production --force'))).toHaveLength(1);
    expect(await problems((body) => body.replace('Never publish', 'Publish'))).toEqual([
      'The person wrote "Never publish on a Friday.". Keep it word for word.',
    ]);
  });

  it('against nothing else', async () => {
    const { problems } = await edited(withoutCache);
    const revise = (body) =>
      `${body.replace('3. Run', '2. Run')}- Run \`make purge-cdn-logs\`.\n- The cache of npm may be cold.`;
    expect(await problems(revise)).toEqual([]);
  });

  it('no longer once the person has put the line back', async () => {
    const box = await edited(withoutCache);
    await learned(box, 0);
    edit(box, box.path, (text) => text.replace('3. Run', `${CACHE}3. Run`));
    expect(await box.problems((body) => body.replace('so that readers', 'so readers'))).toEqual([]);
  });

  it('after a revision was accepted, and after a merge into another skill', async () => {
    const box = await edited(withoutCache);
    await box.add('ship');
    await box.on(0, async (context) => {
      const body = `${box.skillIn(context).body}- It takes a minute.`;
      await reviseSkill(context, 'publish', { description, body }, { reason: 'News.' });
      await decide(context, [{ id: listProposals(context.db, box.library)[0].id, verdict: 'accept' }]);
      expect(box.skillIn(context).edited).toBe(false);
    });
    expect(await box.problems((body) => body + CACHE)).toHaveLength(1);
    await box.on(0, (context) =>
      withLibrary(context, (commit) => commit(merging(context, box.skillIn(context, 'ship'), box.skillIn(context)))),
    );
    expect(await box.problems((body) => `${body}\n${CACHE}`, 'ship')).toHaveLength(1);
  });

  it('a patch', async () => {
    const box = await edited(withoutCache);
    const { problems } = await box.on(1, (context) => {
      const skill = box.skillIn(context);
      const content = { description, body: `${skill.body}${CACHE}` };
      return gatePatch(context, skill, { content, evidence: { failure: '', text: '' }, quotes: [] });
    });
    expect(problems[0]).toContain('brings back what the person removed');
  });

  it('a merge, although the other skill has the line', async () => {
    const box = await edited(withoutCache);
    await box.add('ship', { description, body: BODY });
    const answer = (body) => ({ reason: 'One job.', sameJob: true, description, body });
    const model = scriptedModel({ merge: [answer(BODY), answer(withoutCache(BODY))], review: { verdict: 'pass' } });
    const { merged } = await box.on(1, (context) =>
      judgePair(context, model, { keep: box.skillIn(context, 'ship'), drop: box.skillIn(context), lookAlikes: [] }),
    );
    expect(model.requests.map(({ purpose }) => purpose)).toEqual(['merge', 'merge', 'review']);
    expect(profileIn(model.requests[0])).toEqual([expect.stringMatching(/^removed: Purge the cache/)]);
    expect(merged.body).not.toContain('purge-cdn');
  });
});

describe('an edit teaches', () => {
  const german = '1. Baue die Seite mit `make site` und warte, wenn das nicht fertig ist. Dann lade sie hoch.';
  it.each([
    ['private: Globex', (text) => text.replace('Globex', '<client>')],
    ['private: Globex', (text) => text.replace('Globex', 'the customer')],
    ['private: Globex', (text) => text.replace('Globex', 'ACME')],
    ['private: Globex', (text) => text.replace('Globex', '[X]')],
    ['avoid: "simply"', (text) => text.replace('Simply wait', 'Wait').replace('Simply push', 'Push')],
    ['use: "customer" instead of "buyer"', (text) => text.replaceAll('buyer', 'customer')],
    ['length: short', (text) => text.replace(/^[124]\. .*\n/gm, '')],
    ['language: German', (text) => text.replace(description, 'Die Seite.').replace(/# Publish[\s\S]*/, german)],
  ])('%s', async (entry, change) => expect(await learned(await edited(change), 0)).toEqual([entry]));

  it.each([
    ['a placeholder for a branch', (text) => text.replace('origin main', 'origin <branch>')],
    ['a placeholder for a target', (text) => text.replace('=production', '=<name>')],
    ['a corrected name', (text) => text.replace('Globex', 'Initech')],
    ['one removed line', withoutCache],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ])('nothing by %s', async (_what, change) => expect(await learned(await edited(change), 0)).toEqual([]));
});

describe('a change to one lesson', () => {
  const LONG =
    'Simply run `make seed-db` before the tests, since they need the tables, and simply wait until it has filled every one of them with the fixtures that the buyer sent, which takes some minutes on a cold machine.';
  const line = /^- Simply run.*\n/m;

  it.each([
    ['deleting it', (text) => text.replace(line, '')],
    ['rewording it', (text) => text.replace('Simply run', 'Run').replace('simply wait', 'wait')],
    ['changing its tag', (text) => text.replace('{start: true}', '{before: ["make test"]}')],
    ['adding one', (text) => text.replace(line, '$&- Keep commits small.\n')],
  ])('teaches nothing and binds no other: %s', async (_what, change) => {
    const box = world();
    const lessons = [LONG, 'Ask first.'].map((advice) => lesson({ advice, project: null }));
    await box.on(0, (context) => publishLessons(context, ...lessons));
    const skillIn = (context) => readLibrary(context).skills.find(({ kind }) => kind === 'lessons');
    edit(box, (await box.on(0, skillIn)).path, change);
    expect(await learned(box, 0)).toEqual([]);
    const bindings = await box.on(0, (context) => bindingsFor(context, [skillIn(context)]));
    expect(bindings).toMatchObject({ removed: [], removedCode: [], added: [] });
  });

  it("in a job's skill keeps that lesson out, and leaves its command to others", async () => {
    const box = world();
    const { path } = await box.add('seed', { body: `- ${LONG} <!-- lesson c0000001 {start: true} -->\n- Ask first.` });
    edit(box, path, (text) => text.replace(line, ''));
    expect(await learned(box, 0)).toEqual([]);
    const bindings = await box.on(0, (context) => bindingsFor(context, readLibrary(context).skills));
    const problems = (body) => editProblems({ description: 'seed.', body }, bindings);
    expect([LONG, 'After a migration, use `make seed-db`.'].map((body) => problems(body).length)).toEqual([1, 0]);
  });
});

describe('an anonymised name', () => {
  const anonymise = (text) => text.replace('Globex', '<client>');

  it('is found in any spelling, but not inside another word', () => {
    const names = [{ text: 'Acme Bank', standIn: '<client>' }, { text: 'Ann' }, { text: '星辰' }];
    expect(withStandIns('acme-bank ACME_BANK newAcmeBankClient Ann, planning 给星辰部署', names)).toBe(
      '<client> <client> new<client>Client <name>, planning 给<name>部署',
    );
  });

  it('fails the gates in any skill, even while the profile is broken', async () => {
    const box = await edited(anonymise);
    const { path } = await box.add('invoice');
    box.write(fileOf(box, 'voice'), 'use: [');
    const text = withContent(box.read(path), { description: 'Bill.', body: 'Bill GLOBEX monthly.' }, null);
    const report = await box.on(1, (context) =>
      runGates(context, { text, project: null, parents: [box.skillIn(context, 'invoice')] }),
    );
    expect(report.problems).toEqual([
      'It holds a name that the person keeps out of skills. Write <client> in its place.',
    ]);
  });

  it('is taken out of the skills that already hold it, once', async () => {
    const box = await edited(anonymise);
    await box.add('invoice', { description: 'Bill Globex.', body: 'Send globex-eu the bill.' });
    await box.on(1, updateProfile);
    expect(box.skillText('invoice')).toMatch(/description: Bill client\.\n[\s\S]*Send <client>-eu the bill\./);
    await box.on(1, undo);
    await box.on(2, updateProfile);
    expect(box.skillText('invoice')).toContain('globex-eu');
  });

  it('brings no proposal when only the name of a skill holds it', async () => {
    const box = world();
    const { path } = await box.add('globex-lessons', {
      description: 'Lessons for globex.',
      body: 'Ask first.',
      project: 'globex',
    });
    edit(box, path, (text) => text.replace('for globex', 'for ACME'));
    await box.on(1, updateProfile);
    expect(await box.on(1, ({ db }) => listProposals(db, box.library))).toEqual([]);
    expect(box.said.join()).toContain('Only you can rename it');
  });

  it("is not put back as the name of the skill's project", async () => {
    const box = world();
    await box.add('invoice', { description: 'Send the bill.', project: 'globex' });
    await box.on(1, (context) => addEntry(context, 'private', 'Globex', { standIn: '<client>' }));
    await box.on(1, updateProfile);
    expect(box.read(join(box.library, 'invoice/SKILL.md'))).toContain('Send the bill. Only for the client project.\n');
  });
});
