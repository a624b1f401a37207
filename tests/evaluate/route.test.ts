import { describe, expect, it } from 'vitest';
import { listedIn, skillsIn } from '../../src/evaluate/bench/skills.js';
import { writeCase } from '../../src/evaluate/cases/folder.js';
import { listingOf } from '../../src/evaluate/route/by-model.js';
import { lexicalRouter } from '../../src/evaluate/route/lexical.js';
import { takeoverWarnings } from '../../src/evaluate/route/takeover.js';
import { browserTests, migrate, publish, release, skillFile, writeSkills } from '../common/skills.js';
import { converse, hasClaude } from '../support/real-claude.js';
import { sandbox } from '../support/sandbox.js';

describe('the lexical router', () => {
  const weekly = { name: 'zhoubao', description: '根据提交记录生成本周的周报', body: '' };
  const route = lexicalRouter([release, migrate, browserTests, weekly]);

  it.each([
    ['please publish a new version', 'release-shop'],
    ['add a column to the orders table', 'migrate-shop-database'],
    ['is the browsing playable?', 'run-shop-browser-tests'],
    ['帮我生成周报', 'zhoubao'],
    ['what is the capital of Peru?', 'no-skill'],
    ['who owns the shop next door, and when does it open?', 'no-skill'],
    ['is postgres free?', 'no-skill'],
    ['', 'no-skill'],
  ])('sends "%s" to %s', (prompt, skill) => {
    expect(route(prompt).primary).toBe(skill);
  });
});

describe('harvest route', () => {
  it('shows the choice and the runners-up, among the skills that the model sees', async () => {
    const box = sandbox();
    writeSkills(box, box.library, [release, migrate]);
    writeSkills(box, box.library, [publish], { 'disable-model-invocation': true });
    const prompt = 'publish a release with the new table';
    expect(await box.json(['route', prompt])).toMatchObject({
      router: 'lexical',
      primary: 'release-shop',
      runnersUp: [{ name: 'migrate-shop-database', words: ['table'] }],
    });
    expect((await box.harvest(['route', ...prompt.split(' ')])).stdout).toMatch(/^Choice: release-shop\n/);
    expect((await box.harvest(['route', ' '])).exitCode).toBe(2);
  });
});

describe('the listing', () => {
  it.skipIf(!hasClaude)('is the one that Claude Code shows', async () => {
    const box = sandbox();
    const folder = `${box.claudeDir}/skills`;
    box.write(`${folder}/renamed/SKILL.md`, skillFile(migrate, { when_to_use: 'After editing the schema.' }));
    box.write(`${folder}/untold/SKILL.md`, '# Only a title\n\nAnd a body.\n');
    writeSkills(box, folder, [{ name: 'wordy', description: 'abcdefghi '.repeat(200).trim() }]);
    const context = await box.context();
    const linesOf = (path) =>
      listingOf(context, listedIn(skillsIn(context, path).skills))
        .text.split('\n')
        .filter(Boolean);
    const personal = linesOf(folder);
    writeSkills(box, box.library, [release]);
    box.write(`${box.library}/.claude-plugin/plugin.json`, '{"name":"auto","skills":["./release-shop"]}');
    const lines = [...personal, ...linesOf(box.library)];
    expect(lines).toHaveLength(6);
    const { requests } = await converse(box);
    expect(requests[0].prompt.split('\n')).toEqual(expect.arrayContaining(lines));
  });

  it('keeps names and drops descriptions once the budget is spent', async () => {
    const box = sandbox();
    box.configure({ curator: { listingCharacters: 6600 } });
    writeSkills(box, 'skills', [migrate, release]);
    const context = await box.context();
    const { text } = listingOf(context, skillsIn(context, `${box.root}/skills`).skills);
    expect(text.split('\n').slice(2)).toEqual([`- ${migrate.name}: ${migrate.description}`, '- release-shop']);
  });
});

describe('takeoverWarnings', () => {
  it("warns when a draft would take another skill's cases or quoted phrases", async () => {
    const context = await sandbox().context();
    writeCase(context, {
      id: 'a',
      split: 'development',
      prompt: 'publish it',
      expected_route: { primary: release.name },
    });
    expect(takeoverWarnings(context, browserTests, [release, migrate])).toEqual([]);
    expect(takeoverWarnings(context, publish, [release, migrate])).toEqual([
      'publish-shop-release would take 1 prompt from release-shop, such as "publish it".',
    ]);
    const handWritten = { name: 'qa', description: 'Use when told to "run the browser tests".', body: '' };
    expect(takeoverWarnings(context, browserTests, [handWritten])).toEqual([expect.stringContaining('from qa')]);
  });
});
