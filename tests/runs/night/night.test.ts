import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { firstMonth } from '../../../demo/conversations.js';
import { DAY_MS } from '../../../src/common/time.js';
import { acceptDrafts, decide } from '../../../src/curate/proposals/decide.js';
import { scanLogs } from '../../../src/learn/scan.js';
import { ModelFailure } from '../../../src/model/failure.js';
import { draftCandidate } from '../../../src/runs/night/draft-candidate.js';
import { runNight } from '../../../src/runs/night/night.js';
import { tryLock } from '../../../src/store/lock.js';
import { recentRuns } from '../../../src/store/runs.js';
import { coveredBy } from '../../../src/write/memory.js';
import { sandbox } from '../../support/sandbox.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { addReleases, draftWith, good, invented, names, night, PASS, withOneJob } from './fixture.js';

const agreeing = { draft: good, review: PASS };
const skillFile = (box) => join(box.library, 'publish-site/SKILL.md');
const purposes = ({ sent }) => sent.map(({ purpose }) => purpose);

function withAllJobs() {
  const box = sandbox();
  for (const talk of firstMonth()) talk.save(box.logs);
  return box;
}

describe('a night with the claude writer', () => {
  it('drafts, reviews and publishes, and the next night reads and sends nothing', async () => {
    const box = withOneJob();
    const first = await night(box, agreeing);
    expect(purposes(first)).toEqual(['draft', 'review']);
    expect(names(first.published)).toEqual(['publish-site']);
    expect(box.read(skillFile(box))).toMatch(/author: auto\n {2}status: active/);

    const second = await night(box, agreeing);
    expect(second).toMatchObject({ read: { bytes: 0 }, sent: [], published: [], waiting: [], refused: [] });
    const { jobs } = await scanLogs(second.context);
    expect(coveredBy(second.context, jobs[0].candidates).get(jobs[0].id)).toBe('publish-site');
    expect(recentRuns(second.context.db, box.library, 5).map(({ result }) => result.calls)).toEqual([0, 2]);
  });

  it('spends no revision on the bare name of a scoped package, and still sends back a file to upload', async () => {
    const withPackage = () => withOneJob({}, (talk) => talk.run('make theme THEME=@notes/theme'));
    const box = withPackage();
    const { published } = await night(box, { draft: draftWith('4. The look comes from @notes/theme.'), review: PASS });
    expect(box.read(published[0].path)).toContain('from \\@notes/theme.');
    const { refused } = await night(withPackage(), { draft: draftWith('4. See @private/diary.'), review: PASS });
    expect(refused).toMatchObject([{ reason: expect.stringContaining('uploads') }]);
  });

  it('sends no project root, log path or home path', async () => {
    const box = withOneJob({}, (talk) => talk.run('ls /home/dev/field-notes/public /Users/dana/.claude/projects/x'));
    const { sent } = await night(box, agreeing);
    expect(sent[0].prompt).toContain('make upload TARGET=production');
    expect(JSON.stringify(sent)).not.toMatch(/\/home\/dev|dana|\.claude\/projects|harvest-test/);
  });

  it('sends a draft back with its problems, and publishes the mended one', async () => {
    const result = await night(withOneJob(), { draft: [invented, good], review: PASS });
    expect(purposes(result)).toEqual(['draft', 'draft', 'review']);
    expect(result.sent[1].prompt).toContain('`make purge-cdn` matches no command in the evidence');
    expect(names(result.published)).toEqual(['publish-site']);
  });

  it('gives up after two revisions, and tries again when the conversations have doubled', async () => {
    const box = withOneJob();
    const first = await night(box, { draft: invented });
    expect(purposes(first)).toEqual(['draft', 'draft', 'draft']);
    expect(names(first.refused)).toEqual(['publish-site']);
    expect(existsSync(skillFile(box))).toBe(false);

    addReleases(box, 6, 11);
    expect((await night(box, agreeing)).sent).toEqual([]);
    addReleases(box, 11, 12);
    expect(names((await night(box, agreeing)).published)).toEqual(['publish-site']);
  });

  it('remembers that nothing was worth keeping', async () => {
    const box = withOneJob();
    const first = await night(box, [{ name: '', description: '', body: '', nothingToKeep: 'Obvious.' }]);
    expect(first.refused[0].reason).toBe('Nothing worth keeping: Obvious.');
    expect((await night(box, agreeing)).sent).toEqual([]);
  });

  it('forgives frontmatter in the body, and keeps none of its keys', async () => {
    const box = withOneJob();
    const body = `---\nname: other\nallowed-tools: Bash\n---\n${good.body}`;
    await night(box, { draft: { ...good, name: 'Publish Site', body }, review: PASS });
    expect(box.read(skillFile(box))).not.toContain('allowed-tools');
  });

  it("adds the person's words in a language that the model's description lacks", async () => {
    const box = withAllJobs();
    const body = '# Migrate\n\n## Procedure\n\n1. Run `pnpm db:types`.\n\n## Pitfalls\n\n## Verification\n';
    const draft = { name: 'add-migration', description: 'Use when asked to add a migration.', body };
    const model = scriptedModel({ draft, review: PASS, survey: { patterns: [] } });
    const only = (job) => job.title.includes('migration');
    const { published } = await runNight(await box.context(), { model, only });
    expect(box.read(published[0].path)).toContain('Also when the person says "添加数据库迁移".');
  });

  it("takes no name that one of the person's own skills has", async () => {
    const box = withOneJob();
    const own = '---\nname: publish-site\ndescription: Reserve a camping pitch.\n---\nPhone the warden.\n';
    box.write(join(box.claudeDir, 'skills/publish-site/SKILL.md'), own);
    expect(names((await night(box, agreeing)).published)).toEqual([expect.stringMatching(/^publish-site-.+/)]);
  });

  it('says which job it is writing, and why a draft goes back', async () => {
    const say = vi.fn();
    await night(withOneJob(), { draft: [invented, good], review: PASS }, { reporter: { say, progress() {} } });
    expect(say.mock.calls.join('\n')).toMatch(/Writing job 1 of 1: .*\n {2}Sent back by grounding: `make purge-cdn`/);
  });

  it('starts no draft that it could not review', async () => {
    const box = withOneJob();
    for (const limits of [{ calls: 1 }, { bytes: 9000 }]) {
      expect(await night(box, agreeing, { limits })).toMatchObject({ sent: [], postponed: [{}] });
    }
    expect(names((await night(box, agreeing, { limits: { calls: 2 } })).published)).toEqual(['publish-site']);
  });

  it('lets a risky draft wait, also through accept --all', async () => {
    const box = withOneJob({}, (talk) => talk.run('sudo make flush'));
    const { waiting, context } = await night(box, { draft: draftWith('4. Run `sudo make flush`.'), review: PASS });
    expect(waiting).toMatchObject([{ name: 'publish-site', isRisky: true }]);
    expect((await acceptDrafts(context)).left).toEqual(['publish-site']);
    expect((await night(box, agreeing)).sent).toEqual([]);
  });

  it('lets every draft wait with publish: ask', async () => {
    const box = withOneJob();
    box.configure({ publish: 'ask' });
    expect(await night(box, agreeing)).toMatchObject({ published: [], waiting: [{ name: 'publish-site' }] });
  });

  it('never writes a rejected job again, whatever its id and however often it recurs', async () => {
    const box = withOneJob();
    const { context } = await night(box, agreeing);
    await decide(context, [{ id: 'publish-site', verdict: 'reject' }]);
    context.db.run(
      "UPDATE verdict_candidates SET candidate = json_set(candidate, '$.id', 'old', '$.kind', 'correction')",
    );
    context.db.run("UPDATE verdicts SET job = 'old'");
    addReleases(box, 6, 20);
    expect(await night(box, agreeing)).toMatchObject({ sent: [], left: [{ left: 'rejected' }] });
  });

  it('does not write again a skill that was deleted by hand', async () => {
    const box = withOneJob();
    await night(box, agreeing);
    rmSync(join(box.library, 'publish-site'), { recursive: true });
    expect((await night(box, agreeing)).sent).toEqual([]);
  });

  it("leaves alone a job that the person's own skill does", async () => {
    const box = withOneJob();
    const own = `---\nname: go-live\ndescription: ${good.description}\n---\n${good.body}`;
    box.write(join(box.claudeDir, 'skills/go-live/SKILL.md'), own);
    expect((await night(box, agreeing)).published).toEqual([]);
    expect((await night(box, agreeing)).sent).toEqual([]);
  });
});

describe('a later candidate', () => {
  const stumble = (talk) =>
    talk
      .fail('make upload TARGET=production', 'Error: lock file .upload.lock exists')
      .run('make unlock')
      .run('make upload TARGET=production', 'Upload complete');
  const revised = draftWith('4. If it is locked, run `make unlock`.');

  it("revises its job's skill", async () => {
    const box = withOneJob();
    await night(box, agreeing);
    addReleases(box, 6, 14, stumble);
    const second = await night(box, { draft: { ...revised, name: 'another-name' }, review: PASS });
    expect(second.sent[0].prompt).toContain('<current-skill>');
    expect(second.published).toMatchObject([{ name: 'publish-site', isRevision: true }]);
    expect(box.read(skillFile(box))).toContain('make unlock');
    expect((await night(box, agreeing)).sent).toEqual([]);
  });

  it('becomes a proposal when the person has edited the skill, and keeps their lines', async () => {
    const box = withOneJob();
    await night(box, agreeing);
    const edited = `${box.read(skillFile(box))}- Look at the front page.\n`;
    box.write(skillFile(box), edited);
    addReleases(box, 6, 14, stumble);
    expect((await night(box)).waiting).toMatchObject([{ name: 'publish-site', isRevision: true }]);
    expect(box.read(skillFile(box))).toBe(edited);
    const proposals = box.read(join(box.library, '.curator-proposals.md'));
    expect(proposals).toMatch(/^\+.*make unlock/m);
    expect(proposals).not.toMatch(/^-.*front page/m);
  });
});

describe('failed calls', () => {
  it('stop the night at the first call when the login is at fault, and leave everything due', async () => {
    const box = withAllJobs();
    const failed = await night(box, [new ModelFailure('usage-limit', 'Spent.', { resetsAt: 5 })]);
    expect(failed.sent).toHaveLength(1);
    expect(failed).toMatchObject({ error: 'Spent.', failure: { kind: 'usage-limit', resetsAt: 5 }, refused: [] });
    expect(failed.postponed.length).toBeGreaterThan(1);
    expect((await night(box)).waiting).toHaveLength(failed.postponed.length);
  });

  it('let the queue move on when one request is at fault', async () => {
    const { sent, postponed, error } = await night(withAllJobs(), [new ModelFailure('no-answer', 'None.')]);
    expect(sent.length).toBeGreaterThan(1);
    expect(postponed).toHaveLength(sent.filter(({ purpose }) => purpose === 'draft').length);
    expect(error).toBe('None.');
  });

  it('publish nothing when the review breaks', async () => {
    const box = withOneJob();
    const broken = await night(box, { draft: good, review: new ModelFailure('bad-answer', 'Garbled.') });
    expect(broken).toMatchObject({ published: [], waiting: [], error: 'Garbled.' });
    expect(names((await night(box, agreeing)).published)).toEqual(['publish-site']);
  });

  it('set a job aside for a week after three of one kind', async () => {
    const box = withOneJob();
    for (let run = 0; run < 3; run++) await night(box, [new ModelFailure('prompt-too-long', 'Too long.')]);
    const fourth = await night(box, agreeing);
    expect(fourth).toMatchObject({ sent: [], left: [{ left: 'set-aside' }] });
    expect(fourth.error).toBeUndefined();
    expect((await night(box, agreeing, { asOf: Date.now() + 8 * DAY_MS })).published).toHaveLength(1);
  });
});

describe('the run', () => {
  it('writes no more new skills in a night than the limit, however often it is started', async () => {
    const box = withAllJobs();
    box.configure({ limits: { newSkills: 1 } });
    const first = await night(box);
    expect(first.waiting).toHaveLength(1);
    expect(first.postponed[0].reason).toContain('limits.newSkills');
    expect((await night(box)).waiting).toEqual([]);
    expect((await night(box, undefined, { asOf: Date.now() + DAY_MS })).waiting).toHaveLength(1);
  });

  it('writes only the jobs that a filter picks', async () => {
    const context = await withAllJobs().context();
    const { waiting } = await runNight(context, { writer: 'offline', only: (job) => job.project === 'field-notes' });
    expect(waiting).toHaveLength(1);
  });

  it('shows in a dry run the very request that a real one sends, and changes nothing', async () => {
    const box = withOneJob();
    const dry = await night(box, agreeing, { dryRun: true });
    expect(dry.sent).toEqual([]);
    expect(dry.requests.map(({ purpose }) => purpose)).toEqual(['draft', 'review']);
    await night(box, undefined, { dryRun: true });
    expect(readdirSync(box.claudeDir)).toEqual(['projects']);
    expect(existsSync(join(box.state, 'harvest.db'))).toBe(false);
    expect((await night(box, agreeing)).sent[0]).toEqual(dry.requests[0]);
  });

  it('waits for another run, and says so', async () => {
    const box = withOneJob();
    const lock = tryLock(box.state, 'run');
    const say = vi.fn(() => lock.release());
    await night(box, undefined, { reporter: { say, progress() {} } });
    expect(say.mock.calls[0][0]).toMatch(/^Waiting for harvest/);
  });

  it('applies what was ticked in the proposals file', async () => {
    const box = withOneJob();
    const [{ name }] = (await night(box)).waiting;
    const file = join(box.library, '.curator-proposals.md');
    box.write(file, box.read(file).replace(/\[ \] accept/i, '[x] accept'));
    await night(box);
    expect(existsSync(join(box.library, name, 'SKILL.md'))).toBe(true);
  });

  it('drafts a candidate that is not ready when asked to, and only once', async () => {
    const box = sandbox();
    addReleases(box, 0, 4);
    const context = await box.context();
    const [{ id, ready }] = (await scanLogs(context)).candidates;
    expect(ready).toBe(false);
    const model = scriptedModel(agreeing);
    expect(names((await draftCandidate(context, id, { model })).published)).toEqual(['publish-site']);
    expect((await draftCandidate(context, id, { model })).left[0].reason).toContain('publish-site');
    addReleases(box, 4, 8);
    expect((await night(box, agreeing)).sent).toEqual([]);
  });
});
