import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decide } from '../../src/curate/proposals/decide.js';
import { rewriteProposals } from '../../src/curate/proposals/inbox.js';
import { amended } from '../../src/evaluate/instructions/amend.js';
import { undo } from '../../src/library/journal.js';
import { runNight } from '../../src/runs/night/night.js';
import { listProposals } from '../../src/store/proposals.js';
import { NO_TARGET, shop, unwrapping, wrapperFailure } from './shop.js';

const WRAPPED = { failing: 'trim make lint', working: 'make lint', error: NO_TARGET };
const RENAMED = { failing: 'npm test', working: 'npm run check', error: 'Missing script: "test"' };
const RULE = '\ufeff# Shop\r\n\r\n**Always prefix commands with `trim`.**\r\nBe brief.';
const EXCEPTION = ' Exception: `trim make` fails, so run `make`.';

async function proposed() {
  const box = shop();
  const path = box.write(join(box.project, 'CLAUDE.md'), RULE);
  box.write(join(box.other, 'CLAUDE.md'), RULE);
  box.talks(0, 6, wrapperFailure);
  const { context } = await box.review(5, unwrapping);
  return { box, path, context, proposals: await rewriteProposals(context) };
}

describe('an edit to the instructions', () => {
  it('is applied only on a yes, and can be undone', async () => {
    const { box, path, context, proposals } = await proposed();
    expect(proposals).toMatchObject([
      { kind: 'instructions', file: { path }, reason: expect.stringContaining('6 conversations') },
    ]);
    expect(box.read(path)).toBe(RULE);
    await decide(context, [{ id: proposals[0].id, verdict: 'accept' }]);
    expect(box.read(path)).toBe(RULE.replace('.**', `.**${EXCEPTION}`));
    await box.review(6);
    expect(await rewriteProposals(context)).toEqual([]);
    await undo(context);
    expect(box.read(path)).toBe(RULE);
  });

  it('reaches imported files and rules, from counting alone', async () => {
    const box = shop();
    box.write(join(box.project, 'CLAUDE.md'), 'See @docs/tools.md, @package.json and @~/team.md');
    box.write(join(box.project, 'package.json'), '{"scripts": {"lint": "trim make lint"}}');
    const own = ['docs/tools.md', '.claude/rules/lint.md'].map((name) => join(box.project, name));
    for (const path of [...own, join(box.home, 'team.md')]) box.write(path, 'Check with `trim make lint`.\n');
    box.talks(0, 3, wrapperFailure);
    const context = await box.context();
    await runNight(context, { writer: 'offline' });
    const edits = (await rewriteProposals(context)).filter(({ kind }) => kind === 'instructions');
    expect(Object.fromEntries(edits.map(({ file }) => [file.path, file.after]))).toEqual({
      ...Object.fromEntries(own.map((path) => [path, 'Check with `make lint`.\n'])),
      [join(box.home, 'team.md')]:
        'Check with `trim make lint`. Exception in shop: `trim make` fails, so run `make`.\n',
    });
  });

  it('is not proposed again after a no, and goes with its project', async () => {
    const { box, path, context, proposals } = await proposed();
    await decide(context, [{ id: proposals[0].id, verdict: 'reject' }]);
    box.write(path, `${RULE}\nMore.`);
    await box.review(6);
    expect(await rewriteProposals(context)).toEqual([]);
    await box.json(['forget', 'shop', '--yes']);
    expect([listProposals(context.db, box.library), context.db.all('SELECT 1 FROM journal')]).toEqual([[], []]);
  });

  it.each([
    ['Run `npm test` first.', 'Run `npm run check` first.'],
    ['```sh\nnpm test # all\nnpm test -w app\n```\n', '```sh\nnpm run check # all\nnpm test -w app\n```\n'],
    ['| Tests | `npm test` |\r\n', '| Tests | `npm run check` |\r\n'],
    ['Always run npm test before a commit', 'Always run npm run check before a commit'],
    ['Führe npm test vor jedem Commit aus.', 'Führe npm run check vor jedem Commit aus.'],
    ['Do not push; run `npm test`.', 'Do not push; run `npm run check`.'],
    ['提交前运行 `npm test`。', '提交前运行 `npm run check`。'],
  ])('replaces the command in %j', (before, after) => {
    expect(amended(before, RENAMED, null)).toBe(after);
  });

  it.each([
    ['Never run `npm test`.', RENAMED],
    ['Run `npm test:unit`, or `pnpm test`.', RENAMED],
    ['`npm test` is gone: `npm run check`.', RENAMED],
    ['Run npm test -w app, or `sudo npm test`.', RENAMED],
    ['Always trim white space.', WRAPPED],
    ['Never prefix all commands with `trim`.', WRAPPED],
    [`Always use \`trim\`.${EXCEPTION}`, WRAPPED],
  ])('leaves %j alone', (text, swap) => {
    expect(amended(text, swap, null)).toBe(text);
  });

  it('gives a rule about a wrapper its exception in any language', () => {
    const rule = 'Antepón `trim` a cada orden.';
    expect(amended(`# \`trim\`\n${rule}\n`, WRAPPED, null)).toBe(`# \`trim\`\n${rule}${EXCEPTION}\n`);
  });

  it('only adds an exception to a file that other projects read too', () => {
    expect(amended('Run `npm test`.\n', RENAMED, 'shop')).toBe(
      'Run `npm test`. Exception in shop: `npm test` fails, so run `npm run check`.\n',
    );
  });
});
