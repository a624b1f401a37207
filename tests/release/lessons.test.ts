import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decide } from '../../src/curate/proposals/decide.js';
import { pendingProposals } from '../../src/curate/proposals/pending.js';
import { whatIsTold } from '../../src/hooks/told.js';
import { candidatesOf } from '../../src/learn/candidates.js';
import { undo } from '../../src/library/journal.js';
import { lessonPlaces } from '../../src/library/lesson-places.js';
import { withoutTags } from '../../src/library/lesson-tag.js';
import { readLibrary } from '../../src/library/library.js';
import { Database } from '../../src/store/database.js';
import { agentIn } from '../hooks/support.js';
import { night } from '../runs/night/fixture.js';
import { naming, reviewing } from '../support/history.js';
import { sandbox } from '../support/sandbox.js';
import { NEXT_DAY, unpackRelease } from './unpack.js';

const asOf = Date.parse(NEXT_DAY);
const [PLAYWRIGHT, CHANGELOG, FONTS, BIN, INVOICES] = ['c5b9ede9', 'c12e006e', 'c032736e', 'c5ac9a28', 'c07f3033'];
const skillOf = (context, name) => readLibrary(context).skills.find((skill) => skill.name === name);
const told = (context) => whatIsTold(context, readLibrary(context));

describe('what the release learnt', () => {
  it('has its ids, evidence and places as soon as the database is opened, in a dry run too', async () => {
    const context = await unpackRelease(sandbox(), { logs: false }).context({ asOf, dryRun: true });
    const candidates = new Map(candidatesOf(context).map((one) => [one.id, one]));
    expect(candidates.size).toBe(23);
    const states = Object.fromEntries([...candidates].map(([id, { place }]) => [id, place?.state]));
    expect(states).toMatchObject({
      [PLAYWRIGHT]: 'published',
      [FONTS]: 'published',
      [BIN]: 'waiting',
      [INVOICES]: 'rejected',
      cf90031e: 'rejected',
      c16b84d4: 'waiting',
      c4b02d4f: 'archived',
      c987e3f9: 'published',
      c2533ffd: undefined,
    });
    expect(candidates.get(PLAYWRIGHT)).toMatchObject({
      conversations: 9,
      trigger: { patterns: ['npx playwright test'] },
    });
    expect(candidates.get('c2533ffd')).toMatchObject({ ready: false, hold: { kind: 'unconfirmed' } });
    const lines = told(context).map(({ lesson, isPersons, told }) => [lesson.skill.name, lesson.id, told, isPersons]);
    expect(lines.sort()).toEqual([
      ['add-migration', 'cc883259', true, false],
      ...[CHANGELOG, PLAYWRIGHT, expect.any(String)].map((id) => ['bookshop-lessons', id, true, false]),
      ['print-labels', FONTS, true, true],
      ['rebuild-search', 'c1541bd3', true, false],
      ['till-lessons', expect.not.stringMatching('c987e3f9'), true, false],
    ]);
  });

  it('gains tags and the power to stop in a night, and is told from edited and pinned skills too', async () => {
    const box = unpackRelease(sandbox());
    const { body } = skillOf(await box.context({ dryRun: true }), 'bookshop-lessons');
    const { context, waiting, published, candidates } = await night(box, undefined, { asOf });
    // The one new lesson has the id that the release had given its failure.
    expect([...waiting, ...published].flatMap(({ lessons }) => lessons.map(({ id }) => id))).toEqual(['c904099e']);
    const tagged = skillOf(context, 'bookshop-lessons');
    expect(tagged).toMatchObject({ edited: false, text: expect.stringContaining(`<!-- lesson ${CHANGELOG} `) });
    expect(withoutTags(tagged.body)).toBe(body);
    expect(pendingProposals(context, readLibrary(context)).map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(['merge', 'revision']),
    );
    expect(candidates.find(({ id }) => id === 'cfe8d01a')).toMatchObject({ refusal: 'refused' });

    const [shop, depot] = ['bookshop', 'depot'].map((name) => agentIn(box, box.library, join(box.home, 'code', name)));
    expect(shop.start().match(/CHANGELOG|, not `npx|P1001/g)).toHaveLength(3);
    expect(shop.before('npx playwright test', { session_id: 'two' })).toMatch(/stopped this.*e2e:headless/s);
    expect(depot.failed('just reindex', 'error: schema.lock is out of date')).toContain('just relock');
    expect(depot.failed('./bin/print', 'error: font atlas is missing')).toContain('wait a minute');

    await decide(context, [{ id: 'revision-e07bb7', verdict: 'accept' }]);
    expect(lessonPlaces(context).get(BIN)).toEqual({ state: 'published', skill: 'print-labels' });
    await undo(context, 'add-migration');
    expect(skillOf(context, 'add-migration')).toMatchObject({ edited: false });
  });

  it('is not written again when a model names it anew', async () => {
    const job = (about) => ({
      kind: 'request',
      about,
      advice: `Do this to ${about}.`,
      trigger: { on: 'prompt', match: [about] },
    });
    const survey = naming(job('send invoices'), job('rebuild search'), job('publish the site'));
    const box = unpackRelease(sandbox());
    const { purposes, candidates } = await night(
      box,
      { survey, revise: { lessons: [] }, review: reviewing() },
      { asOf },
    );
    expect(purposes).toContain('survey');
    expect(candidates.filter(({ advice }) => advice.startsWith('Do this'))).toEqual([]);
  });

  it('keeps a no whose candidate was counted again under another id', async () => {
    const box = unpackRelease(sandbox(), { logs: false });
    const db = new Database(join(box.state, 'harvest.db'));
    db.run("UPDATE candidates SET id = 'cnew', data = json_set(data, '$.id', 'cnew') WHERE id = ?", INVOICES);
    db.close();
    const places = lessonPlaces(await box.context({ asOf }));
    expect([places.get(INVOICES), places.get('cnew')]).toMatchObject([{ state: 'rejected' }, { state: 'rejected' }]);
  });

  it('goes with a conversation or a project that is forgotten', async () => {
    const box = unpackRelease(sandbox(), { logs: false });
    (await night(box, undefined, { asOf })).context.close();
    await box.json(['forget', 'wish-0', '--yes']);
    await box.json(['forget', 'bookshop', '--yes']);
    expect(box.read(join(box.state, 'harvest.db')).match(/.{0,200}(?:in whole cents|playwright)/g)).toBeNull();
  });
});
