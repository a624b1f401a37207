import { describe, expect, it } from 'vitest';
import { lineOf } from '../../src/common/lesson.js';
import { undo } from '../../src/library/journal.js';
import { updateLessons } from '../../src/library/lesson-changes.js';
import { lesson } from '../support/lesson.js';
import { noTrouble, quickCure, seeding, shop, taught, unwrapping, wrapperFailure } from './shop.js';

const passes = (talk) => talk.run('make test', '12 passed');
const pitfall = (failing, how, cure, fields = {}) =>
  lesson({
    trigger: { kind: 'output' },
    errors: ['it broke'],
    failing,
    cure: { how, commands: [cure] },
    commands: [cure],
    ...fields,
  });

describe('a lesson whose failure is gone', () => {
  it('expires after two conversations, and comes back with the failure', async () => {
    const box = await taught(seeding, quickCure);
    box.talks(4, 6, passes);
    expect(await box.review(4)).toMatchObject({ holds: [undefined], proposals: [] });
    expect(await box.review(5)).toMatchObject({
      holds: ['expired'],
      proposals: [{ kind: 'removal', reason: expect.stringContaining('without the cure in 2 conversations') }],
    });
    box.talks(6, 7, quickCure);
    expect(await box.review(6)).toMatchObject({ holds: [undefined], proposals: [] });
  });

  it('loses its line on a yes, and is not asked about again after a no', async () => {
    const box = await taught(seeding, quickCure);
    box.talks(4, 8, passes);
    const { context, answer } = await box.review(5);
    await answer('accept');
    expect(box.skillText()).not.toContain('seed-db');
    await undo(context);
    expect(box.skillText()).toContain('seed-db');
    await answer('reject');
    expect(await box.review(7)).toMatchObject({ holds: ['expired'], proposals: [] });
  });

  it('must stay away for longer if it used to come and go', async () => {
    const box = shop();
    box.talks(0, 15, (talk, day) => (day % 3 === 0 && day < 7 ? quickCure(talk) : passes(talk)));
    await box.teach(6, seeding);
    expect([(await box.review(11)).holds, (await box.review(12)).holds]).toEqual([[undefined], ['expired']]);
  });

  it.each([
    [
      'a tool is installed',
      'expired',
      (day) => `draw -i d${day}.svg`,
      'instead',
      './draw.sh <file>',
      'draw -i new.svg',
    ],
    ['a wrapper learns it', 'expired', () => 'rtk make lint', 'instead', 'make lint', 'rtk make lint'],
    ['only its version is asked for', undefined, (day) => `draw d${day}`, 'instead', './draw.sh', 'draw --version'],
    ['other tests pass', undefined, () => 'pytest tests/db', 'first', './up.sh', 'pytest tests/unit'],
    ['the flag is left out', undefined, (day) => `cat -A f${day}`, 'instead', 'cat -v <file>', 'cat notes'],
    ['the cure adds a flag', undefined, () => 'pytest', 'instead', 'pytest -p no:cov', 'pytest -p no:cov -x'],
    ['the cure sets a variable', undefined, () => 'make docs', 'instead', 'LANG=C make docs', 'LANG=C make docs'],
    ['the cure is a folder', undefined, () => 'npm test', 'instead', 'cd web && npm test', 'cd web && npm test'],
    ['the cure runs first', undefined, () => 'make test', 'first', './up.sh', './up.sh && make test'],
    ['a shell runs the cure', undefined, () => 'make test', 'first', './up.sh', 'bash up.sh; make test'],
  ])('when %s: %s', async (_, hold, failing, how, cure, later) => {
    const box = await taught(pitfall(failing(3), how, cure), (talk, day) => talk.fail(failing(day), 'error: it broke'));
    box.talks(4, 8, (talk) => talk.run(later, 'done'));
    expect((await box.review(7)).holds).toEqual([hold]);
  });

  it.each([
    ['is stopped and follows it', unwrapping, wrapperFailure, noTrouble, 'stop'],
    ['is told advice with no command', { ...seeding, cure: undefined, commands: [] }, quickCure, passes, 'start'],
    ['was taught it by the person', { ...seeding, author: 'person' }, quickCure, passes, 'start'],
  ])('keeps its place where the agent %s', async (_, one, failure, later, via) => {
    const box = await taught(one, failure);
    box.talks(4, 9, later);
    await box.tell(4, 9, one, via);
    expect(await box.review(9)).toMatchObject({ holds: [undefined], proposals: [] });
  });
});

describe('a check before a commit', () => {
  const generating = (needs) =>
    lesson({
      kind: 'workflow',
      advice: 'Generate the client.',
      trigger: { kind: 'edit', globs: ['api/*.yaml'], needs },
    });
  const commit = (talk) => talk.run('git add -A && git commit -m "Add a route"');
  const edit = (path) => (talk) => talk.edit(path);
  const [spec, generate] = [edit('api/shop.yaml'), (talk) => talk.run('make client')];

  async function told(needs, parts, conversations = 2) {
    const box = shop();
    box.talks(0, 4, ...parts);
    await box.teach(0, generating(needs));
    await box.tell(1, 1 + conversations, generating(needs), 'edit');
    return { box, ...(await box.review(4)) };
  }

  it('is proposed after two commits without what was told, and stops only on a yes', async () => {
    const needs = { command: 'make client' };
    const { box, context, proposals, answer } = await told(needs, [spec, commit]);
    expect(proposals).toMatchObject([
      { kind: 'check', title: 'Stop a commit of `api/*.yaml` that lacks `make client`' },
    ]);
    expect(box.skillText()).not.toContain('stops: true');
    await answer('accept');
    await updateLessons(context, [{ ...lineOf(generating(needs)), text: 'Generate the client again.' }]);
    expect(box.skillText()).toMatch(/again.*stops: true/);
    expect((await box.review(5)).proposals).toEqual([]);
  });

  it.each([
    ['told only once', { command: 'make client' }, [spec, commit], 1, 0],
    ['it ran', { command: 'make client' }, [spec, generate, commit], 2, 0],
    ['it ran before the last edit', { command: 'make client' }, [spec, generate, spec, commit], 2, 1],
    ['nothing was committed', { command: 'make client' }, [spec], 2, 0],
    ['the other file was changed first', { file: 'CHANGES.md' }, [edit('CHANGES.md'), spec, commit], 2, 0],
    ['the other file was not changed', { file: 'CHANGES.md' }, [spec, commit], 2, 1],
  ])('when %s', async (_, needs, parts, conversations, proposed) => {
    expect((await told(needs, parts, conversations)).proposals).toHaveLength(proposed);
  });
});
