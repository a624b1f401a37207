import { appendFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { digest } from '../../../src/common/text/hash.js';
import { sandbox } from '../../support/sandbox.js';
import { eventsIn, eventsOfGrowing, jsonl, logStore } from './read.js';

const CHAT = '.gemini/tmp/shop/chats/session-1.jsonl';
const header = { sessionId: 's1', projectHash: digest('/srv/shop', 64), startTime: '2026-03-02T10:00:00Z' };
const user = (id, text, more = {}) => ({ id, type: 'user', content: [{ text }], ...more });
const gemini = (id, content, ...toolCalls) => ({ id, type: 'gemini', content, toolCalls });
const tool = (name, args, response, status = 'success') => ({
  name,
  args,
  status,
  result: [{ functionResponse: { response } }],
});
const shell = (command, output) => tool('run_shell_command', { command }, { output });
const read = (...records) => eventsIn(sandbox().write(CHAT, jsonl([header, ...records])));

const RECORDS = [
  { $set: { messages: [user('m0', '<session_context>…')] } },
  user('m1', 'test @a.c\n--- Content from referenced files ---\nint main'),
  gemini('m2', ''),
  gemini('m2', '', tool('activate_skill', { name: 'release' }, {}), shell('make', 'Output: no\nExit Code: 2')),
  { id: 'm3', type: 'user', content: [{ functionResponse: {} }] },
  gemini('m4', [{ text: 'Hmm', thought: true }, { text: 'It fails.' }]),
  user('m5', 'delete it all'),
  gemini('m6', 'Deleted.', shell('rm -r src', 'Output: (empty)')),
  user('m7', 'oh no'),
  { $rewindTo: 'm5' },
  user('m8', 'Fix the file, as the template says', { displayContent: 'fix it' }),
  gemini('m9', '', tool('replace', { file_path: 'a.c' }, { error: 'no match' }, 'error')),
];

describe('Gemini CLI', () => {
  it('keeps the last version of each message, and none that was rewound', async () => {
    expect((await read(...RECORDS)).events()).toMatchObject([
      { kind: 'prompt', text: 'test @a.c' },
      { kind: 'skill', name: 'release' },
      { command: 'make', outcome: 'failed', output: 'no' },
      { kind: 'reply', text: 'It fails.' },
      { kind: 'prompt', text: 'fix it' },
      { kind: 'edit', path: 'a.c', outcome: 'failed' },
    ]);
  });

  it('gives the same events when read as it grows, reading on from the last prompt', async () => {
    const box = sandbox();
    const log = await eventsOfGrowing(box, CHAT, jsonl([header, ...RECORDS]));
    expect(log.events()).toEqual((await read(...RECORDS)).events());
    const added = gemini('m10', 'Fixed.');
    appendFileSync(`${box.root}/${CHAT}`, jsonl([added]));
    expect(await log.read(`${box.root}/${CHAT}`)).toMatchObject({ bytes: jsonl([...RECORDS.slice(-2), added]).length });
  });

  it.each([
    [shell('x', '<untrusted_context>\nOutput: Exit Code: 3\nfine\nProcess Group PGID: 4\n</untrusted_context>'), 'ok'],
    [shell('x', 'Command: x\nDirectory: (root)\nStdout: (empty)\nError: (none)\nExit Code: 0\nSignal: (none)'), 'ok'],
    [shell('x', 'Output: (empty)\nSignal: 9'), 'unknown'],
    [shell('x', 'Command was automatically cancelled because it exceeded the timeout'), 'unknown'],
    [tool('run_shell_command', { command: 'x' }, { error: 'User did not allow tool call' }, 'cancelled'), 'denied'],
    [tool('run_shell_command', { command: 'x' }, { error: 'User cancelled tool execution.' }, 'cancelled'), 'unknown'],
  ])('judges %j as %s', async (call, outcome) => {
    expect((await read(gemini('m1', '', call))).outcomes()).toEqual([['x', outcome]]);
  });

  it('drops what a new list of messages leaves out, unless it was compressed', async () => {
    const before = [user('m1', 'one'), user('m2', 'two')];
    expect((await read(...before, { $set: { messages: [before[0]] } })).prompts()).toEqual(['one']);
    const summary = user('m3', '<state_snapshot>…</state_snapshot>');
    expect((await read(...before, { $set: { messages: [summary] } })).prompts()).toEqual(['one', 'two']);
  });

  it('counts a resumed .json and its .jsonl copy once, and finds their folder', async () => {
    const box = sandbox();
    const messages = [user('m1', 'build'), gemini('m2', '', shell('make', 'Output: ok'))];
    box.write('.gemini/projects.json', JSON.stringify({ projects: { '/srv/other': 'other', '/srv/shop': 'shop-1' } }));
    const log = await eventsIn(
      box.write(CHAT.slice(0, -1), JSON.stringify({ ...header, messages }, null, 2)),
      box.write(CHAT, jsonl([header, ...messages])),
    );
    expect(log.conversations()).toEqual([{ id: 's1', agent: 'gemini', folder: '/srv/shop' }]);
    expect(log.events()).toHaveLength(2);
  });

  it("gives a subagent's commands to its parent", async () => {
    const box = sandbox();
    box.write('.gemini/tmp/shop/.project_root', '/srv/shop\n');
    const records = [
      { ...header, sessionId: 's2', kind: 'subagent' },
      user('m1', 'look'),
      gemini('m2', 'Seen.', shell('ls', 'Output: a')),
    ];
    const log = await eventsIn(box.write('.gemini/tmp/shop/chats/s1/s2.jsonl', jsonl(records)));
    expect(log.conversations()).toMatchObject([{ id: 's1', folder: '/srv/shop' }]);
    expect(log.events()).toMatchObject([{ command: 'ls', bySubagent: true }]);
  });

  it('counts a .json that is half written as unreadable', async () => {
    const path = sandbox().write('session.json', JSON.stringify({ ...header, messages: RECORDS }).slice(0, -9));
    expect(await logStore().read(path)).toMatchObject({ format: 'gemini', skippedLines: 1 });
  });
});
