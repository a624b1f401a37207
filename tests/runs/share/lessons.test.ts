import { chmodSync, existsSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { addEntry } from '../../../src/learn/profile/by-hand.js';
import { undo } from '../../../src/library/journal.js';
import { lessonPlaces } from '../../../src/library/lesson-places.js';
import { refreshHooks } from '../../../src/runs/refresh-hooks.js';
import { exportSkills } from '../../../src/runs/share/export.js';
import { promoteSkill } from '../../../src/runs/share/promote.js';
import { agentIn, NO_TABLE, OUTPUT, START, STOP } from '../../hooks/support.js';
import { byCopy, machine, REMOTE } from '../../library/machines.js';
import { snapshot, world } from '../../library/support.js';
import { lesson } from '../../support/lesson.js';
import { claudeBin, converse, hasClaude } from '../../support/real-claude.js';

const STOPPED = /^skill-harvester stopped this/;

async function exported(...more) {
  const box = await machine();
  await box.learn(0, START, STOP, OUTPUT, ...more);
  const folder = join(box.root, 'market');
  const run = (options) =>
    box.on(1, (context) => exportSkills(context, folder, { names: [], plugin: 'team', ...options }));
  return { box, folder, run, plugin: join(folder, 'plugins/team') };
}

it("stops a teammate's command only while the plugin's description says so", async () => {
  const { box, folder, run, plugin } = await exported();
  const manifests = () => [
    box.read(join(plugin, '.claude-plugin/plugin.json')),
    box.read(join(folder, '.claude-plugin/marketplace.json')),
  ];
  const agent = agentIn(box, plugin, box.checkout);
  for (const [index, stops] of [false, true, false].entries()) {
    await run({ stops });
    const said = agent.before('make test', { session_id: `conversation-${index}` });
    expect(said).toContain(STOP.advice);
    expect([STOPPED.test(said), ...manifests().map((text) => text.includes('may stop a command'))]).toEqual([
      stops,
      stops,
      stops,
    ]);
    expect(JSON.parse(manifests()[0]).version).toBe(`1.0.${index}`);
  }
  expect((await run()).written).toEqual([]);
});

it('keeps the lessons of an earlier export, and cleans triggers as it does words', async () => {
  const { box, folder, run, plugin } = await exported();
  await box.on(0, (context) => addEntry(context, 'private', 'Globex', { standIn: '<client>' }));
  await box.learn(
    0,
    lesson({ advice: 'Ask first.', trigger: { kind: 'command', patterns: [`${box.home}/bin/globex`] } }),
  );
  await box.add('other');
  await run({ names: ['shop-lessons'] });
  await run({ names: ['other'] });
  expect(agentIn(box, plugin, box.checkout).failed('make', NO_TABLE)).toContain(OUTPUT.advice);
  expect(box.read(join(plugin, 'skills/shop-lessons/SKILL.md'))).toContain('{before: ["~/bin/<client>"]}');
  expect(JSON.stringify(snapshot(folder))).not.toMatch(new RegExp(`globex|${box.root}`, 'i'));
});

it('tells no lesson of a project that a teammate could not know by its remote, and says so', async () => {
  const box = await machine('shop', null);
  await box.learn(0, START);
  const folder = join(box.root, 'market');
  const { notes, written } = await box.on(1, (context) => exportSkills(context, folder, { names: [], plugin: 'team' }));
  expect(notes).toEqual([expect.stringContaining('no git remote')]);
  expect(written.filter((path) => path.includes('hooks'))).toEqual([]);
});

it('tells promoted lessons on both machines, and lets no line that the team changed stop a command', async () => {
  const [a, b] = [await machine(), await machine('store')];
  // A library that is a link to a synced folder, with its files renamed for OpenCode.
  await a.run();
  renameSync(a.library, join(a.root, 'synced'));
  symlinkSync(join(a.root, 'synced'), a.library);
  mkdirSync(join(a.home, '.config/opencode'), { recursive: true });
  await a.learn(0, START, STOP);
  await a.on(1, (context) => promoteSkill(context, 'shop-lessons', { cwd: a.checkout }));
  const text = a.read(join(a.checkout, '.claude/skills/shop-lessons/SKILL.md'));
  b.write(join(b.checkout, '.claude/skills/shop-lessons/SKILL.md'), text);
  byCopy(a, b)();
  await b.run(1);
  for (const box of [a, b]) {
    await box.on(1, refreshHooks);
    const agent = agentIn(box, box.library, box.checkout);
    expect([agent.start(), agent.start({ cwd: box.home, session_id: 'two' })]).toEqual([
      expect.stringContaining(START.advice),
      '',
    ]);
    expect(agent.before('make test')).toMatch(STOPPED);
  }
  expect((await a.on(1, lessonPlaces)).get(STOP.id).state).toBe('promoted');

  b.write(join(b.checkout, '.claude/skills/shop-lessons/SKILL.md'), text.replace('["make test"]', '["git push"]'));
  await b.on(1, refreshHooks);
  const said = agentIn(b, b.library, b.checkout).before('git push', { session_id: 'three' });
  expect([said.includes(STOP.advice), STOPPED.test(said)]).toEqual([true, false]);
  await a.on(1, undo);
  expect([await a.told(), a.isLinked('shop-lessons')]).toEqual([[START.advice, STOP.advice], true]);
});

it.skipIf(!hasClaude)('reaches a teammate without harvest, in that project alone', { timeout: 180_000 }, async () => {
  const { folder, run, plugin } = await exported();
  await run();
  const teammate = world({ HARVEST_HOME: undefined, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' });
  const claude = (...args) =>
    execa(claudeBin, ['plugin', ...args], { cwd: teammate.root, env: teammate.env, extendEnv: false, stdin: 'ignore' });
  await claude('validate', '--strict', plugin);
  await claude('marketplace', 'add', folder);
  await claude('install', 'team@team');
  chmodSync(teammate.write(join(teammate.bin, 'make'), `#!/bin/sh\n: >ran\necho '${NO_TABLE}'; exit 1\n`), 0o755);
  const heardIn = async (name, remote) => {
    const cwd = join(teammate.root, name);
    teammate.git(teammate.root, 'init', '-q', cwd);
    teammate.git(cwd, 'remote', 'add', 'origin', remote);
    const script = [{ tool: 'Bash', input: { command: 'make test' } }, { text: 'done' }];
    const { requests } = await converse(teammate, { cwd, script, args: ['--allowedTools', 'Bash'] });
    expect(existsSync(join(cwd, 'ran'))).toBe(true);
    return [START, STOP, OUTPUT].map(({ advice }) => requests.at(-1).prompt.includes(advice));
  };
  expect(await heardIn('clone', REMOTE)).toEqual([true, true, true]);
  expect(await heardIn('shop', 'git@github.com:globex/shop.git')).toEqual([false, false, false]);
});
