import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Transcript } from '../../../demo/transcript.js';
import { lineOf } from '../../../src/common/lesson.js';
import { rewriteProposals } from '../../../src/curate/proposals/inbox.js';
import { openLog, readLog } from '../../../src/daemon/log.js';
import { addLessons } from '../../../src/library/lesson-changes.js';
import { taggedLines, withLines } from '../../../src/library/lesson-lines.js';
import { lessonPlaces } from '../../../src/library/lesson-places.js';
import { readLibrary } from '../../../src/library/library.js';
import { addSkill } from '../../../src/library/publish.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { Intake } from '../../../src/logs/intake.js';
import { keepProjectOf } from '../../../src/logs/projects/find.js';
import { discoverProjects } from '../../../src/runs/setup/discover.js';
import { eventsOfKind, listConversations } from '../../../src/store/conversations.js';
import { addReview } from '../../../src/store/failures.js';
import { listLessons, saveLessons } from '../../../src/store/lessons.js';
import { setProposalState } from '../../../src/store/proposals.js';
import { routine, saveRoutines } from '../../support/daemon.js';
import { lesson, publishLessons } from '../../support/lesson.js';
import { sandbox } from '../../support/sandbox.js';
import { filesWith, forget } from './support.js';

const CLIENT = { job: 'zebrafish', cwd: '/home/dev/okapi' };

const citing = (...ids) => ids.map((conversation) => ({ conversation, episode: 'e', at: 1, events: [] }));
const days = (...numbers) => numbers.map((day) => `zebrafish-${day}`);
const okapi = (advice, ids, fields = {}) => lesson({ project: 'okapi', advice, evidence: citing(...ids), ...fields });
const RISKY = [{ kind: 'risky', detail: 'It deletes.' }];

async function addJob(context, job, waits = []) {
  saveLessons(context.db, [job]);
  const body = withLines('# Run\n\n## Procedure\n\n1. Run `./scripts/zebrafish-ship.sh`.', [lineOf(job)]);
  const skill = {
    name: 'zebrafish-run',
    description: 'Does the run.',
    body,
    project: 'okapi',
    job: job.id,
    kind: 'job',
  };
  return addSkill(context, skill, waits);
}

/** Two projects with a skill each. */
async function harvested({ client = CLIENT, waits = [], box = sandbox(), also = [] } = {}) {
  saveRoutines(box.logs, client);
  saveRoutines(box.logs);
  const context = await box.context();
  await readLogs(context);
  const job = okapi('Do the zebrafish run.', [...also, ...days(1, 2, 3, 4)], { kind: 'request' });
  const { name, path } = await addJob(context, job, waits);
  await publishLessons(context, lesson({ evidence: citing('release-1', 'release-2', 'release-3') }));
  return { box, context, job, name, file: path };
}

async function storedAfterRereading(box) {
  rmSync(join(box.state, '.harvest-watermark'));
  const context = await box.context();
  await readLogs(context);
  return listConversations(context.db).map(({ id }) => id);
}

const ownSkills = async (box) => (await box.json(['list'])).skills.filter(({ builtIn }) => !builtIn);

describe('forgetting a project', () => {
  it('leaves no byte of it, with the database held open, and a reread brings none back', async () => {
    const { box, name } = await harvested();
    const log = openLog(join(box.state, 'logs'));
    for (const message of [`Finished: published ${name}.`, 'Daemon stopped.']) log.logger.info(message);
    await log.close();
    await box.json(['pin', name]);
    await box.json(['unpin', name]);
    expect(filesWith(box, 'zebrafish').join()).toMatch(/harvest\.db/);

    const loss = await box.json(['forget', 'OKAPI', '--yes']);
    expect(loss).toMatchObject({ project: 'okapi', erased: true, events: 42, skills: [{ name, fate: 'erased' }] });
    expect(loss.conversations).toHaveLength(7);
    expect([...filesWith(box, 'zebrafish'), ...filesWith(box, 'okapi')]).toEqual([]);
    expect(readLog(join(box.state, 'logs')).map(({ msg }) => msg)).toEqual(['Daemon stopped.']);

    expect(await storedAfterRereading(box)).toHaveLength(7);
    expect(await readLogs(await box.context())).toMatchObject({ files: 0, skipped: [{ conversations: 7 }] });
    expect([...filesWith(box, 'zebrafish'), ...filesWith(box, 'okapi')]).toEqual([]);
    expect(await ownSkills(box)).toMatchObject([{ status: 'active' }]);
    expect((await box.harvest(['forget', 'okapi'])).stdout).toBe('okapi is already forgotten.');
  });

  it('shows what would go, and erases nothing without a yes', async () => {
    const { box, name, file } = await harvested();
    const dry = await box.harvest(['forget', 'okapi', '--dry-run']);
    expect(dry.stdout).toMatch(
      new RegExp(`Would erase, of the project okapi:\n  7 conversations.*the skill ${name}`, 's'),
    );
    const unasked = await box.harvest(['forget', 'okapi']);
    expect(unasked.exitCode).toBe(2);
    expect(unasked.stderr).toMatch(/This erases.*add --yes/s);
    expect(existsSync(file)).toBe(true);
    expect(await storedAfterRereading(box)).toHaveLength(14);
  });

  it('takes its link out of the repository, keeps later conversations out, and lets them in after --lift', async () => {
    const box = sandbox();
    const cwd = join(box.home, 'code/okapi');
    execaSync('git', ['init', '-q', cwd], { env: box.env });
    const { name } = await harvested({ box, client: { ...CLIENT, cwd } });
    expect(readdirSync(join(cwd, '.claude/skills'))).toEqual([name]);

    await box.json(['forget', '.', '--yes'], { cwd });
    expect(existsSync(join(cwd, '.claude'))).toBe(false);
    expect(readFileSync(join(cwd, '.git/info/exclude'), 'utf8')).not.toContain(name);
    routine('later', { ...CLIENT, cwd }).save(box.logs);
    expect((await box.json(['scan'])).read.conversations).toBe(0);
    expect((await box.harvest(['forget', '--lift', 'okapi'])).stderr).toContain('Give --lift the folder itself');
    await box.json(['forget', '--lift', cwd]);
    expect((await box.json(['scan'])).read.conversations).toBe(1);
  });

  it('archives a skill that the person edited, as they left it', async () => {
    const { box, name, file } = await harvested();
    appendFileSync(file, '\nMy own note.\n');
    const edited = readFileSync(file, 'utf8');
    expect((await forget(box, 'okapi')).skills).toMatchObject([{ fate: 'archived', reason: 'you edited it' }]);
    const archived = relative(box.root, join(box.library, '.archive', name));
    expect(filesWith(box, 'zebrafish-ship')).toEqual([`${archived}/SKILL.md`]);
    expect(box.read(join(box.library, '.archive', name, 'SKILL.md'))).toBe(edited);
  });

  it('names a skill that was promoted, and leaves it in its repository', async () => {
    const box = sandbox();
    const cwd = join(box.home, 'code/okapi');
    execaSync('git', ['init', '-q', cwd], { env: box.env });
    const { name } = await harvested({ box, client: { ...CLIENT, cwd } });
    const { folder } = await box.json(['promote', name]);
    expect((await forget(box, 'okapi')).skills).toMatchObject([
      { fate: 'kept', reason: `you promoted it to ${folder}` },
    ]);
    expect(existsSync(join(folder, 'SKILL.md'))).toBe(true);
    expect(filesWith(box, 'okapi')).toEqual([]);
  });

  it('erases waiting drafts, their place in the proposals file, and skills in another library', async () => {
    const { box, job } = await harvested({ waits: RISKY });
    const other = await box.context({ library: join(box.state, 'other') });
    await addJob(other, job, RISKY);
    await addLessons(other, { project: 'okapi' }, [lineOf(okapi('Wipe the zebrafish tank.', []))], RISKY);
    await rewriteProposals(other);
    expect(filesWith(box, 'zebrafish').join()).toMatch(/other\/\.curator-proposals\.md/);
    expect((await forget(box, 'okapi')).skills).toHaveLength(2);
    expect(filesWith(box, 'zebrafish')).toEqual([]);
  });

  it('erases what the person taught there, though no conversation was held in it', async () => {
    const box = sandbox();
    const context = await box.context();
    const { name } = keepProjectOf(context, join(box.write('home/okapi/notes', ''), '..'));
    await publishLessons(context, lesson({ project: name, author: 'person', advice: 'Feed the tapir.' }));
    await forget(box, 'okapi');
    expect([...filesWith(box, 'tapir'), ...filesWith(box, 'okapi')]).toEqual([]);
  });

  it('finds its skills after the database was lost', async () => {
    const { box, context, name } = await harvested();
    context.close();
    for (const end of ['', '-wal', '-shm']) rmSync(join(box.state, `harvest.db${end}`), { force: true });
    expect((await forget(box, 'okapi')).skills).toMatchObject([{ name, fate: 'erased' }]);
    expect(filesWith(box, 'zebrafish-ship')).toEqual([]);
  });

  it('outlasts the database, as --lift does', async () => {
    const box = sandbox();
    const afresh = async () => {
      for (const end of ['', '-wal', '-shm']) rmSync(join(box.state, `harvest.db${end}`), { force: true });
      return (await box.json(['scan'])).read.conversations;
    };
    saveRoutines(box.logs, CLIENT);
    await box.json(['forget', 'okapi', '--yes']);
    routine('later', CLIENT).save(box.logs);
    expect(await afresh()).toBe(0);
    await box.json(['forget', '--lift', CLIENT.cwd]);
    expect(await afresh()).toBe(1);
  });

  it("has no dry run's copy to miss, and removes one that an older version left", async () => {
    const { box } = await harvested();
    const left = box.write('tmp/harvest-a1B2c3/harvest.db', 'zebrafish');
    const other = box.write('tmp/harvest-photos/harvest.db', 'wheat');
    box.write('tmp/harvest-photos/field.jpg', '');
    vi.stubEnv('TMPDIR', box.env.TMPDIR);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(listConversations((await box.context({ dryRun: true })).db)).toHaveLength(14);
    expect(readdirSync(box.env.TMPDIR)).toHaveLength(2);
    await forget(box, 'okapi');
    expect([left, other].map(existsSync)).toEqual([false, true]);
  });

  it("keeps out its worktree on another machine, is not offered by init, and leaves a namesake's name alone", async () => {
    const box = sandbox();
    const folders = ['/home/dev/okapi', '/srv/one/api', '/srv/two/api'];
    for (const [index, cwd] of folders.entries()) routine(`talk-${index}`, { cwd, at: 1e12 + index }).save(box.logs);
    for (const project of ['okapi', 'api']) await forget(box, project);
    routine('later', { cwd: '/Users/sam/conductor/workspaces/okapi/oslo' }).save(box.logs);
    const context = await box.context();
    await readLogs(context);
    expect(listConversations(context.db)).toMatchObject([{ id: 'talk-2', project: 'api-2' }]);
    expect((await discoverProjects(context)).projects).toMatchObject([{ patterns: ['/srv/two/api'] }]);
  });

  it('is not undone by a read that was under way', async () => {
    const box = sandbox();
    saveRoutines(box.logs, CLIENT);
    const context = await box.context();
    const intake = new Intake(context, { conversations: 0, prompts: 0, commands: 0 });
    const event = { id: 'e', at: 1, position: 0, kind: 'prompt', text: 'zebrafish again' };
    intake.sinkFor('/new.jsonl', 'claude-code').add({ id: 'new', agent: 'claude', folder: CLIENT.cwd }, event);
    await forget(box, 'okapi');
    intake.flush();
    expect(listConversations(context.db)).toEqual([]);
  });
});

describe('forgetting a conversation', () => {
  const telling = () => routine('5ec2e7-aa', CLIENT).prompt('the narwhal merger is off').run('echo narwhal');

  const SECRET = '5ec2e7-aa';
  const story = () => {
    const box = sandbox();
    telling().save(box.logs);
    return harvested({ box, also: [SECRET] });
  };

  it("erases a job's skill that was written from it, and has the other conversations read again", async () => {
    const { box, name, context } = await story();
    context.db.run('INSERT INTO surveyed SELECT key, 1, 0, 1 FROM conversations');
    const loss = await box.json(['forget', '5ec2', '--yes']);
    expect(loss).toMatchObject({ project: null, conversations: [{ id: SECRET }], skills: [{ name, fate: 'erased' }] });
    expect([...filesWith(box, 'narwhal'), ...filesWith(box, '5ec2e7')]).toEqual([]);
    expect(await storedAfterRereading(box)).toHaveLength(14);
    const due = context.db.all('SELECT id FROM conversations WHERE key NOT IN (SELECT conversation FROM surveyed)');
    expect(due.map(({ id }) => id).sort()).toEqual(days(1, 2, 3, 4));
  });

  it('takes out the lessons that rest on it or may retell it, and no other line', async () => {
    const { box, context } = await story();
    const thin = okapi('Never mention the narwhal.', [SECRET, ...days(1, 2)]);
    const solid = okapi('Refresh the lock first.', [SECRET, ...days(1, 2, 3)]);
    const taught = okapi('Write in French.', [SECRET], { author: 'person' });
    const apart = okapi('Verify strictly.', days(5, 6, 7));
    const [unwritten, waiting] = ['Count', 'Wipe'].map((verb) =>
      okapi(`${verb} the narwhal.`, [SECRET, ...days(1, 2, 3)]),
    );
    const risky = okapi('Drop the tables.', days(5, 6, 7));
    await publishLessons(context, thin, solid, taught, apart);
    saveLessons(context.db, [unwritten, waiting, risky]);
    for (const one of [waiting, risky]) await addLessons(context, { project: 'okapi' }, [lineOf(one)], RISKY);
    await rewriteProposals(context);
    const file = join(box.library, 'okapi-lessons/SKILL.md');
    const before = box.read(file);

    const { skills } = await forget(box, SECRET);
    expect(skills).toContainEqual(expect.objectContaining({ fate: 'kept', erasedLessons: [thin.id] }));
    expect(box.read(file)).toBe(before.replace(/.*narwhal.*\n/, ''));
    expect([...taggedLines(box.read(file)).keys()]).toEqual([solid.id, taught.id, apart.id]);
    expect(filesWith(box, 'narwhal')).toEqual([]);
    const left = listLessons(context.db).filter(({ project }) => project === 'okapi');
    expect(left.map(({ id, evidence }) => [id, evidence.length])).toEqual([
      [solid.id, 3],
      [taught.id, 0],
      [apart.id, 3],
      [risky.id, 3],
    ]);
    expect(lessonPlaces(context).get(risky.id).state).toBe('waiting');
    expect(readLibrary(context).skills.find(({ name }) => name === 'okapi-lessons').edited).toBe(false);
  });

  it('erases a skill that was patched from it', async () => {
    const { box, context, name } = await harvested();
    const patches = [{ before: '', after: 'the narwhal' }];
    const failure = { skill: name, project: 'okapi', state: 'patched', episodes: [], patches };
    addReview(context.db, box.library, { conversation: 'zebrafish-7', at: 1 }, [failure]);
    expect((await forget(box, 'zebrafish-7')).skills).toMatchObject([{ name, fate: 'erased' }]);
    expect(filesWith(box, 'narwhal')).toEqual([]);
  });

  it('leaves a skill with --keep-skills, so that its job is not written again', async () => {
    const { box, context, job, file } = await story();
    const before = box.read(file);
    await forget(box, SECRET, true);
    expect([box.read(file), filesWith(box, '5ec2e7')]).toEqual([before, []]);
    expect(lessonPlaces(context).get(job.id).state).toBe('published');
  });

  it('keeps a rejection, without its words', async () => {
    const { box, context, job, name } = await story();
    const refused = okapi('Wipe the narwhal.', [SECRET, ...days(1, 2, 3)]);
    saveLessons(context.db, [refused]);
    const { proposal } = await addLessons(context, { project: 'okapi' }, [lineOf(refused)], RISKY);
    setProposalState(context.db, box.library, proposal, 'rejected');
    await box.json(['reject', name]);
    await forget(box, SECRET);
    expect(filesWith(box, 'narwhal')).toEqual([]);
    expect([job, refused].map(({ id }) => lessonPlaces(context).get(id)?.state)).toEqual(['rejected', 'rejected']);
  });

  it('takes what it did in every project', async () => {
    const box = sandbox();
    const talk = routine('wanderer');
    talk.cwd = CLIENT.cwd;
    talk.prompt('the narwhal merger is off').save(box.logs);
    expect((await forget(box, 'wand')).conversations.map(({ project }) => project)).toEqual(['shop', 'okapi']);
    expect(await storedAfterRereading(box)).toEqual([]);
  });

  it("takes its words out of a fork, and leaves the original's when the fork is forgotten", async () => {
    for (const [what, left] of [
      ['5ec2e7-aa', ['only in the fork']],
      ['fork', ['please do the zebrafish run', 'the narwhal merger is off', 'only in the original']],
    ]) {
      const box = sandbox();
      const fork = new Transcript({ id: 'fork', at: Date.now(), cwd: CLIENT.cwd });
      const original = telling();
      fork.records.push(...original.records.map((record) => ({ ...record, sessionId: 'fork' })));
      const file = fork.prompt('only in the fork').save(box.logs);
      original.prompt('only in the original').save(box.logs);
      await forget(box, what === 'fork' ? file : what);
      await storedAfterRereading(box);
      expect(eventsOfKind((await box.context()).db, 'prompt').map(({ text }) => text)).toEqual(left);
    }
  });

  it('names the cause when nothing or several things match', async () => {
    const box = sandbox();
    saveRoutines(box.logs);
    const [unknown, several] = [await box.harvest(['forget', 'shoop']), await box.harvest(['forget', 'release-'])];
    expect([unknown.exitCode, several.exitCode]).toEqual([1, 2]);
    expect(unknown.stderr).toContain('The projects are: shop.');
    expect(several.stderr).toContain('7 conversations begin with "release-"');
  });
});
