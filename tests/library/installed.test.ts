import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readSkillFolder } from '../../src/library/folder.js';
import { installedSkills } from '../../src/library/installed.js';
import { sandbox } from '../support/sandbox.js';

const SKILL = '---\ndescription: Does a thing.\n---\nBody\n';

it('reads a folder of skills through category folders, and reports what is wrong beside them', () => {
  const box = sandbox();
  box.write('skills/one/SKILL.md', SKILL);
  box.write('skills/one/examples/inner/SKILL.md', SKILL);
  box.write('skills/group/two/skill.md', SKILL);
  box.write('skills/.archive/old/SKILL.md', SKILL);
  const broken = box.write('skills/broken/SKILL.md', '---\na: [\n---\n');
  const huge = box.write('skills/huge/SKILL.md', 'x'.repeat(1_000_001));
  const { skills, problems } = readSkillFolder(join(box.root, 'skills'));
  expect(skills.map(({ name }) => name)).toEqual(['broken', 'two', 'one']);
  expect(problems.map(({ path }) => path)).toEqual([broken, huge]);
});

it('finds personal skills, slash commands and enabled plugins, and leaves the library out', async () => {
  const box = sandbox();
  const plugin = (name) => [{ installPath: join(box.root, name) }];
  box.write('home/.claude/skills/mine/SKILL.md', SKILL);
  box.write('home/.claude/commands/git/ship.md', 'Ship it.');
  box.write('home/.claude/skills/auto/.claude-plugin/plugin.json', '{"name":"auto","skills":["./ours"]}');
  box.write('home/.claude/skills/auto/ours/SKILL.md', SKILL);
  box.write('on/skills/lint/SKILL.md', SKILL);
  box.write('off/skills/fmt/SKILL.md', SKILL);
  box.write(
    'home/.claude/plugins/installed_plugins.json',
    JSON.stringify({ version: 2, plugins: { 'on@shop': plugin('on'), 'off@shop': plugin('off') } }),
  );
  box.write('home/.claude/settings.json', '{"enabledPlugins":{"on@shop":true,"off@shop":false}}');
  expect(installedSkills(await box.context()).map(({ listedAs }) => listedAs)).toEqual(['mine', 'git:ship', 'on:lint']);
});
