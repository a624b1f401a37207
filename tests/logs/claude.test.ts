import { appendFileSync, cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { readLogs } from '../../src/logs/ingest.js';
import { MAX_LINE_BYTES } from '../../src/logs/lines.js';
import { eventsOf, listConversations } from '../../src/store/conversations.js';
import { corpus, hasCorpus, sandbox } from '../support/sandbox.js';

const talk = (id = 'one') => new Transcript({ id, at: '2026-03-01T10:00Z' });
const sample = (id) =>
  talk(id).prompt('build it').fail('make', 'cc: command not found').run('make all').reply('Built.');
const NOTHING = { files: 0, bytes: 0, conversations: 0, prompts: 0, commands: 0, skippedLines: 0 };

async function setUp() {
  const box = sandbox();
  const context = await box.context();
  const events = (id = 'one') => eventsOf(context.db, id);
  const typed = () => events().flatMap((event) => (event.kind === 'prompt' ? [event.text] : []));
  return { box, context, read: () => readLogs(context), events, typed };
}

describe('reading only what is new', () => {
  it('reads nothing the second time, and only appended bytes the third', async () => {
    const { box, read } = await setUp();
    const log = sample();
    const file = log.save(box.logs);
    expect(await read()).toMatchObject({ files: 1, conversations: 1, prompts: 1, commands: 2 });
    expect(await read()).toMatchObject(NOTHING);
    const before = log.toString();
    const added = log.prompt('again').run('make').toString().slice(before.length);
    appendFileSync(file, added);
    expect(await read()).toMatchObject({ bytes: added.length, conversations: 0, prompts: 1, commands: 1 });
  });

  it('waits for a half-written line, cut inside a character, and joins a call to its later result', async () => {
    const { box, read, events } = await setUp();
    const bytes = Buffer.from(talk().prompt('go').fail('make', 'error: 找不到 target').toString());
    const file = box.write(join(box.logs, 'p/one.jsonl'), bytes.subarray(0, bytes.indexOf('找') + 1));
    expect(await read()).toMatchObject({ commands: 1, skippedLines: 0 });
    expect(events()[1]).toMatchObject({ outcome: 'unknown' });
    appendFileSync(file, bytes.subarray(bytes.indexOf('找') + 1));
    expect(await read()).toMatchObject({ commands: 0, skippedLines: 0 });
    expect(events()[1]).toMatchObject({ outcome: 'failed', output: 'error: 找不到 target' });
  });

  it('counts once after a lost or damaged watermark, and with a copied folder', async () => {
    const { box, context, read } = await setUp();
    sample().save(box.logs);
    await read();
    rmSync(context.paths.watermark);
    expect(await read()).toMatchObject({ files: 1, conversations: 0, prompts: 0, commands: 0 });
    writeFileSync(context.paths.watermark, '{"version":');
    cpSync(join(box.logs, '-home-dev-app'), join(box.logs, 'copy'), { recursive: true });
    expect(await read()).toMatchObject({ files: 2, conversations: 0, prompts: 0, commands: 0 });
  });

  it('reads a truncated or replaced file again, and keeps what a deleted one held', async () => {
    const { box, read, events } = await setUp();
    const file = sample().save(box.logs);
    await read();
    truncateSync(file, 10);
    await read();
    writeFileSync(file, sample('two').run('make a longer file').toString());
    expect(await read()).toMatchObject({ conversations: 1, commands: 3 });
    writeFileSync(file, sample('owt').run('make a longer file').run('and longer still').toString());
    expect(await read()).toMatchObject({ conversations: 1, commands: 4, skippedLines: 0 });
    rmSync(file);
    expect(await read()).toMatchObject(NOTHING);
    expect(events().map(({ kind }) => kind)).toEqual(['prompt', 'command', 'command', 'reply']);
  });

  it.each(['a-fork', 'z-fork'])('leaves shared history to the original when the fork is called %s', async (name) => {
    const { box, read, events } = await setUp();
    const original = sample();
    const fork = new Transcript({ id: name, at: '2026-03-02T10:00Z' });
    fork.records.push(...original.records.map((record) => ({ ...record, sessionId: name })));
    original.save(box.logs);
    fork.prompt('now test').run('make test').save(box.logs);
    expect(await read()).toMatchObject({ conversations: 2, prompts: 2, commands: 3 });
    expect(events()).toHaveLength(4);
    expect(events(name).map(({ kind }) => kind)).toEqual(['prompt', 'command']);
  });
});

describe('bad input', () => {
  it('counts broken lines, ignores unknown records, and splits on the newline byte only', async () => {
    const { box, read, typed } = await setUp();
    const lines = ['{"parentUuid":null,"type":"progress","da', '[1]', '', '{"type":"new-thing","message":7}'];
    const odd = '{"type":"user","message":{"content":[null,{"type":"text","text":5}]},"timestamp":{}}';
    box.write(join(box.logs, 'p/one.jsonl'), `${[...lines, odd].join('\n')}\n${talk().prompt('a\u2028b')}`);
    expect(await read()).toMatchObject({ skippedLines: 2, prompts: 1, problems: [] });
    expect(typed()).toEqual(['a\u2028b']);
  });

  it('skips a line over the limit and reads on', async () => {
    const { box, read } = await setUp();
    const file = box.write(join(box.logs, 'p/one.jsonl'), '');
    truncateSync(file, MAX_LINE_BYTES);
    appendFileSync(file, `\n${sample().run('cat big', 'x'.repeat(3_000_000))}`);
    expect(await read()).toMatchObject({ skippedLines: 1, prompts: 1, commands: 3 });
  });

  it.each([
    ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['spaces after colons', (text) => text.replaceAll('":', '": ')],
    ['no final newline', (text) => text.trimEnd()],
  ])('reads a file with %s like a clean one', async (_name, change) => {
    const [clean, changed] = [await setUp(), await setUp()];
    sample().save(clean.box.logs);
    changed.box.write(join(changed.box.logs, 'p/one.jsonl'), change(sample().toString()));
    await clean.read();
    expect(await changed.read()).toMatchObject({ skippedLines: 0 });
    expect(changed.events()).toEqual(clean.events());
  });

  it('names a --logs path that does not exist', async () => {
    const context = await sandbox().context({ logs: ['/no/such/logs'] });
    await expect(readLogs(context)).rejects.toThrow('--logs /no/such/logs does not exist');
  });
});

describe('what the person typed', () => {
  it('leaves out injected text and keeps the rest', async () => {
    const { box, read, typed, events } = await setUp();
    talk()
      .prompt('<system_instruction>\nRename the branch.\n</system_instruction>\nfix the <my-widget>x</my-widget> tag')
      .prompt('<local-command-stdout>ok</local-command-stdout>')
      .prompt('[Request interrupted by user]')
      .prompt('<task-notification>done</task-notification>\nRead the output file.')
      .record('user', 'a summary', { isCompactSummary: true })
      .record('user', 'from the parent agent', { isSidechain: true })
      .prompt('Implement the following plan:\n\n# Plan: Add export\n\nSteps')
      .slash('clear')
      .save(box.logs);
    expect(await read()).toMatchObject({ prompts: 1 });
    expect(typed()).toEqual(['fix the <my-widget>x</my-widget> tag', '']);
    expect(events().slice(1)).toMatchObject([{ topic: 'Add export' }, { kind: 'skill', name: 'clear', via: 'typed' }]);
  });

  it('finds a message that exists only in the queue, and counts a queued one that was logged later once', async () => {
    const { box, read, typed } = await setUp();
    const log = talk().prompt('start');
    const queue = (operation, content) =>
      log.records.push({
        type: 'queue-operation',
        operation,
        content,
        sessionId: 'one',
        timestamp: '2026-03-01T10:00:05Z',
      });
    queue('enqueue', 'also the docs');
    queue('remove');
    queue('enqueue', 'then commit');
    queue('dequeue');
    log.prompt('then commit').save(box.logs);
    await read();
    expect(typed()).toEqual(['start', 'also the docs', 'then commit']);
  });

  it('stores paths relative to the project or to ~, and never half a character', async () => {
    const { box, read, events } = await setUp();
    talk()
      .prompt(`x${'😀'.repeat(900)}\ud83d`)
      .run('cd /home/dev/app && /home/dev/app/run.sh /home/dev/app/a.txt /home/dev/app2 /Users/someone/b')
      .save(box.logs);
    await read();
    expect(events()[0].text.isWellFormed()).toBe(true);
    expect(events()[1].command).toBe('cd . && ./run.sh a.txt ~/app2 ~/b');
  });
});

it.skipIf(!hasCorpus)('agrees with the counts of conversations that the real binary wrote', async () => {
  const context = await sandbox().context({ logs: [join(corpus, 'claude-code')] });
  const expected = JSON.parse(readFileSync(join(corpus, 'claude-code/expected.json'), 'utf8')).conversations;
  expect(await readLogs(context)).toMatchObject({ conversations: 14, commands: 18, skippedLines: 0 });
  for (const { id, headless } of listConversations(context.db)) {
    const commands = eventsOf(context.db, id).filter(({ kind, outcome }) => kind === 'command' && outcome !== 'denied');
    expect(commands, id).toHaveLength(expected[id].commands);
    expect(headless, id).toBe(id.endsWith('14'));
  }
});
