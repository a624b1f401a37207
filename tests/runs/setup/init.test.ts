import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readLogs } from '../../../src/logs/ingest.js';
import { saveChoices, withProjects } from '../../../src/runs/setup/choices.js';
import { discoverProjects } from '../../../src/runs/setup/discover.js';
import { listConversations } from '../../../src/store/conversations.js';
import { loadSettings } from '../../../src/store/settings/load.js';
import { settingsSchema } from '../../../src/store/settings/schema.js';
import { routine, saveRoutines } from '../../support/daemon.js';
import { sandbox } from '../../support/sandbox.js';
import { program, standInManagers } from './service/managers.js';

describe('harvest init', () => {
  it('needs a terminal or --yes', async () => {
    const { exitCode, stderr } = await sandbox().harvest(['init']);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('--yes')]);
  });

  it('shows the first night, sends and stores nothing, and grants no sharing', async () => {
    const box = sandbox();
    program(box, 'bin/claude', `echo "$1" >> ${box.root}/calls`);
    saveRoutines(box.logs);
    const codex = [
      { timestamp: '2026-01-01T00:00:00Z', type: 'session_meta', payload: { id: 'x', cwd: '/home/dev/shop' } },
      {
        timestamp: '2026-01-01T00:00:01Z',
        type: 'event_msg',
        payload: { type: 'user_message', message: 'hello there' },
      },
    ];
    box.write('home/.codex/sessions/rollout-x.jsonl', codex.map((line) => `${JSON.stringify(line)}\n`).join(''));
    const { stdout, stderr } = await box.harvest(['init', '--yes', '--no-service', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      found: [{ name: 'shop', conversations: 8 }],
      share: [],
      firstNight: { writer: 'claude', calls: 4, bytes: expect.any(Number) },
      service: null,
    });
    expect(stderr).toContain('Logs of codex are counted but not sent');
    expect(box.read('calls')).toBe('auth\n');
    expect(stderr).toContain('Would it have helped?');
    expect((await box.context()).db.all('SELECT id FROM conversations')).toEqual([]);
    expect(readdirSync(box.library).filter((name) => !name.startsWith('.'))).toEqual([
      'design-loop',
      'hooks',
      'remember',
    ]);
  });

  it('installs the service where there is a manager, and succeeds where there is none', async () => {
    const box = sandbox();
    box.configure({ writer: 'offline' });
    expect(await box.harvest(['init', '--yes'])).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('cron'),
    });
    standInManagers(box);
    expect(existsSync((await box.json(['init', '--yes'])).service)).toBe(true);
  });
});

describe('choosing projects', () => {
  it("shows one line for a repository's clones and worktrees, and leaves all of them out together", async () => {
    const box = sandbox();
    const folders = [
      '/home/a/code/okapi',
      '/Users/b/code/okapi',
      '/Users/b/conductor/workspaces/okapi/oslo',
      '/x/api',
      '/y/api',
    ];
    for (const [index, cwd] of folders.entries()) routine(`talk-${index}`, { cwd }).save(box.logs);
    const context = await box.context({ dryRun: true });
    const { projects } = await discoverProjects(context);
    expect(projects.map(({ name, conversations }) => `${conversations} ${name}`)).toEqual([
      '3 okapi',
      '1 api',
      '1 api-2',
    ]);
    saveChoices(context.paths.configFile, withProjects(context.settings, projects, projects.slice(1), 'include'));
    expect(await readLogs(await box.context())).toMatchObject({ conversations: 2 });
  });

  it.each([
    ['ask', ['~', 'shop'], ['home', 'shop']],
    ['include', ['shop'], ['later', 'shop']],
  ])('with new: %s, the ticks %o decide for those folders and no others', async (rule, names, expected) => {
    const box = sandbox();
    const converse = (id, folder) => routine(id, { cwd: join(box.home, folder) }).save(box.logs);
    for (const [id, folder] of [
      ['home', ''],
      ['shop', 'code/shop'],
      ['client', 'code/client [2026]'],
    ])
      converse(id, folder);
    const context = await box.context({ dryRun: true });
    const { projects } = await discoverProjects(context);
    const ticked = projects.filter(({ name }) => names.includes(name));
    saveChoices(context.paths.configFile, withProjects(context.settings, projects, ticked, rule));

    converse('later', 'code/later');
    const after = await box.context();
    await readLogs(after);
    expect(
      listConversations(after.db)
        .map(({ id }) => id)
        .sort(),
    ).toEqual(expected);
    expect((await discoverProjects(after)).projects).toHaveLength(4);
  });

  it.each([
    ['a commented list', '# mine\nwriter: offline # cheap\nprojects:\n  exclude:\n    - old # under NDA\n'],
    ['an empty section', '# mine\nprojects:\n  # exclude: [x]\nwriter: offline # cheap\n'],
    ['only comments', '# mine\n# writer: offline\n'],
    ['a byte-order mark and CRLF', '\ufeff# mine\r\nprojects: {exclude: [old]} # cheap\r\n'],
  ])('keeps every comment in a file with %s', async (_, text) => {
    const box = sandbox();
    const file = box.write('state/config.yaml', text);
    const settings = settingsSchema.parse({
      projects: { exclude: ['old', '~/a: #b', '2026'], new: 'ask' },
      logs: { share: ['codex'] },
    });
    saveChoices(file, settings);
    for (const comment of text.match(/#.*\r?\n/g)) expect(box.read(file)).toContain(comment);
    expect(await loadSettings(file)).toMatchObject({ projects: settings.projects, logs: settings.logs });
  });
});
