import { appendFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { eventsIn, eventsOfGrowing, jsonl, logStore } from './read.js';

const line = (type, payload) => ({ timestamp: '2026-03-02T10:00:00Z', type, payload });
const meta = (id, more = {}) => line('session_meta', { id, cwd: '/srv/shop', source: 'cli', ...more });
const event = (type, more = {}) => line('event_msg', { type, ...more });
const item = (type, more) => event('item_completed', { item: { type, ...more } });
const message = (role, text) => line('response_item', { type: 'message', role, content: [{ text }] });
const call = (id, name, input) =>
  line('response_item', { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) });
const custom = (id, name, input) => line('response_item', { type: 'custom_tool_call', call_id: id, name, input });
const output = (id, text) => line('response_item', { type: 'function_call_output', call_id: id, output: text });
const exited = (id, code) =>
  output(id, `Wall time: 1 seconds\nProcess exited with code ${code}\nOutput:\nExit code: 9`);
const turn = (id, prompt, ...lines) => [
  event('task_started', { turn_id: id }),
  message('user', prompt),
  event('user_message', { message: prompt }),
  ...lines,
  event('task_complete', { turn_id: id }),
];
const ran = (id, cmd) => [call(id, 'exec_command', { cmd }), exited(id, 0)];
const read = (...files) => {
  const box = sandbox();
  return eventsIn(...files.map((records, index) => box.write(`rollout-${index}.jsonl`, jsonl(records))));
};

/** One zstd frame that stores its content in a single raw block. */
function zstd(text) {
  const content = Buffer.from(text);
  const block = Buffer.alloc(3);
  block.writeUIntLE((content.length << 3) | 1, 0, 3);
  return Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), block, content]);
}

const LEGACY = [
  meta('t1'),
  message('user', '<environment_context>…</environment_context>'),
  ...turn(
    'u1',
    '# Context from my IDE setup:\n\n## My request for Codex:\nship it $release',
    message('user', '<skill>\n<name>release</name>\n<path>/skills/release/SKILL.md</path>'),
    call('a', 'exec_command', { cmd: 'make test', workdir: 'api' }),
    output('a', 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\ntesting\n'),
    call('b', 'write_stdin', { session_id: 7, chars: '' }),
    exited('b', 2),
    custom('c', 'apply_patch', '*** Begin Patch\n*** Add File: a.c\n+x\n*** End Patch'),
    output('c', JSON.stringify({ output: 'Success.', metadata: { exit_code: 0 } })),
    call('d', 'shell', { command: ['bash', '-lc', 'git push'] }),
    output('d', 'exec command rejected by user'),
    message('assistant', 'Not pushed.'),
  ),
  ...turn('u2', 'read up', ...ran('e', "sed -n '1,99p' .agents/skills/deploy/SKILL.md")),
];

describe('Codex', () => {
  it('joins each call with its result, and takes only typed prompts', async () => {
    const log = await read(LEGACY);
    expect(log.conversations()).toEqual([{ id: 't1', agent: 'codex', folder: '/srv/shop', headless: false }]);
    expect(log.events()).toMatchObject([
      { kind: 'prompt', text: 'ship it $release' },
      { kind: 'skill', name: 'release', via: 'typed', dir: '/skills/release' },
      { command: 'make test', outcome: 'failed', output: 'testing\nExit code: 9' },
      { kind: 'edit', path: 'a.c', outcome: 'ok', created: true },
      { command: 'git push', outcome: 'denied' },
      { kind: 'reply', text: 'Not pushed.' },
      { kind: 'prompt', text: 'read up' },
      { kind: 'command', outcome: 'ok' },
      { kind: 'skill', name: 'deploy', via: 'read' },
    ]);
    expect(log.ofKind('command')[0].cwd).toBe('/srv/shop/api');
  });

  const script = custom('s', 'exec', 'await tools.exec_command({cmd:"echo \\"hi\\"","workdir":"/srv"})');
  const PAGINATED = [
    meta('t1', { history_mode: 'paginated' }),
    event('task_started', { turn_id: 'u1' }),
    item('UserMessage', { content: [{ type: 'text', text: 'greet' }] }),
    script,
    item('CommandExecution', {
      id: 'x',
      command: ['/bin/zsh', '-lc', 'echo "hi"'],
      cwd: 'file:///srv/a%20b',
      exit_code: 0,
    }),
    call('a', 'exec_command', { cmd: 'dir' }),
    item('CommandExecution', { id: 'y', command: ['pwsh.exe', '-NoProfile', '-Command', 'dir'], exit_code: 1 }),
    item('FileChange', { id: 'z', status: 'completed', changes: { '/srv/a.c': { type: 'update' } } }),
    item('AgentMessage', { content: [{ text: 'Hello.' }] }),
  ];

  it('counts a command once in a paginated rollout', async () => {
    expect((await read(PAGINATED)).events()).toMatchObject([
      { text: 'greet' },
      { command: 'echo "hi"', outcome: 'ok', cwd: '/srv/a b' },
      { command: 'dir', outcome: 'failed' },
      { path: '/srv/a.c', outcome: 'ok' },
      { text: 'Hello.' },
    ]);
  });

  it('reads commands out of a script when nothing else reports them', async () => {
    expect((await read([meta('t1'), ...turn('u1', 'greet', script)])).outcomes()).toEqual([['echo "hi"', 'unknown']]);
  });

  const ROLLED_BACK = [
    ...LEGACY,
    event('thread_rolled_back', { num_turns: 2 }),
    ...turn('u3', 'again', ...ran('f', 'make')),
  ];

  it('takes back turns that were rolled back', async () => {
    expect((await read(ROLLED_BACK)).events()).toMatchObject([{ text: 'again' }, { command: 'make' }]);
  });

  it.each([
    ['legacy', LEGACY],
    ['paginated', PAGINATED],
    ['rolled-back', ROLLED_BACK],
  ])('gives the same events when a %s rollout is read as it grows', async (_, records) => {
    const grown = await eventsOfGrowing(sandbox(), 'rollout.jsonl', jsonl(records));
    expect(grown.events()).toEqual((await read(records)).events());
  });

  it('reads only what was appended, counts a broken line once, and starts again in a replaced file', async () => {
    const box = sandbox();
    const log = logStore();
    const path = box.write('rollout.jsonl', jsonl(LEGACY));
    await log.read(path);
    const added = `${jsonl(turn('u3', 'more').slice(0, -1))}{broken\n`;
    appendFileSync(path, `${added}{"half":`);
    expect(await log.read(path)).toMatchObject({ bytes: added.length, skippedLines: 1 });
    appendFileSync(path, '1}\n');
    expect(await log.read(path)).toMatchObject({ skippedLines: 0 });
    await log.read(box.write('rollout.jsonl', jsonl([meta('t2'), ...LEGACY.slice(1), ...LEGACY.slice(1)])));
    expect(log.conversations().map(({ id }) => id)).toEqual(['t1', 't2']);
  });

  it("gives a fork's copies the ids of the originals, and a look-alike thread other ids", async () => {
    const ids = async (records) => (await read(records)).events().map(({ id }) => id);
    const original = await ids(LEGACY);
    const copied = LEGACY.map((record) => ({ ...record, timestamp: '2026-03-09T10:00:00Z' }));
    expect(await ids([meta('t3', { forked_from_id: 't2' }), meta('t2', { forked_from_id: 't1' }), ...copied])).toEqual(
      original,
    );
    expect((await ids([meta('t2'), ...LEGACY.slice(1)])).filter((id) => original.includes(id))).toEqual([]);
  });

  const source = { subagent: { thread_spawn: { parent_thread_id: 't1' } } };
  const own = turn('v1', 'look around', ...ran('g', 'ls'));
  it.each([
    ['turn ids', [meta('v0', { source }), ...LEGACY, ...own]],
    [
      'ordinals',
      [meta('v0', { source, subagent_history_start_ordinal: LEGACY.length }), ...LEGACY.slice(1), ...own].map(
        (record, ordinal) => ({ ...record, ordinal }),
      ),
    ],
  ])("gives a subagent's own commands to its parent, going by %s", async (_, records) => {
    const log = await read(records);
    expect(log.conversations()).toMatchObject([{ id: 't1' }]);
    expect(log.events()).toMatchObject([{ command: 'ls', bySubagent: true }]);
  });

  it('reads past a broken first line', async () => {
    const log = logStore();
    const path = sandbox().write('rollout.jsonl', `// saved\n${jsonl(LEGACY)}`);
    expect(await log.read(path)).toMatchObject({ format: 'codex', skippedLines: 1 });
    expect(log.prompts()).toHaveLength(2);
  });

  it('marks `codex exec` as headless', async () => {
    expect((await read([meta('t1', { source: 'exec' }), ...turn('u1', 'hi')])).conversations()[0].headless).toBe(true);
  });

  it('reads the first format, which had no envelope', async () => {
    const context = message('user', '<environment_context>\n<cwd>/srv/old</cwd>');
    const items = [context, message('user', 'build'), call('a', 'shell', { command: ['make', 'a b'] })];
    const log = await read([
      { id: 't0', timestamp: '2025-08-01T10:00:00Z', instructions: null },
      ...items.map(({ payload }) => payload),
    ]);
    expect([log.conversations()[0].folder, log.prompts(), log.commands()]).toEqual([
      '/srv/old',
      ['build'],
      ["make 'a b'"],
    ]);
  });

  it('gives the same events from a compressed rollout, and explains a damaged one', async () => {
    const box = sandbox();
    const packed = zstd(jsonl(LEGACY));
    expect((await eventsIn(box.write('a.jsonl.zst', packed))).events()).toEqual((await read(LEGACY)).events());
    await expect(eventsIn(box.write('b.jsonl.zst', packed.subarray(0, 500)))).rejects.toThrow(
      /Cannot unpack .*b\.jsonl\.zst/,
    );
  });
});

it('keeps the words after a slow command has failed, and what the next prompt answers, as the file grows', async () => {
  const said = (words) => event('agent_message', { message: words });
  const printed = (id, output) => line('response_item', { type: 'function_call_output', call_id: id, output });
  const records = [
    meta('t1'),
    event('task_started', { turn_id: 'u1' }),
    event('user_message', { message: 'test it' }),
    call('a', 'exec_command', { cmd: 'make test' }),
    printed('a', 'Process running with session ID 7\nOutput:\n'),
    said('Still running.'),
    call('b', 'write_stdin', { session_id: 7 }),
    printed('b', 'Process exited with code 2\nOutput:\nerror: no database'),
    said('The database is down. Start it?'),
    event('task_complete'),
    event('task_started', { turn_id: 'u2' }),
    event('user_message', { message: 'yes' }),
  ];
  const log = await eventsOfGrowing(sandbox(), 'a.jsonl', jsonl(records));
  expect(log.ofKind('command')).toMatchObject([{ diagnosis: 'The database is down. Start it?' }]);
  expect(log.ofKind('prompt').at(-1).said).toBe('The database is down. Start it?');
});
