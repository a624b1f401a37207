import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { firstMonth } from '../../../demo/conversations.js';
import { DAY_MS } from '../../../src/common/time.js';
import { acceptDrafts, decide } from '../../../src/curate/proposals/decide.js';
import { scanLogs } from '../../../src/learn/scan.js';
import { ModelFailure } from '../../../src/model/failure.js';
import { draftCandidate } from '../../../src/runs/night/draft-candidate.js';
import { tryLock } from '../../../src/store/lock.js';
import { recentRuns } from '../../../src/store/runs.js';
import { naming, reviewing } from '../../support/history.js';
import { sandbox } from '../../support/sandbox.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { addReleases, agreeing, draftWith, names, night, publishing, withOneJob } from './fixture.js';

const skillFile = (box) => join(box.library, 'publish-site/SKILL.md');
const invented = draftWith('Run `make purge-cdn`.');
const inTurn =
  (...answers) =>
  (request, index) =>
    (answers[index] ?? answers.at(-1))(request);

function withAllJobs() {
  const box = sandbox();
  for (const talk of firstMonth()) talk.save(box.logs);
  return box;
}

describe('a job', () => {
  it('is named, drafted, reviewed and published, and the next night reads and sends nothing', async () => {
    const box = withOneJob();
    const first = await night(box, agreeing);
    expect(first.purposes).toEqual(['survey', 'draft', 'review']);
    expect(names(first.published)).toEqual(['publish-site']);
    expect(box.read(skillFile(box))).toMatch(/author: auto\n {2}status: active/);
    expect(first.lines).toMatchObject([{ text: publishing.advice, trigger: { kind: 'prompt' } }]);

    const second = await night(box, agreeing);
    expect(second).toMatchObject({ read: { bytes: 0 }, sent: [], published: [], left: [{ skill: 'publish-site' }] });
    expect(recentRuns(second.context.db, box.library, 5).map(({ result }) => result.calls)).toEqual([0, 3]);
  });

  it('needs more than five occurrences, which add up over the nights', async () => {
    const box = sandbox();
    addReleases(box, 0, 5);
    expect(await night(box, agreeing)).toMatchObject({ purposes: ['survey'], candidates: [{ ready: false }] });
    addReleases(box, 5, 6);
    expect(names((await night(box, agreeing)).published)).toEqual(['publish-site']);
  });

  it('is written with nothing in it that Claude Code acts on while loading', async () => {
    const box = withOneJob();
    await night(box, { ...agreeing, draft: draftWith('See @private/diary and $ARGUMENTS.') });
    expect(box.read(skillFile(box))).toContain('See \\@private/diary and \\$ARGUMENTS.');
  });

  it('sends no project root, log path or home path', async () => {
    const box = withOneJob({}, (talk) =>
      talk.run('make sync /home/dev/field-notes/public /Users/dev/.claude/projects/x'),
    );
    const { sent } = await night(box, agreeing);
    expect(sent[1].prompt).toContain('make sync');
    expect(JSON.stringify(sent)).not.toMatch(/\/home\/dev|\/Users|\.claude\/projects|harvest-test/);
  });

  it('goes back once with its problems, and then loses a command that never ran', async () => {
    const mended = await night(withOneJob(), { ...agreeing, draft: inTurn(invented, draftWith()) });
    expect(mended.purposes).toEqual(['survey', 'draft', 'draft', 'review']);
    expect(mended.sent[2].prompt).toContain('`make purge-cdn` matches no command in the evidence');

    const box = withOneJob();
    expect(names((await night(box, { ...agreeing, draft: invented })).published)).toEqual(['publish-site']);
    expect(box.read(skillFile(box))).not.toContain('purge-cdn');
  });

  it('loses a step whose end the logs never show, where they show how the others ended', async () => {
    const unfinished = (talk) =>
      talk.record('assistant', [{ type: 'tool_use', id: talk.id, name: 'Bash', input: { command: 'make watch' } }]);
    const box = withOneJob({}, unfinished);
    const { published, sent } = await night(box, { ...agreeing, draft: draftWith('Run `make watch`.') });
    expect(sent[2].prompt).toContain('Unconfirmed');
    expect(box.read(published[0].path)).not.toContain('make watch');
  });

  it('loses the lines that the reviewer names', async () => {
    const box = withOneJob();
    const review = ({ prompt }) =>
      reviewing(() => ({ verdict: 'revise', dropLines: [Number(/(\d+)\| 1\. /.exec(prompt)[1])] }))({ prompt });
    await night(box, { ...agreeing, review });
    expect(box.read(skillFile(box))).toContain('## Procedure\n\n1. Run `./scripts/check-links.sh public`.\n2. ');
  });

  it('is tried again after a refusal when its conversations have doubled', async () => {
    const box = withOneJob();
    const first = await night(box, {
      ...agreeing,
      review: reviewing(() => ({ verdict: 'reject', problems: 'Obvious.' })),
    });
    expect(first).toMatchObject({ refused: [{ reason: 'review: Obvious.' }], candidates: [{ ready: false }] });
    addReleases(box, 6, 11);
    expect((await night(box, agreeing)).purposes).toEqual(['survey']);
    addReleases(box, 11, 12);
    expect(names((await night(box, agreeing)).published)).toEqual(['publish-site']);
  });

  it('is a line among the small lessons when it has no steps worth writing down', async () => {
    const draft = (request) => ({ skills: [{ ...draftWith()(request).skills[0], procedure: [] }] });
    const { published, lines } = await night(withOneJob(), { ...agreeing, draft });
    expect([names(published), lines[0].text]).toEqual([['field-notes-lessons'], publishing.advice]);
  });

  it("takes no name that one of the person's own skills has, and leaves a job that one does", async () => {
    const box = withOneJob();
    const own = '---\nname: publish-site\ndescription: Reserve a camping pitch.\n---\nPhone the warden.\n';
    box.write(join(box.claudeDir, 'skills/publish-site/SKILL.md'), own);
    const { published } = await night(box, agreeing);
    expect(names(published)).toEqual(['publish-site-2']);

    const other = withOneJob();
    other.write(join(other.claudeDir, 'skills/go-live/SKILL.md'), box.read(published[0].path));
    expect(await night(other, agreeing)).toMatchObject({
      published: [],
      refused: [{ reason: expect.stringContaining('go-live') }],
    });
    expect((await night(other, agreeing)).sent).toEqual([]);
  });

  it('is not drafted unless it can be reviewed', async () => {
    const box = withOneJob();
    expect(await night(box, agreeing, { limits: { calls: 2 } })).toMatchObject({
      purposes: ['survey'],
      postponed: [{}],
    });
    expect(names((await night(box, agreeing, { limits: { calls: 2 } })).published)).toEqual(['publish-site']);
  });

  it('waits with a risky step, also through accept --all, and waits with publish: ask', async () => {
    const box = withOneJob({}, (talk) => talk.run('sudo make flush'));
    const { waiting, context, sent } = await night(box, { ...agreeing, draft: draftWith('Run `sudo make flush`.') });
    expect(waiting).toMatchObject([{ name: 'publish-site', isRisky: true }]);
    expect(sent[2].prompt).toMatch(/<problems>\nRisky.*sudo make flush.*Leave that step out/);
    expect((await acceptDrafts(context)).left).toEqual(['publish-site']);

    const asking = withOneJob();
    asking.configure({ publish: 'ask' });
    expect(await night(asking, agreeing)).toMatchObject({ published: [], waiting: [{ name: 'publish-site' }] });
  });

  it('never comes back after a no, even under another name', async () => {
    const box = withOneJob();
    const { context } = await night(box, agreeing);
    await decide(context, [{ id: 'publish-site', verdict: 'reject' }]);
    addReleases(box, 6, 20);
    const again = await night(box, {
      ...agreeing,
      survey: naming({ ...publishing, advice: 'Upload it with `make bundle`.' }),
    });
    expect(again).toMatchObject({ purposes: ['survey'], left: [{ left: 'rejected' }] });
  });

  it('is not written again after its skill was deleted by hand', async () => {
    const box = withOneJob();
    await night(box, agreeing);
    rmSync(join(box.library, 'publish-site'), { recursive: true });
    expect((await night(box, agreeing)).sent).toEqual([]);
  });
});

describe('a lesson that holds only within a job', () => {
  const stumble = (talk) =>
    talk
      .fail('make bundle TARGET=pages', 'Error: the upload lock is held')
      .run('make unlock')
      .run('make bundle TARGET=pages');
  const locked = (job) => ({
    kind: 'pitfall',
    about: 'upload lock',
    advice: 'If the upload lock is held, run `make unlock`.',
    errors: ['the upload lock is held'],
    trigger: { on: 'output' },
    onlyInJob: job,
  });

  it('is tied to the line that the writer says states it, however that is worded', async () => {
    const box = withOneJob({}, stumble);
    const draft = (request) => {
      const [skill] = draftWith()(request).skills;
      const lesson = /^lesson (\w+)/m.exec(request.prompt)[1];
      return {
        skills: [
          {
            ...skill,
            pitfalls: [
              { text: 'Be patient.', lesson: 'c0000000' },
              { text: 'A stale lock goes with `make unlock`.', lesson },
            ],
          },
        ],
      };
    };
    const { lines, published } = await night(box, {
      ...agreeing,
      survey: naming({ ...publishing, title: 'Publish' }, locked('Publish')),
      draft,
    });
    expect(names(published)).toEqual(['publish-site']);
    expect(lines.map(({ text }) => text)).toEqual([publishing.advice, 'A stale lock goes with `make unlock`.']);
  });

  it("joins the job's skill later, and leaves the person's lines as they are", async () => {
    const box = withOneJob();
    const [{ id }] = (await night(box, agreeing)).lines;
    const edited = box.read(skillFile(box)).replace('make thumbnails', 'make -j4 thumbnails');
    box.write(skillFile(box), edited);
    addReleases(box, 6, 9, stumble);
    expect((await night(box, { ...agreeing, survey: naming(locked(id)) })).published).toMatchObject([
      { name: 'publish-site' },
    ]);
    expect(box.read(skillFile(box)).replace(/^- If the upload lock.*/m, 'None seen.')).toBe(edited);
  });
});

describe('failed calls', () => {
  it('stop the night at the first call when the login is at fault, and leave everything due', async () => {
    const box = withAllJobs();
    const failed = await night(box, [new ModelFailure('usage-limit', 'Spent.', { resetsAt: 5 })]);
    expect(failed).toMatchObject({
      purposes: ['survey'],
      error: 'Spent.',
      failure: { kind: 'usage-limit', resetsAt: 5 },
    });
    expect((await night(box, {})).purposes).toEqual(['survey', 'survey']);
  });

  it('let the other projects go on when one request is at fault', async () => {
    expect(await night(withAllJobs(), [new ModelFailure('no-answer', 'None.')])).toMatchObject({
      purposes: ['survey', 'survey'],
      error: 'None.',
    });
  });

  it('publish nothing when the review breaks, or passes over a draft', async () => {
    const box = withOneJob();
    const broken = await night(box, { ...agreeing, review: new ModelFailure('bad-answer', 'Garbled.') });
    expect(broken).toMatchObject({ published: [], waiting: [], error: 'Garbled.' });
    expect(await night(box, { ...agreeing, review: { reviews: [] } })).toMatchObject({ published: [], waiting: [] });
    expect(names((await night(box, agreeing)).published)).toEqual(['publish-site']);
  });

  it('set a job aside for a week after three in a row', async () => {
    const box = withOneJob();
    for (let run = 0; run < 3; run++)
      await night(box, { ...agreeing, draft: new ModelFailure('prompt-too-long', 'Too long.') });
    expect(await night(box, agreeing)).toMatchObject({ sent: [], left: [{ left: 'set-aside' }] });
    expect((await night(box, agreeing, { asOf: Date.now() + 8 * DAY_MS })).published).toHaveLength(1);
  });
});

describe('the run', () => {
  it('writes no more new jobs in a night than the limit, however often it is started', async () => {
    const box = withAllJobs();
    box.configure({ limits: { newSkills: 1 } });
    const jobs = ({ waiting }) => names(waiting).filter((name) => !name.endsWith('-lessons'));
    const first = await night(box);
    expect(jobs(first)).toHaveLength(1);
    expect(first.postponed[0].reason).toContain('limits.newSkills');
    expect(jobs(await night(box))).toEqual([]);
    expect(jobs(await night(box, undefined, { asOf: Date.now() + DAY_MS }))).toHaveLength(1);
  });

  it('shows in a dry run the very request that a real one sends, and changes nothing', async () => {
    const box = withOneJob();
    const dry = await night(box, agreeing, { dryRun: true });
    expect(dry.sent).toEqual([]);
    await night(box, undefined, { dryRun: true });
    expect(readdirSync(box.claudeDir)).toEqual(['projects']);
    expect(existsSync(join(box.state, 'harvest.db'))).toBe(false);
    expect(dry.requests).toEqual((await night(box, agreeing)).sent.slice(0, 1));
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
  });
});
