import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { release } from '../../../demo/conversations.js';
import { hooksPaths } from '../../../src/common/paths.js';
import { ownCasesFolder, readCaseFolder } from '../../../src/evaluate/cases/folder.js';
import { readDeliveries } from '../../../src/hooks/ledger.js';
import { listConversations } from '../../../src/store/conversations.js';
import { listFailures } from '../../../src/store/failures.js';
import { afterTheRename, NEW, TWIN } from '../../evaluate/story.js';
import { citing, naming, reviewing } from '../../support/history.js';
import { sandbox } from '../../support/sandbox.js';
import { addReleases, agreeing, names, night, publishing } from '../night/fixture.js';
import { filesWith, forget } from './support.js';

const ERROR = 'narwhal.lock is stale';
const stumble = (talk) => talk.fail('make narwhal', `error: ${ERROR}`).run('make narwhal-lock').run('make narwhal');
const pitfall = {
  kind: 'pitfall',
  about: ERROR,
  advice: 'Run `make narwhal-lock` before `make narwhal`.',
  errors: [ERROR],
  trigger: { on: 'output' },
};
const survey = (request) => ({
  ...naming(publishing, pitfall)(request),
  preferences: [
    { section: 'expertise', text: 'narwhal biology', cite: citing(request, 'a narwhal biologist')[0] ?? '' },
    { section: 'expertise', text: 'German', cite: citing(request, 'German teacher')[0] ?? '' },
  ],
});

describe('forgetting what a night has learned from', () => {
  it('erases the profile entry, cases and hook notes of one conversation, and no others', async () => {
    const box = sandbox();
    addReleases(box, 0, 7, (talk, index) => (index === 0 ? talk.prompt('I am a German teacher') : talk));
    release(7).prompt('publish the site for a narwhal biologist').run('make bundle TARGET=pages').save(box.logs);
    const { context, lines } = await night(box, { ...agreeing, survey });
    const ids = listConversations(context.db).map(({ id }) => id);
    const noteOn = (id) => join(hooksPaths(context.paths).notes, id);
    const [kept, gone] = [ids[0], ids.at(-1)];
    for (const id of [kept, gone]) box.write(noteOn(id), `prompt\tpublish-site\t${lines[0].id}\n`);
    expect(readDeliveries(context)).toHaveLength(2);
    expect(filesWith(box, 'narwhal').join()).toMatch(/^(?=.*cases\/)(?=.*profile\.yaml)/);

    await forget(box, gone, true);
    expect([...filesWith(box, 'narwhal'), ...filesWith(box, gone)]).toEqual([]);
    expect(box.read(join(box.state, 'profile.yaml'))).toContain('German');
    expect(readDeliveries(context)).toMatchObject([{ conversation: kept }]);
    expect(existsSync(noteOn(kept))).toBe(true);
  });

  it.each([
    ['published', reviewing()],
    ['waiting', reviewing(() => ({ verdict: 'doubt', problems: 'The narwhal lock may be shared.' }))],
    ['refused', reviewing(() => ({ verdict: 'reject', problems: 'Anyone knows the narwhal lock.' }))],
  ])('leaves no word of the conversations behind a lesson that was %s, then or a night later', async (fate, review) => {
    const box = sandbox();
    addReleases(box, 0, 9, (talk, index) => (index < 6 ? talk : stumble(talk.prompt('now the narwhal page'))));
    const first = await night(box, { ...agreeing, survey, review });
    expect(first[fate]).toHaveLength(2);
    expect(filesWith(box, 'narwhal')).not.toEqual([]);

    for (const { id } of listConversations(first.context.db).slice(6)) await forget(box, id);
    expect(filesWith(box, 'narwhal')).toEqual([]);
    const next = await night(box, agreeing);
    expect(names(next.published)).toEqual(['publish-site']);
    expect(JSON.stringify(next.sent)).not.toContain('narwhal');
    expect(filesWith(box, 'narwhal')).toEqual([]);
  });

  it.each([[['day-7', 'day-6']], [['day-6', 'day-7']], [['day-0', 'day-6', 'day-7']]])(
    'erases a review with its cases, results, answers and patch, in the order %j',
    async (days) => {
      const box = await afterTheRename();
      const { context } = await box.night(7);
      expect(readCaseFolder(ownCasesFolder(context)).cases.map(({ turns }) => turns[0].content)).toContain(TWIN);
      for (const id of days) await forget(box, id);
      expect(listFailures(context.db, box.library)).toEqual([]);
      expect([...filesWith(box, TWIN), ...filesWith(box, NEW)]).toEqual([]);
    },
  );

  it('leaves nothing of a whole project', async () => {
    const box = await afterTheRename();
    await box.night(7);
    await forget(box, 'kettle');
    expect([...filesWith(box, 'firmware'), ...filesWith(box, 'kettle')]).toEqual([]);
  });
});
