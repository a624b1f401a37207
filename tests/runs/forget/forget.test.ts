import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../../demo/transcript.js';
import { openLog, readLog } from '../../../src/daemon/log.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { Intake } from '../../../src/logs/intake.js';
import { erase } from '../../../src/runs/forget/forget.js';
import { findTarget } from '../../../src/runs/forget/target.js';
import { discoverProjects } from '../../../src/runs/setup/discover.js';
import { eventsOfKind, listConversations } from '../../../src/store/conversations.js';
import { afterTheRename, NAME, verification } from '../../evaluate/story.js';
import { routine, saveRoutines } from '../../support/daemon.js';
import { sandbox } from '../../support/sandbox.js';
import { night } from '../night/fixture.js';

const CLIENT = { job: 'zebrafish', cwd: '/home/dev/okapi' };

/** Two projects with a skill each. `accept` publishes them. */
async function harvested({ client = CLIENT, accept = true, box = sandbox() } = {}) {
  saveRoutines(box.logs, client);
  saveRoutines(box.logs);
  const { waiting } = await night(box);
  if (accept) await box.json(['accept', '--all']);
  const name = waiting.find(({ name }) => name.includes('zebrafish')).name;
  return { box, name, file: join(box.library, name, 'SKILL.md') };
}

/** Our files and folders whose name or bytes hold the word. */
function filesWith(box, word) {
  // Not read here: closing a database file in this process would drop its connections' locks.
  const holding = new Set(
    execaSync('grep', ['-rlai', word, box.state, box.library], { reject: false }).stdout.split('\n'),
  );
  return [box.state, box.library]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.slice(box.root.length).includes(word) || holding.has(path))
    .map((path) => relative(box.root, path));
}

async function forget(box, what, keepSkills = false) {
  const context = await box.context();
  await readLogs(context);
  return erase(context, () => findTarget(context, what), { keepSkills });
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
    expect(await night(box)).toMatchObject({ waiting: [], read: { files: 0, skipped: [{ conversations: 7 }] } });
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
    expect(filesWith(box, 'zebrafish')).toEqual([archived, `${archived}/SKILL.md`]);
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
    const { box } = await harvested({ accept: false });
    const other = join(box.state, 'other');
    await night(box, undefined, { library: other });
    expect(filesWith(box, 'zebrafish').join()).toMatch(/other\/\.curator-proposals\.md/);
    expect((await forget(box, 'okapi')).skills).toHaveLength(2);
    expect(filesWith(box, 'zebrafish')).toEqual([]);
  });

  it('erases its patches, cases, profile entries and what the hooks noted', async () => {
    const box = await afterTheRename();
    verification(7, 'detour').prompt('I am an expert in tapir husbandry.').save(box.logs);
    box.write(join(box.state, 'hooks/given/day-7'), `start ${NAME} lesson\n`);
    expect((await box.night(7)).mending.failures).toMatchObject([{ state: 'patched' }]);
    expect(filesWith(box, 'tapir')).toContain('state/profile.yaml');
    expect(filesWith(box, 'check:board').join()).toMatch(/state\/cases/);

    await forget(box, 'kettle');
    const words = ['tapir', 'kettle', 'firmware', ':board', 'flash', 'day-7'];
    expect(words.flatMap((word) => filesWith(box, word).map((file) => `${word} in ${file}`))).toEqual([]);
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

  it('erases the skill that cites it, which is then written from the others', async () => {
    const box = sandbox();
    telling().save(box.logs);
    const { name } = await harvested({ box });
    const loss = await box.json(['forget', '5ec2', '--yes']);
    expect(loss).toMatchObject({ project: null, conversations: [{ id: '5ec2e7-aa' }], skills: [{ name }] });
    expect([...filesWith(box, 'narwhal'), ...filesWith(box, '5ec2e7')]).toEqual([]);

    expect(await storedAfterRereading(box)).toHaveLength(14);
    expect((await night(box)).waiting).toMatchObject([{ name }]);
    const cited = (await box.json(['why', name])).evidence.map(({ conversation }) => conversation);
    expect(new Set(cited).size).toBe(7);
  });

  it('erases a skill that was patched from it, with the cases that its review wrote', async () => {
    const box = await afterTheRename();
    const [{ conversation }] = (await box.night(7)).mending.failures;
    expect(filesWith(box, 'How is a build checked').join()).toMatch(/state\/cases/);
    expect((await forget(box, conversation)).skills).toMatchObject([{ name: NAME, fate: 'erased' }]);
    expect([...filesWith(box, 'How is a build checked'), ...filesWith(box, conversation)]).toEqual([]);
  });

  it.each([
    ['a skill that is kept', [], true],
    ['a rejection', ['reject'], false],
  ])('does not bring back the work behind %s', async (_, command, keepSkills) => {
    const box = sandbox();
    telling().save(box.logs);
    const { name, file } = await harvested({ box, accept: keepSkills });
    if (command.length > 0) await box.json([...command, name]);
    await forget(box, '5ec2e7-aa', keepSkills);
    expect(filesWith(box, '5ec2e7')).toEqual([]);
    expect((await night(box)).waiting).toEqual([]);
    expect(existsSync(file)).toBe(keepSkills);
    expect((await box.harvest(['why', name])).exitCode).toBe(0);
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
