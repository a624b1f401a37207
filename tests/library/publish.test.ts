import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decide } from '../../src/curate/proposals/decide.js';
import { rewriteProposals } from '../../src/curate/proposals/inbox.js';
import { undo } from '../../src/library/journal.js';
import { readLibrary } from '../../src/library/library.js';
import { freeName } from '../../src/library/names.js';
import { setPinned } from '../../src/library/overrule.js';
import { addSkill } from '../../src/library/publish.js';
import { reviseSkill } from '../../src/library/revise.js';
import { parseSkillFile } from '../../src/library/skill-file.js';
import { listRecords } from '../../src/store/skills.js';
import { newSkill, OFFLINE, RISKY, snapshot, world } from './support.js';

const NEWER = { description: 'Newer.', body: 'Newer body.' };
const revise = (box, waits = []) =>
  box.on(1, (context) => reviseSkill(context, 'one', NEWER, { reason: 'New.', waits }));

describe('publishing', () => {
  it('lists a published skill, keeps a draft out of the manifest, and hides the library from git', async () => {
    const box = world();
    box.git(box.home, 'init', '-q');
    await box.add('one');
    const draft = await box.add('two', { waits: [OFFLINE] });
    expect(box.listed()).toEqual(['./one']);
    expect(parseSkillFile(box.skillText('one')).frontmatter.metadata).toEqual({
      author: 'auto',
      status: 'active',
      created: '2026-01-05',
    });
    expect(parseSkillFile(box.read(draft.path)).status).toBe('draft');
    expect(box.git(box.home, 'status', '--porcelain')).toBe('');
  });

  it('writes no file in a dry run', async () => {
    const box = world();
    await box.on(0, (context) => addSkill(context, newSkill('one')), { dryRun: true });
    expect(readdirSync(box.home)).toEqual([]);
  });

  it('never writes over a folder that took the name meanwhile', async () => {
    const box = world();
    box.place('one', 'Mine.');
    await expect(box.add('one')).rejects.toThrow(/one already exists/);
    expect(Object.keys(snapshot(box.library))).toEqual(['.claude-plugin/plugin.json', 'one/SKILL.md']);
    expect(box.skillText('one')).toBe('Mine.');
  });

  it("keeps the person's own keys in the manifest, and sets a broken one aside", async () => {
    const box = world();
    const manifest = join(box.library, '.claude-plugin/plugin.json');
    box.write(manifest, '\ufeff{"name":"mine","license":"MIT","skills":["./group/deep"]}');
    box.place('group/deep', 'Mine.');
    await box.add('one');
    expect(JSON.parse(box.read(manifest))).toEqual({ name: 'mine', license: 'MIT', skills: ['./group/deep', './one'] });
    box.write(manifest, '{oops');
    await box.add('two');
    expect(box.listed()).toEqual(['./group/deep', './one', './two']);
    expect(Object.values(snapshot(box.library))).toContain('{oops');
  });

  it('takes a missing library for an error, and offers its skills back once the folder is there', async () => {
    const box = world();
    await box.add('one');
    rmSync(box.library, { recursive: true });
    await expect(box.curate(1)).rejects.toThrow(/is gone, and it held 1 skill/);
    await expect(box.add('two')).rejects.toThrow(/is gone/);
    mkdirSync(box.library);
    expect((await box.curate(1)).proposals).toMatchObject([{ kind: 'missing', skills: ['one'] }]);
  });
});

describe('names', () => {
  it.each([
    ['Déployer l’App!', 'deployer-l-app'],
    ['../../etc', 'etc'],
    ['hooks', 'hooks-2'],
    ['review', 'review-2'],
    ['mine', 'mine-2'],
    ['ship', 'ship-2'],
    ['old', 'old-2'],
    ['turned-down', 'turned-down-2'],
    ['word '.repeat(30), 'word-'.repeat(11).slice(0, -1)],
    ['发布版本', expect.stringMatching(/^skill-[0-9a-f]{6}$/)],
  ])('makes %s into a free kebab-case name', async (wanted, name) => {
    const box = world();
    box.write(join(box.claudeDir, 'skills/Mine/SKILL.md'), 'Mine.');
    box.write(join(box.claudeDir, 'commands/ship.md'), 'Ship.');
    box.place('.archive/old', 'Old.');
    await box.add('turned-down', { waits: [OFFLINE] });
    await box.on(0, (context) => decide(context, [{ id: 'turned-down', verdict: 'reject' }]));
    expect(await box.on(0, (context) => freeName(context, wanted))).toEqual(name);
  });
});

describe('revising', () => {
  it('rewrites a skill that is ours alone, and undo gives the old bytes back', async () => {
    const box = world();
    await box.add('one');
    const before = snapshot(box.library);
    expect(await revise(box)).toBe('revised');
    expect(parseSkillFile(box.skillText('one'))).toMatchObject({ description: 'Newer.', body: 'Newer body.\n' });
    expect(await revise(box)).toBe('unchanged');
    await box.on(1, undo);
    expect(snapshot(box.library)).toEqual(before);
  });

  it.each([
    ['edited', (box) => appendFileSync(join(box.library, 'one/SKILL.md'), 'status: 200\n'), []],
    ['pinned', (box) => box.on(0, (context) => setPinned(context, 'one', true)), []],
    ['risky', () => {}, [RISKY]],
  ])('only proposes when the skill or the revision is %s', async (_, prepare, waits) => {
    const box = world();
    await box.add('one');
    await prepare(box);
    const before = box.skillText('one');
    expect(await revise(box, waits)).toBe('proposed');
    expect(box.skillText('one')).toBe(before);
    const [{ id }] = await box.on(1, rewriteProposals);
    await box.on(1, (context) => decide(context, [{ id, verdict: 'accept' }]));
    expect(box.skillText('one')).toContain('Newer body.');
  });

  it('does not take other line ends for an edit', async () => {
    const box = world();
    await box.add('one');
    box.place('one', box.skillText('one').replaceAll('\n', '\r\n'));
    expect(await revise(box)).toBe('revised');
    expect(box.skillText('one')).not.toMatch(/[^\r]\n/);
  });

  it('does not propose a rejected revision again', async () => {
    const box = world();
    await box.add('one');
    await revise(box, [OFFLINE]);
    const [{ id }] = await box.on(1, rewriteProposals);
    await box.on(1, (context) => decide(context, [{ id, verdict: 'reject' }]));
    expect(await revise(box, [OFFLINE])).toBe('declined');
  });

  it("counts the person's version of an accepted draft as their edit", async () => {
    const box = world();
    const { path } = await box.add('one', { waits: [OFFLINE] });
    const edited = `${box.read(path)}Mine.\n`;
    await box.on(1, (context) => decide(context, [{ id: 'one', verdict: 'accept', edited }]));
    expect(box.skillText('one')).toBe(edited.replace('status: draft', 'status: active'));
    expect((await box.on(1, readLibrary)).skills).toMatchObject([{ edited: true }]);
  });
});

describe('undo', () => {
  it('refuses when the file has changed since, and leaves all of it in place', async () => {
    const box = world();
    const { path } = await box.add('one');
    appendFileSync(path, 'Mine.\n');
    const before = snapshot(box.library);
    await expect(box.on(1, undo)).rejects.toThrow(/Cannot undo "Published one": .*has changed since/);
    expect(snapshot(box.library)).toEqual(before);
  });

  it("takes back one skill's last change, and says when nothing is left", async () => {
    const box = world();
    await box.add('one');
    await box.add('two');
    await box.on(1, (context) => undo(context, 'one'));
    expect(box.listed()).toEqual(['./two']);
    await box.on(1, undo);
    await expect(box.on(1, undo)).rejects.toThrow(/no change .* left to undo/);
  });
});

describe('the commands', () => {
  it('list, accept, reject and undo drafts', async () => {
    const box = world();
    await box.add('plain', { waits: [OFFLINE] });
    await box.add('risky', { waits: [OFFLINE, RISKY] });
    const { skills } = await box.json(['list']);
    expect(skills[0]).toMatchObject({ name: 'plain', status: 'draft', builtIn: false, uses: 0, lastUsed: null });
    expect(existsSync(skills[0].path)).toBe(true);

    const before = snapshot(box.library);
    expect((await box.harvest(['accept', '--all', '--dry-run'])).stdout).toMatch(/Published plain.*Dry run/s);
    expect(snapshot(box.library)).toEqual(before);
    expect(await box.json(['accept', '--all'])).toMatchObject({ accepted: ['plain'], left: ['risky'] });
    expect(box.listed()).toEqual(['./plain']);

    const { exitCode, stderr } = await box.harvest(['reject', 'risky', 'nothing', '--reason', 'Too wild']);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Cannot reject nothing: no draft or proposal')]);
    const records = await box.on(0, ({ db }) => listRecords(db, box.library));
    expect(records[1].rejected.reason).toBe('Too wild');
    expect((await box.json(['undo'])).undone.summary).toBe('Rejected risky');
    expect((await box.json(['review'])).proposals).toMatchObject([{ id: 'risky', kind: 'draft' }]);
    expect((await box.harvest(['accept'])).exitCode).toBe(2);
  });
});
