import { chmodSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { addEntry } from '../../../src/learn/profile/by-hand.js';
import { reviseSkill } from '../../../src/library/revise.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { exportSkills } from '../../../src/runs/share/export.js';
import { say } from '../../learn/profile/support.js';
import { OFFLINE, snapshot, world } from '../../library/support.js';
import { claudeBin, hasClaude, listedSkills } from '../../support/real-claude.js';

const SKILLS = 'plugins/team-skills/skills';

function exporter(box) {
  const folder = join(box.root, 'market');
  const run = (options = {}, contextOptions = {}) =>
    box.on(
      1,
      (context) => exportSkills(context, folder, { names: [], plugin: 'team-skills', ...options }),
      contextOptions,
    );
  return { folder, run };
}

it('holds no evidence, path or name', async () => {
  const box = world();
  const { folder, run } = exporter(box);
  box.write(join(box.home, '.gitconfig'), '[user]\n\tname = Quill Marlowe\n');
  const rule = 'while we are in beta we only do patch releases';
  const id = say(box, 0, rule, { cwd: '/Users/qmarlowe/code/shop' });
  await box.on(0, readLogs);
  await box.on(0, (context) => addEntry(context, 'private', 'Globex', { standIn: '<client>' }));
  const body = `# Ship

1. Keep to what the person has said:
   - "${rule}"
2. Run \`/Users/qmarlowe/code/shop/bin/ship qmarlowe/fix\` for Globex (seen in 7 conversations).
   - The person said: "always ship it this way"
3. Ask Quill Marlowe, as in ${id}; the person keeps having to say "ask me".
4. Keep to "${rule}".

## Evidence

- On 5 January.
`;
  await box.add('ship', { description: 'Ship for Globex.', body });
  chmodSync(box.write(join(box.library, 'ship/scripts/go.sh'), `cat ${box.home}/notes # quill@marlowe.dev\n`), 0o755);
  box.write(join(box.library, 'ship/.env'), 'A=1');
  symlinkSync(join(box.home, '.gitconfig'), join(box.library, 'ship/config'));

  const { notes } = await run();
  expect(box.read(join(folder, SKILLS, 'ship/SKILL.md'))).toBe(`---
name: ship
description: Ship for client.
---

# Ship

1. Run \`./bin/ship <user>/fix\` for <client>.
2. Ask <user>, as in a conversation.
3. Keep to "${rule}".
`);
  const files = snapshot(folder);
  expect(Object.keys(files).filter((path) => path.startsWith(SKILLS))).toHaveLength(2);
  expect(JSON.stringify(files)).not.toMatch(new RegExp(`marlowe|globex|${box.root}`, 'i'));
  expect(statSync(join(folder, SKILLS, 'ship/scripts/go.sh')).mode & 0o100).toBeTruthy();
  expect(notes.join('\n')).toMatch(
    /go\.sh: a name.*left out your words.*in your own words.*\.env is left out.*config is left out/s,
  );
});

it('takes the active skills, or those chosen, and never a draft', async () => {
  const box = world();
  const { folder, run } = exporter(box);
  await box.add('alpha');
  await box.add('beta', { project: 'shop' });
  await box.add('gamma', { waits: [OFFLINE] });
  const chosen = async (options) => (await run(options, { dryRun: true })).skills;
  expect(await chosen()).toEqual(['alpha', 'beta']);
  expect(await chosen({ project: 'shop' })).toEqual(['beta']);
  expect(await chosen({ names: ['alpha'] })).toEqual(['alpha']);
  await expect(chosen({ names: ['gamma'] })).rejects.toThrow('harvest accept gamma');
  expect(existsSync(folder)).toBe(false);
});

it("updates its own files with a new version, and keeps the team's", async () => {
  const box = world();
  const { folder, run } = exporter(box);
  const theirs = { name: 'acme', owner: { name: 'Platform' }, plugins: [{ name: 'lint', source: './lint' }] };
  const manifest = box.write(join(folder, '.claude-plugin/marketplace.json'), JSON.stringify(theirs));
  const version = () => JSON.parse(box.read(join(folder, 'plugins/team-skills/.claude-plugin/plugin.json'))).version;
  const revise = (body) =>
    box.on(1, (context) => reviseSkill(context, 'alpha', { description: 'A.', body }, { reason: 'News.' }));
  await box.add('alpha');

  expect((await run()).marketplace).toBe('acme');
  expect(JSON.parse(box.read(manifest))).toMatchObject({
    ...theirs,
    plugins: [{ name: 'lint' }, { name: 'team-skills' }],
  });
  expect([(await run()).written, version()]).toEqual([[], '1.0.0']);
  await revise('Second.');
  await run();
  expect(version()).toBe('1.0.1');

  const file = box.write(join(folder, SKILLS, 'alpha/SKILL.md'), 'Theirs.');
  await expect(run()).rejects.toThrow('--force');
  expect([box.read(file), version()]).toEqual(['Theirs.', '1.0.1']);
  await run({ force: true });
  expect(box.read(file)).toContain('Second.');

  box.write(manifest, '{');
  await expect(run()).rejects.toThrow('marketplace.json is not a valid manifest');
});

it.skipIf(!hasClaude)('is validated, installed and loaded by the real binary', { timeout: 180_000 }, async () => {
  const [box, teammate] = [world(), world({ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' })];
  await box.add('alpha');
  const { folder } = await box.json(['export', 'market']);
  const plugin = (...args) =>
    execa(claudeBin, ['plugin', ...args], { cwd: teammate.root, env: teammate.env, extendEnv: false, stdin: 'ignore' });
  await plugin('validate', '--strict', folder);
  await plugin('validate', '--strict', join(folder, 'plugins/team-skills'));
  await plugin('marketplace', 'add', folder);
  await plugin('install', 'team-skills@team-skills');
  expect(await listedSkills(teammate)).toContain('team-skills:alpha');
});
