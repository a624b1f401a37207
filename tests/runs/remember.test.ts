import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lineOf } from '../../src/common/lesson.js';
import { decide } from '../../src/curate/proposals/decide.js';
import { commandMatcher } from '../../src/hooks/match.js';
import { rememberedBy } from '../../src/learn/counting/nominations.js';
import { undo } from '../../src/library/journal.js';
import { addLessons } from '../../src/library/lesson-changes.js';
import { publishedLessons } from '../../src/library/lesson-lines.js';
import { readLibrary } from '../../src/library/library.js';
import { setPinned } from '../../src/library/overrule.js';
import { readLogs } from '../../src/logs/ingest.js';
import { taughtLesson, teach } from '../../src/runs/remember.js';
import { agentIn } from '../hooks/support.js';
import { DAY, START, talks } from '../support/history.js';
import { lesson, publishLessons } from '../support/lesson.js';
import { converse, hasClaude } from '../support/real-claude.js';
import { cli, sandbox } from '../support/sandbox.js';
import { night } from './night/fixture.js';

const SHOP = { name: 'shop', folders: ['/code/shop'] };
const texts = (context) => publishedLessons(readLibrary(context)).map(({ text }) => text);

describe('harvest remember', () => {
  it('is told at once in a fresh home, in a project with no logs, and only there', async () => {
    const box = sandbox();
    box.configure({ publish: 'ask' });
    const cwd = join(box.home, 'code/shop');
    mkdirSync(cwd, { recursive: true });
    const text = 'Use `make clean`; ask @ana first, not !`id`.';
    const { id } = await box.json(['remember', text, '--before', 'rm -rf build/*'], { cwd });
    const agent = agentIn(box, box.library, cwd);
    expect(agent.before('rm -rf build/keep')).toBe('');
    expect(agent.before('rm -rf build/*', { cwd: box.root })).toBe('');
    expect(agent.before('cd app && rm -rf build/*')).toContain(`stopped this, once:\n- ${text}`);
    expect(agent.before('rm -rf build/*')).toBe('');
    expect(box.read(join(box.library, 'shop-lessons/SKILL.md'))).toContain('ask \\@ana first, not \\!`id`');
    const { lessons } = await box.json(['lessons', 'CLEAN', '--project', 'shop']);
    const facts = { project: 'shop', skill: 'shop-lessons', stops: true, status: 'told', author: 'person' };
    expect(lessons).toMatchObject([{ id, text, trigger: { kind: 'command' }, conversations: 0, ...facts }]);
  });

  it.each([
    ['$ git push --force', 'git push origin main --force', 'git push'],
    ['npm test 2>&1 | tail -5', 'npm test', 'tail -5'],
    ['cd web && CI=1 pnpm build', 'CI=1 pnpm build', 'cd web'],
    ['grep -r "a*b" *.ts', 'grep -r "a*b" *.ts', 'grep -r "axb" one.ts'],
    ['find . -name \\*.log', 'find . -name \\*.log', 'find . -name a.log'],
    ['echo $', 'echo $ more', 'echo'],
  ])('takes --before %s as it is typed', async (before, stopped, passed) => {
    const { trigger } = taughtLesson(await sandbox().context(), 'Do not.', SHOP, { before });
    expect([stopped, passed].map(commandMatcher(trigger))).toEqual([true, false]);
  });

  it('refuses a secret, no words and a trigger that cannot work', async () => {
    const context = await sandbox().context();
    const key = `ghp_${'aB3dE9fG1hJ7'.repeat(3)}`;
    expect(() => taughtLesson(context, `Log in with ${key}`, SHOP, {})).toThrow(/something private/);
    expect(() => taughtLesson(context, ' ', SHOP, {})).toThrow(/Say what/);
    expect(() => taughtLesson(context, 'No.', SHOP, { before: 'echo "' })).toThrow(/as you would type it/);
    expect(() => taughtLesson(context, 'No.', SHOP, { editing: '../x' })).toThrow(/top folder/);
  });

  it('waits behind neither a draft nor a pin, keeps any text one line, and takes a new trigger', async () => {
    const context = await sandbox().context();
    const say = (text, moment = {}) => teach(context, taughtLesson(context, text, SHOP, moment));
    await addLessons(context, { project: 'shop' }, [lineOf(lesson())], [{ kind: 'offline', detail: '' }]);
    await say('# Use tabs.\n- Always.');
    await say('```make all``` first.');
    expect(texts(context)).toEqual(['Use tabs. - Always.', '`make all` first.']);
    await setPinned(context, 'shop-rules', true);
    const pinned = () => readLibrary(context).skills.find((skill) => skill.pinned).text;
    const before = pinned();
    await say('Seed first.');
    await say('Seed first.', { onError: 'no such table' });
    expect(pinned()).toBe(before);
    expect(publishedLessons(readLibrary(context)).slice(2)).toMatchObject([{ errors: ['no such table'] }]);
  });
});

describe('/auto:remember, typed', () => {
  it('is published whole, though a draft waits', async () => {
    const box = sandbox();
    const text = `${'Keep to the house style. '.repeat(30)}Run \`./unseen.sh\` last.`;
    talks(box, 1, (talk) => talk.slash('auto:remember', '~/.claude/skills/auto/remember', text));
    const context = await box.context();
    await addLessons(context, { project: 'shop' }, [lineOf(lesson())], [{ kind: 'offline', detail: '' }]);
    expect((await night(box)).lines).toMatchObject([{ text, author: 'person' }]);
  });
});

describe('an agent', () => {
  const NOTE = 'Run `./tools/prepare.sh` first.';
  const remembering = (prefix) => (talk) =>
    talk.run('./tools/prepare.sh', 'done').run(`${prefix}harvest remember '${NOTE}' --everywhere`, 'ok').reply('Done.');

  it('only nominates, and cannot say yes to its own nomination', async () => {
    const box = sandbox();
    const env = { CLAUDECODE: '1' };
    const cwd = join(box.home, 'shop');
    mkdirSync(cwd);
    const { id, status } = await box.json(['remember', NOTE, '--everywhere'], { env, cwd });
    expect(status).toBe('nominated');
    talks(box, 1, remembering(''), cwd);
    const { lines, waiting, candidates, context } = await night(box);
    expect(lines).toEqual([]);
    expect(candidates).toMatchObject([{ id, advice: NOTE, author: 'harvested', project: 'shop' }]);
    expect(await box.json(['accept', '--all'], { env })).toMatchObject({ accepted: [], left: [waiting[0].name] });
    const yes = { id: waiting[0].name, verdict: 'accept' };
    expect(await decide(context, [{ ...yes, byAgent: true }, yes])).toMatchObject([{ done: false }, { done: true }]);
  });

  it.each([
    ['during its call', 1, []],
    ['after its turn', DAY / 4, [NOTE]],
  ])('that hides its variables is known by the log: taught %s', async (_, delay, stays) => {
    const box = sandbox();
    talks(box, 1, remembering('env -u CLAUDECODE '));
    const context = await box.context();
    await readLogs(context);
    const { at } = context.db.get("SELECT at FROM events WHERE data LIKE '%harvest remember%'");
    const then = await box.context({ asOf: at + delay });
    await teach(then, taughtLesson(then, NOTE, null, {}));
    const { lines, candidates } = await night(box, undefined, { asOf: START + 2 * DAY });
    expect(lines.map(({ text }) => text)).toEqual(stays);
    expect(candidates).toContainEqual(expect.objectContaining({ advice: NOTE, author: 'harvested' }));
  });

  it.skipIf(!hasClaude)('is known in the real Claude Code, by its variables and else by its log', async () => {
    const box = sandbox();
    const cwd = join(box.home, 'shop');
    mkdirSync(cwd);
    const bare = `env -i HOME=${box.home} HARVEST_HOME=${box.state} ${process.execPath}`;
    const commands = [`node ${cli} remember "Use tabs."`, `${bare} ${cli} remember "Use spaces."`];
    const script = [...commands.map((command) => ({ tool: 'Bash', input: { command } })), { text: 'done' }];
    const { requests } = await converse(box, { cwd, prompt: 'Tidy up', script, args: ['--allowedTools', 'Bash'] });
    expect(requests[1].raw).toContain('only nominated');
    expect(texts(await box.context())).toEqual(['Use spaces.']);
    expect((await night(box)).lines).toEqual([]);
  });

  it('overrules no rejection', async () => {
    const context = await sandbox().context();
    const [{ id }] = await publishLessons(context, lesson());
    await decide(context, [{ id, verdict: 'reject' }]);
    expect(await decide(context, [{ id, verdict: 'restore', byAgent: true }])).toMatchObject([{ done: false }]);
    await expect(undo(context, undefined, { byAgent: true })).rejects.toThrow(/only the person/);
  });

  it.each([
    ['npx skill-harvester@latest --json remember --before "rm x" Do not', 'Do not'],
    ['cd a && ~/bin/harvest remember "Do not" | tail', 'Do not'],
    ['harvest remember --help', undefined],
    ['git commit -m "harvest remember this"', undefined],
    ['harvest lessons remember this', undefined],
  ])('nominates by %s', (command, note) => {
    expect(rememberedBy({ command, outcome: 'ok' })).toBe(note);
  });
});
