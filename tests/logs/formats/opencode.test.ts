import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { digest } from '../../../src/common/text/hash.js';
import { Database } from '../../../src/store/database.js';
import { sandbox } from '../../support/sandbox.js';
import { eventsIn, logStore } from './read.js';

const AT = Date.parse('2026-03-02T10:00:00Z');
const text = (words, more = {}) => ({ type: 'text', text: words, ...more });
const tool = (name, input, state) => ({ type: 'tool', tool: name, state: { status: 'completed', input, ...state } });
const bash = (command, exit) => tool('bash', { command }, { metadata: { exit }, output: 'out' });

const TALK = [
  ['user', [text('ship it'), text('Called the Read tool', { synthetic: true })]],
  [
    'assistant',
    [tool('skill', { name: 'release' }), tool('grep', {}), bash('make', 7), tool('edit', { filePath: 'a.c' })],
  ],
  [
    'assistant',
    [tool('bash', { command: 'git push' }, { status: 'error', error: 'Error: The user rejected permission' })],
  ],
  ['assistant', [text('Not pushed.')]],
  ['user', [{ type: 'compaction' }]],
];
const EVENTS = [
  { kind: 'prompt', text: 'ship it' },
  { kind: 'skill', name: 'release' },
  { command: 'make', outcome: 'failed' },
  { kind: 'edit', path: 'a.c', outcome: 'ok' },
  { command: 'git push', outcome: 'denied' },
  { kind: 'reply', text: 'Not pushed.' },
];

/** A database that stays open, as OpenCode's does. */
function opencode() {
  const path = sandbox().write('data dir/opencode.db', '');
  const db = new Database(path);
  onTestFinished(() => db.close());
  const rows = 'id, session_id, time_created, time_updated, data';
  db.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE session (id, directory, time_created, parent_id, title, permission);
    CREATE TABLE session_v2 (id, directory, time_created);
    CREATE TABLE message (${rows}); CREATE TABLE part (${rows}, message_id); CREATE TABLE session_message (${rows}, type, seq)`);
  const insert = (table, ...values) => db.run(`INSERT INTO ${table} VALUES (${values.map(() => '?')})`, ...values);
  const session = (id, talk, { parent, title, permission, createdAt = AT } = {}) => {
    insert('session', id, '/srv/shop', createdAt, parent, title, JSON.stringify(permission));
    for (const [m, [role, parts]] of talk.entries()) {
      insert('message', `msg_${m}`, id, AT + m, AT, JSON.stringify({ role }));
      for (const [p, part] of parts.entries())
        insert('part', `prt_${p}`, id, AT + m, AT, JSON.stringify(part), `msg_${m}`);
    }
  };
  return { path, db, insert, session };
}

describe('OpenCode', () => {
  it('reads typed answers, reasons for refusing and mentioned skills, and nothing that was undone', async () => {
    const questions = [{ question: 'Which?', options: [{ label: 'A' }] }];
    const error = 'The user rejected permission to use this specific tool call with the following feedback: not main';
    const talk = [
      ['user', [text('go'), { type: 'file', url: 'file:///srv/skills/tidy/SKILL.md' }]],
      [
        'assistant',
        [tool('question', { questions }, { output: 'User has answered your questions: "Which?"="neither".' })],
      ],
      ['assistant', [tool('bash', { command: 'git push' }, { status: 'error', error })]],
      ['user', [text('undone')]],
    ];
    const messages = talk.map(([role, parts], m) => ({ info: { id: `msg_${m}`, role }, parts }));
    const info = { id: 'ses_1', revert: { messageID: 'msg_3' } };
    const log = await eventsIn(sandbox().write('out.json', JSON.stringify({ info, messages })));
    expect(log.ofKind('prompt')).toMatchObject([
      { text: 'go' },
      { text: 'neither', said: 'Which?' },
      { text: 'not main', did: 'git push' },
    ]);
    expect(log.ofKind('skill')).toMatchObject([{ name: 'tidy' }]);
  });

  it.each(['-wal', 'main'])(
    'reads a database in use, with its rows in the %s file, and changes no file',
    async (where) => {
      const { path, db, session } = opencode();
      session('ses_1', TALK);
      if (where === 'main') db.all('PRAGMA wal_checkpoint(TRUNCATE)');
      db.exec('BEGIN EXCLUSIVE');
      const folder = dirname(path);
      const files = () => readdirSync(folder).map((name) => [name, digest(readFileSync(join(folder, name)))]);
      const before = files();
      chmodSync(folder, 0o555);
      const log = await eventsIn(path).finally(() => chmodSync(folder, 0o755));
      expect(log.events()).toMatchObject(EVENTS);
      expect(files()).toEqual(before);
    },
  );

  it('reads again only the sessions whose rows have changed', async () => {
    const { path, db, session } = opencode();
    session('ses_1', TALK);
    session('ses_2', [['assistant', [tool('bash', { command: 'sleep 9' }, { status: 'running' })]]]);
    const log = logStore();
    await log.read(path);
    const done = JSON.stringify(bash('sleep 9', 0));
    db.run("UPDATE part SET data = ?, time_updated = ? WHERE session_id = 'ses_2'", done, AT + 9);
    expect(await log.read(path)).toMatchObject({ bytes: done.length + '{"role":"assistant"}'.length });
    expect(log.outcomes().filter(([command]) => command === 'sleep 9')).toEqual([['sleep 9', 'ok']]);
  });

  it('prefers the 2.x rows of an upgraded database, and counts a broken row', async () => {
    const { path, insert, session } = opencode();
    session('ses_1', TALK);
    insert('session_v2', 'ses_1', '/srv/shop', AT);
    const call = {
      type: 'tool',
      name: 'shell',
      state: { status: 'completed', input: { command: 'ls' }, metadata: { exit: 0 } },
    };
    insert('session_message', 'msg_a', 'ses_1', AT, AT, JSON.stringify({ content: [call] }), 'assistant', 2);
    insert('session_message', 'msg_b', 'ses_1', AT, AT, JSON.stringify({ text: 'list' }), 'user', 1);
    insert('session_message', 'msg_c', 'ses_1', AT, AT, JSON.stringify({ name: 'release' }), 'skill', 3);
    insert('session_message', 'msg_d', 'ses_1', AT, AT, '{', 'user', 4);
    const log = logStore();
    expect(await log.read(path)).toMatchObject({ skippedLines: 1 });
    expect(log.events()).toMatchObject([{ text: 'list' }, { command: 'ls', outcome: 'ok' }, { name: 'release' }]);
  });

  it("knows subagents, scripted runs and a fork's copied history", async () => {
    const { path, session } = opencode();
    const talk = (name) => [
      ['user', [text(name)]],
      ['assistant', [bash(name, 0)]],
    ];
    session('ses_1', talk('run'), { permission: [{ permission: 'question', action: 'deny' }] });
    session('ses_2', [], { parent: 'ses_1' });
    session('ses_3', talk('nested'), { parent: 'ses_2' });
    session('ses_4', [...talk('run'), ...talk('forked')], { title: 'Run (fork #1)', createdAt: AT + 2 });
    const log = logStore();
    await log.read(path);
    expect(log.conversations().map(({ id }) => id)).toEqual(['ses_1', 'ses_4']);
    expect(log.prompts()).toEqual(['run', 'forked']);
    expect(log.ofKind('command').filter((event) => event.bySubagent)).toMatchObject([{ command: 'nested' }]);
    expect(log.conversations().map(({ headless }) => headless)).toEqual([true, false]);
  });

  it('gives the same events from the database, an export and the older JSON files', async () => {
    const { path, session } = opencode();
    session('ses_1', TALK);
    const box = sandbox();
    const info = { id: 'ses_1', directory: '/srv/shop', time: { created: AT } };
    const messages = TALK.map(([role, parts], m) => ({
      info: { id: `msg_${m}`, role, time: { created: AT + m } },
      parts,
    }));
    for (const { info: message, parts } of messages) {
      box.write(`storage/message/ses_1/${message.id}.json`, JSON.stringify(message));
      for (const [p, part] of parts.entries())
        box.write(`storage/part/${message.id}/prt_${p}.json`, JSON.stringify(part));
    }
    const stored = (await eventsIn(path)).events();
    expect((await eventsIn(box.write('out.json', JSON.stringify({ info, messages })))).events()).toEqual(stored);
    expect((await eventsIn(box.write('storage/session/p/ses_1.json', JSON.stringify(info)))).events()).toEqual(stored);
  });

  it('explains a damaged database', async () => {
    const path = sandbox().write('opencode.db', `SQLite format 3\0${'x'.repeat(5000)}`);
    await expect(eventsIn(path)).rejects.toThrow(/Cannot read .*opencode\.db/);
  });
});
