import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { takeStock } from '../../src/curate/stock.js';
import { readLogs } from '../../src/logs/ingest.js';
import { recordUse } from '../../src/store/outcomes.js';
import { timeOf, world } from '../library/support.js';
import { converse, hasClaude } from '../support/real-claude.js';
import { corpus, hasCorpus } from '../support/sandbox.js';

const ONE = '/home/dev/.claude/skills/auto/one';

/** The number of uses of each skill that has any, by the name that Claude Code lists. */
function counts(box, options = {}) {
  return box.on(
    9,
    async (context) => {
      await readLogs(context);
      const { skills, installed, usesOf } = takeStock(context);
      const all = [
        ...skills.map((skill) => [`auto:${skill.name}`, skill]),
        ...installed.map((skill) => [skill.listedAs, skill]),
      ];
      return Object.fromEntries(all.map(([name, skill]) => [name, usesOf(skill).length]).filter(([, count]) => count));
    },
    options,
  );
}

it.skipIf(!hasCorpus)("agrees with the counts of the real binary's logs, conversation by conversation", async () => {
  const box = world();
  for (const name of ['one', 'two']) await box.add(name);
  const context = await box.context({ logs: [join(corpus, 'claude-code/projects')] });
  await readLogs(context);
  const { skills, usesOf } = takeStock(context);
  const { conversations } = JSON.parse(readFileSync(join(corpus, 'claude-code/expected.json'), 'utf8'));
  const expected = Object.entries(conversations).flatMap(([id, { skillUses }]) =>
    Object.entries(skillUses).flatMap(([name, count]) => Array(count).fill(`${id} ${name}`)),
  );
  const found = skills.flatMap(usesOf).map(({ conversation, skill }) => `${conversation} auto:${skill}`);
  expect(found.sort()).toEqual(expected.sort());
});

it.each([
  [`${ONE}/scripts/go.sh --fast`, 1],
  ['python3 "$HOME/.claude/skills/auto/one/scripts/go.py" | tail', 1],
  [`cd ${ONE} && ./go.sh && node go.js`, 1],
  [`cat ${ONE}/SKILL.md`, 1],
  [`ls ${ONE}/scripts/ && echo ${ONE}/go.sh`, 0],
  [`git add ${ONE}/SKILL.md ${ONE}/go.sh`, 0],
  [`sed -i s/a/b/ ${ONE}/SKILL.md`, 0],
  [`${ONE}-more/go.sh`, 0],
])('counts the command %s as %i uses', async (command, uses) => {
  const box = world();
  await box.add('one');
  box.talk(1, (talk) => talk.run(command));
  expect((await counts(box))['auto:one'] ?? 0).toBe(uses);
});

it('tells namesakes apart by prefix and folder', async () => {
  const box = world();
  await box.add('one');
  await box.add('linked', { project: 'app' });
  box.write(join(box.claudeDir, 'skills/one/SKILL.md'), 'Mine.');
  box.talk(1, (talk) =>
    talk
      .skill('one', join(box.claudeDir, 'skills/one'))
      .skill('other:one', '/home/dev/.claude/plugins/cache/other/skills/one')
      .slash('auto:one', '/tmp/staged/auto/one')
      .slash('linked', '/home/dev/app/.claude/skills/linked'),
  );
  box.talk(2, (talk) => talk.skill('one', ONE), { headless: true });
  expect(await counts(box)).toEqual({ one: 1, 'auto:one': 2, 'auto:linked': 1 });
});

it('keeps uses after the logs are deleted, and hides those after --as-of', async () => {
  const box = world();
  await box.add('one');
  for (const day of [1, 5]) box.talk(day, (talk) => talk.skill('auto:one'));
  await counts(box);
  rmSync(box.logs, { recursive: true });
  expect(await counts(box)).toEqual({ 'auto:one': 2 });
  expect(await counts(box, { asOf: timeOf(3, 0) })).toEqual({ 'auto:one': 1 });
});

it('counts a use that another stage records once per conversation', async () => {
  const box = world();
  await box.add('one');
  box.talk(1);
  await counts(box);
  const use = { skill: 'one', conversation: 'conversation-1', via: 'followed', at: timeOf(1, 11) };
  await box.on(2, ({ db }) => [use, use].map((one) => recordUse(db, box.library, one)));
  expect(await counts(box)).toEqual({ 'auto:one': 1 });
});

it("keeps a skill alive that only Claude Code's own counter has seen used", async () => {
  const box = world();
  await box.add('one');
  box.work(0, 6);
  box.write(
    'home/.claude.json',
    JSON.stringify({ skillUsage: { 'auto:one': { usageCount: 1, lastUsedAt: timeOf(20, 9) } } }),
  );
  expect((await box.curate(40)).moved).toEqual({});
});

it.skipIf(!hasClaude)('counts a typed use in a conversation with the real binary', async () => {
  const box = world();
  await box.add('one');
  await converse(box, { prompt: '/auto:one' });
  expect(await counts(box, { asOf: undefined })).toEqual({ 'auto:one': 1 });
});
