import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseCase } from '../../src/evaluate/cases/case.js';
import { developmentCases, ownCasesFolder, readCaseFolder, writeCase } from '../../src/evaluate/cases/folder.js';
import { seedRouteCases } from '../../src/evaluate/cases/seed.js';
import { sandbox } from '../support/sandbox.js';
import { plantedSecrets } from '../support/secrets.js';

const route = { id: 'one', prompt: 'cut a release', expected_route: { primary: 'release-shop', secondary: null } };

function read(files) {
  const box = sandbox();
  for (const [name, content] of Object.entries(files)) {
    box.write(`cases/${name}`, typeof content === 'string' ? content : JSON.stringify(content));
  }
  return readCaseFolder(join(box.root, 'cases'));
}

describe('case files', () => {
  it('infers the kind, and reads lists and subfolders', () => {
    const response = { id: 'two', skill: 'release-shop', turns: [{ role: 'user', content: 'hi' }], expected: 'pnpm' };
    const { cases, problems } = read({ 'a/b/both.json': [route, response], 'README.md': 'Cases' });
    expect(problems).toEqual([]);
    expect(cases).toMatchObject([
      { kind: 'route', skill: 'release-shop', turns: [{ role: 'user', content: 'cut a release' }] },
      { kind: 'response', skill: 'release-shop', expected: ['pnpm'] },
    ]);
  });

  it('reads a file as Windows saves it and people type it', () => {
    const typed = { ID: 'one', Kind: 'Route ', Prompt: 'cut a release', expectedRoute: { Primary: 'release-shop' } };
    const text = `\ufeff${JSON.stringify(typed, null, 2).replaceAll('\n', '\r\n')}\r\n\r\n`;
    expect(read({ 'ONE.JSON': text }).cases).toEqual([
      parseCase({ ...route, expected_route: { primary: 'release-shop' } }),
    ]);
  });

  it.each([
    ['{"id": ', 'it is not valid JSON'],
    ['{\0"\0', 'it is not UTF-8 text'],
    [{ ...route, id: undefined }, 'id: give each case an id'],
    [{ id: 'x', expected: ['a'] }, 'it needs a prompt'],
    [{ id: 'x', prompt: 'hi', expcted: ['a'] }, 'it checks nothing'],
    [{ id: 'x', prompt: 'hi', quality: { max_words: null } }, 'it checks nothing'],
    [{ id: 'x', prompt: 'hi', quality: { max_words: '1,000' } }, 'quality.max_words'],
    [{ ...route, id: 'x', kind: 'rout' }, 'kind: '],
    [route, 'its id "one" is taken'],
  ])('reports %j and keeps the rest', (content, cause) => {
    const { cases, problems } = read({ 'a.json': route, 'b.json': content });
    expect(cases.map(({ id }) => id)).toEqual(['one']);
    expect(problems).toMatchObject([{ message: expect.stringContaining(`b.json: ${cause}`) }]);
  });
});

describe('the split', () => {
  it('depends on the id alone, and holds back about three in ten', () => {
    const splitOf = (id, prompt) => parseCase({ id, prompt, must_not_select: ['x'] }).split;
    const ids = Array.from({ length: 500 }, (_, index) => `case-${index}`);
    const splits = ids.map((id) => splitOf(id, 'one prompt'));
    expect(ids.map((id) => splitOf(id, 'another'))).toEqual(splits);
    expect(splits.filter((split) => split === 'validation').length / 500).toBeCloseTo(0.3, 1);
  });

  it('keeps validation from writers', async () => {
    const context = await sandbox().context();
    for (const split of ['development', 'validation'])
      writeCase(context, { id: split, split, prompt: 'hi', expected: ['x'] });
    expect(developmentCases(context).map(({ id }) => id)).toEqual(['development']);
  });
});

describe('seedRouteCases', () => {
  const origin = {
    skill: 'release-shop',
    project: 'shop',
    prompts: [
      'yes',
      'cut a release of the package',
      'Cut a release of the package!',
      'publish the new package version',
    ],
    otherPrompts: ['which node version does our docker image pin', 'water the plants', 'please cut a release'],
  };
  const summary = (cases) =>
    cases.map((one) => [one.turns[0].content, one.expected_route?.primary, one.must_not_select]);

  it('writes its distinct prompts, and near misses that ask for something else', async () => {
    const context = await sandbox().context();
    const cases = seedRouteCases(context, origin);
    expect(summary(cases)).toEqual([
      ['cut a release of the package', 'release-shop', []],
      ['publish the new package version', 'release-shop', []],
      ['which node version does our docker image pin', undefined, ['release-shop']],
    ]);
    expect(readCaseFolder(ownCasesFolder(context)).cases).toEqual(expect.arrayContaining(cases));
  });

  it('makes cases of a one-word request and of the start of a long one', async () => {
    const prompts = ['release', 'continue', 'ship the package '.repeat(100)];
    const cases = seedRouteCases(await sandbox().context(), { ...origin, prompts, otherPrompts: [] });
    expect(cases.map(({ turns }) => turns[0].content.length)).toEqual([7, 500]);
  });

  it('leaves out a prompt that merely led to the job, and keeps those of another language', async () => {
    const fitting = [
      ...'alpha beta gamma'.split(' ').map((word) => `release ${word}`),
      '发布新版本',
      '请发布新版本的软件包',
    ];
    const prompts = [...fitting, 'maybe there is a race in that retry loop', 'rename the helper first'];
    const cases = seedRouteCases(await sandbox().context(), { ...origin, prompts, otherPrompts: [], seen: '' });
    expect(cases.map(({ turns }) => turns[0].content).sort()).toEqual(fitting.sort());
    expect(cases.filter(({ split }) => split === 'validation')).toHaveLength(2);
  });

  it('never validates with a prompt that the writer saw', async () => {
    const context = await sandbox().context();
    const prompts = ['alpha', 'beta', 'gamma', 'delta', 'omega', 'sigma'].map((word) => `release the ${word} package`);
    const splits = (seen) =>
      seedRouteCases(context, { ...origin, prompts, otherPrompts: [], seen }).map(({ split }) => split);
    expect(splits('')).toContain('validation');
    expect(splits(undefined)).not.toContain('validation');
    expect(splits(prompts.join('\n'))).not.toContain('validation');
  });

  it('keeps an edited case, and writes nothing in a dry run', async () => {
    const box = sandbox();
    seedRouteCases(await box.context({ dryRun: true }), origin);
    const folder = join(box.state, 'cases/release-shop');
    expect(existsSync(folder)).toBe(false);
    const context = await box.context();
    seedRouteCases(context, origin);
    const file = box.write(join(folder, readdirSync(folder)[0]), 'edited');
    seedRouteCases(context, origin);
    expect(box.read(file)).toBe('edited');
  });

  it('keeps no secret', async () => {
    const context = await sandbox().context();
    for (const { text, value } of plantedSecrets) {
      const written = writeCase(context, { id: 'x', prompt: text, must_not_select: ['y'] });
      expect(written.turns[0].content).not.toContain(value);
    }
  });
});
