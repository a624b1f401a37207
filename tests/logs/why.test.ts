import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { episodesOf } from '../../src/logs/episodes.js';
import { readLogs } from '../../src/logs/ingest.js';
import { eventsOf, listConversations } from '../../src/store/conversations.js';
import { converse, hasClaude } from '../support/real-claude.js';
import { sandbox } from '../support/sandbox.js';

const talk = (options = {}) => new Transcript({ id: 'one', at: '2026-03-01T10:00Z', ...options });
const REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
const call = (id, command) => [{ type: 'tool_use', id, name: 'Bash', input: { command } }];
const result = (id, content, is_error = false) => [{ tool_use_id: id, type: 'tool_result', content, is_error }];
const texts = (events) => events.filter(({ kind }) => kind === 'prompt').map(({ text }) => text);
const commands = (events) => events.filter(({ kind }) => kind === 'command');

/** What is stored of a log, which must be the same whether it is read at once or after every line. */
async function stored(log) {
  const read = async (ends) => {
    const box = sandbox();
    const context = await box.context();
    for (const end of ends) {
      box.write(join(box.logs, 'p/one.jsonl'), log.toString().slice(0, end + 1));
      await readLogs(context);
    }
    return { context, events: eventsOf(context.db, 'one') };
  };
  const ends = [...log.toString().matchAll(/\n/g)].map(({ index }) => index);
  const [whole, growing] = [await read(ends.slice(-1)), await read(ends)];
  expect(growing.events).toEqual(whole.events);
  const [conversation] = listConversations(whole.context.db);
  return { ...growing, conversation, headless: conversation.headless };
}

describe('why it failed', () => {
  it('keeps the next words on each failure of a parallel round, redacted and cut, and none in the cursor', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const log = talk()
      .prompt('build')
      .record('assistant', call('a', 'make a | tail'))
      .record('assistant', call('b', 'make b'))
      .record('assistant', call('c', 'make c'))
      .reply('Running all three.')
      .record('user', result('b', 'Exit code 2\nld: bibliothèque introuvable', true))
      .record('user', result('a', '(eval):1: no matches found: *.o'))
      .record('user', result('c', 'done'))
      .reply(`The linker cache is stale, and ${token} has expired. ${'More. '.repeat(90)}`)
      .reply('Finished.');
    const { events, context } = await stored(log);
    const [a, b, c] = commands(events);
    expect(a).toMatchObject({ outcome: 'failed', masked: true, diagnosis: b.diagnosis });
    expect(b.diagnosis).toMatch(/^The linker cache is stale, and \[REDACTED.{200,262}…$/);
    expect(c.diagnosis).toBeUndefined();
    expect(readFileSync(context.paths.watermark, 'utf8')).not.toMatch(/linker|make|build|Finished/);
  });

  it('takes no diagnosis from the next request, and finds one far into a long log', async () => {
    const log = talk().prompt('one').fail('make', 'error: a').prompt('two').reply('Hello.');
    for (let step = 0; step < 50; step++) log.run(`step ${step}`);
    const all = commands((await stored(log.fail('make', 'error: b').reply('Because of b.'))).events);
    expect([all[0].diagnosis, all.at(-1).diagnosis]).toEqual([undefined, 'Because of b.']);
  });

  it('says what a prompt answered: words, an interrupted call, a refused one', async () => {
    const log = talk()
      .prompt('start')
      .reply(`${'Long. '.repeat(80)}Shall I drop the table?`)
      .prompt('never drop it')
      .reply('Pushing.')
      .tool('Bash', { command: 'git push -f' }, `${REFUSED}no force pushes`, true)
      .run('npm install')
      .prompt('[Request interrupted by user]')
      .prompt('use pnpm');
    const prompts = (await stored(log)).events.filter(({ kind }) => kind === 'prompt');
    expect(prompts.map(({ answers }) => answers)).toEqual([
      undefined,
      expect.stringMatching(/^….{170,176} Shall I drop the table\?$/),
      'Pushing. [git push -f]',
      '[npm install]',
    ]);
  });

  it('tells blocks, refusals, cancelled siblings and our own stops apart', async () => {
    const log = talk().prompt('go');
    for (const output of [
      'PreToolUse:Bash hook error: [sh guard.sh]: use just test instead\n',
      '<tool_use_error>Blocked: no sleeping here.</tool_use_error>',
      'PreToolUse:Bash hook error: skill-harvester stopped this once. Use pnpm.',
      "The user doesn't want to proceed with this tool use.",
      '<tool_use_error>Sibling tool call errored</tool_use_error>',
    ]) {
      log.tool('Bash', { command: 'npm test' }, output, true);
      log.records.at(-1).toolDenialKind = output.startsWith('Pre') ? 'permission-rule' : undefined;
    }
    const all = commands((await stored(log.reply('I see.'))).events);
    expect(all.map(({ outcome, output, diagnosis }) => [outcome, output, diagnosis])).toEqual([
      ['failed', 'use just test instead', 'I see.'],
      ['failed', 'Blocked: no sleeping here.', 'I see.'],
      ['denied', undefined, undefined],
      ['denied', undefined, undefined],
      ['unknown', undefined, undefined],
    ]);
  });

  it('keeps two warnings of a passing call, and no hook context', async () => {
    const reminder = '<system-reminder>\nerror: told by a hook\n</system-reminder>';
    const log = talk().prompt('go').run('pytest', `error: a\nerror: b\nerror: c\n3 passed\n${reminder}`);
    expect(commands((await stored(log)).events)).toMatchObject([{ outcome: 'ok', warnings: 'error: c\nerror: b' }]);
  });

  it('names the line of any result that spelled out a command before its first run', async () => {
    const page = `${'Filler.\n'.repeat(900)}To repair, run sh "réparer 修理.sh" --all now.\nThen make test-all.`;
    const log = talk()
      .prompt('go')
      .tool('WebFetch', { url: 'https://example.com' }, page)
      .run('cd sub && sh "réparer 修理.sh" --all 2>&1 | tail')
      .run('sh "réparer 修理.sh" --all')
      .run('make test');
    expect(commands((await stored(log)).events).map(({ suggestedBy }) => suggestedBy)).toEqual([
      'To repair, run sh "réparer 修理.sh" --all now.',
      undefined,
      undefined,
    ]);
  });

  it('reads the logs again after an upgrade, and counts nothing twice', async () => {
    const { context } = await stored(talk().prompt('go').fail('make', 'error: x').reply('The cause.'));
    context.db.run("UPDATE events SET data = json_remove(data, '$.diagnosis')");
    const { watermark } = context.paths;
    writeFileSync(watermark, readFileSync(watermark, 'utf8').replace(/"version":\d+/, '"version":1'));
    expect(await readLogs(context)).toMatchObject({ files: 1, conversations: 0, prompts: 0, commands: 0 });
    expect(commands(eventsOf(context.db, 'one'))).toMatchObject([{ diagnosis: 'The cause.' }]);
  });
});

it('judges afresh what an earlier release stored, if its log still exists', async () => {
  const box = sandbox();
  const context = await box.context();
  const observer = (id) => talk({ id }).record('user', 'Take notes.', { entrypoint: 'sdk-ts' }).save(box.logs);
  const [gone] = [observer('gone'), observer('kept')];
  box.write(join(box.logs, 'screen.txt'), '❯ go\n\n⏺ Bash(make)\n  ⎿  ok\n');
  await readLogs(context);
  context.db.exec(
    "UPDATE conversations SET outdated = 1, headless = 0; UPDATE events SET id = 'x' WHERE kind = 'command'",
  );
  for (const file of [gone, context.paths.watermark]) rmSync(file);
  await readLogs(context);
  const conversations = listConversations(context.db);
  expect(conversations).toMatchObject([
    { id: 'gone', headless: false },
    { id: 'kept', headless: true },
    { headless: false },
  ]);
  expect(conversations.map(({ id }) => eventsOf(context.db, id).length)).toEqual([1, 1, 2]);
});

it('names the files in a format that it does not read, each time, and no side file', async () => {
  const box = sandbox();
  const context = await box.context();
  const foreign = [
    box.write(join(box.logs, 'p/other.jsonl'), '{"role":"user","message":{"content":"hi"}}\n'),
    box.write(join(box.logs, 'p/state.vscdb'), 'SQLite format 3'),
  ];
  talk().prompt('go').save(box.logs);
  box.write(join(box.logs, 'p/one/subagents/agent-a.meta.json'), '{}');
  box.write(join(box.logs, 'p/empty.jsonl'), '');
  await readLogs(context);
  expect((await readLogs(context)).problems.map(({ file }) => file)).toEqual(foreign);
  expect((await box.harvest(['status'])).stdout).toContain('other.jsonl');
});

describe('who spoke', () => {
  const questions = [
    { question: 'Which runner?', options: [{ label: 'Jest' }, { label: 'Vitest' }] },
    { question: 'Where?', options: [{ label: 'Here' }] },
  ];

  it('reads an answer that was typed, and not one that was chosen or that the harness wrote', async () => {
    const answered =
      'User has answered your questions: "Which runner?"="Jest, Vitest", "Where?"="In e2e/ only". You can now';
    const log = talk()
      .prompt('go')
      .tool('AskUserQuestion', { questions }, `${answered} continue.`)
      .tool('AskUserQuestion', { questions }, `${REFUSED}Some new wording of the harness.`, true)
      .tool('AskUserQuestion', { questions }, 'Answered.');
    log.records.at(-1).toolUseResult = {
      answers: { 'Where?': 'Here' },
      annotations: { 'Where?': { notes: 'for now' } },
    };
    const { events } = await stored(log);
    expect(texts(events)).toEqual(['go', 'In e2e/ only', 'for now']);
    expect(events[1].answers).toBe('Where?');
  });

  it.each([0, 60])('takes back rewound turns, %i calls long', async (calls) => {
    const log = talk().prompt('first').reply('Which?');
    const parentUuid = log.records.at(-1).uuid;
    log.prompt('wrong').run('make wrong').reply('Done.').prompt('more');
    for (let step = 0; step < calls; step++) log.run(`step ${step}`);
    const { events } = await stored(log.record('user', 'right', { parentUuid }).run('make right'));
    expect(events.map(({ text, command }) => text ?? command)).toEqual(['first', 'Which?', 'right', 'make right']);
    expect(events[2].answers).toBe('Which?');
  });

  const worked = (log) => log.prompt('ship it').run('make ship').reply('Done.');
  it.each([
    ['one prompt in an editor', false, { entrypoint: 'sdk-ts' }, worked],
    [
      'turns in a harness',
      false,
      { entrypoint: 'sdk-ts', permissionMode: 'bypassPermissions' },
      (log) => worked(worked(log)),
    ],
    ['one unchecked prompt', true, { entrypoint: 'sdk-ts', permissionMode: 'bypassPermissions' }, worked],
    ["one prompt in a tool's folder", true, { entrypoint: 'sdk-ts', cwd: '/home/dev/.notes/runs' }, worked],
    ['one prompt from Python', true, { entrypoint: 'sdk-py' }, worked],
    [
      'turns with no tool',
      true,
      { entrypoint: 'sdk-ts' },
      (log) => log.prompt('Sum up.').reply('a').prompt('Be brief.'),
    ],
    [
      'a scheduled run',
      true,
      {},
      (log) => log.record('user', 'Tidy up.', { origin: { kind: 'cron' } }).run('make tidy'),
    ],
  ])('takes %s for unattended: %s', async (_name, expected, fields, write) => {
    const log = write(talk());
    for (const record of log.records) Object.assign(record, fields);
    expect((await stored(log)).headless).toBe(expected);
  });

  it("leaves out a script's prompts in a person's conversation", async () => {
    const script = { entrypoint: 'sdk-cli' };
    const log = talk().record('user', 'Always say OK.', script).prompt('mine').record('user', 'Never ask.', script);
    const { events, headless } = await stored(log);
    expect([texts(events), headless]).toEqual([['mine'], false]);
  });

  it('joins a word in answer to a question to its request, in any language', async () => {
    const log = talk().prompt('add it').reply('Soll ich?').prompt('mach weiter').reply('Done.').prompt('commit');
    const { conversation, events } = await stored(log);
    expect(episodesOf(conversation, events)).toMatchObject([
      { request: 'add it' },
      { request: 'commit', answers: 'Done.' },
    ]);
  });
});

it('counts PowerShell calls, and every way in which a skill reaches the agent', async () => {
  const skills = '/home/dev/.claude/skills/auto';
  const preload = `<command-name>auto:a</command-name>\nBase directory for this skill: ${skills}/a\n\nBody`;
  const log = talk()
    .prompt('go')
    .record('user', preload, { isSidechain: true, isMeta: true })
    .record('attachment', '', { message: undefined, attachment: { type: 'file', filename: `${skills}/b/SKILL.md` } })
    .run(`cat ${skills}/c/SKILL.md 2>/dev/null | head`)
    .run(`cat > ${skills}/unread/SKILL.md`)
    .tool('Read', { file_path: `${skills}/d/references/more.md` }, 'More.')
    .tool('PowerShell', { command: 'Get-Content C:\\Users\\dev\\.claude\\skills\\e\\SKILL.md' }, 'Body');
  const { events } = await stored(log);
  expect(
    events
      .filter(({ kind }) => kind === 'skill')
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['auto:a', 'b', 'c', 'd', 'e']);
  expect(commands(events)).toHaveLength(3);
});

it('keeps a prompt that came with an enormous image', async () => {
  const content = [
    { type: 'image', source: { data: 'A'.repeat(3e6) } },
    { type: 'text', text: 'like "this"' },
  ];
  expect(texts((await stored(talk().record('user', content))).events)).toEqual(['like "this"']);
});

it.skipIf(!hasClaude)("reads a hook's block, a hidden failure and a mention as the real binary logs them", async () => {
  const box = sandbox();
  const guard = 'if grep -q alpha; then echo "use beta instead" >&2; exit 2; fi';
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: guard }] }] };
  box.write(join(box.claudeDir, 'settings.json'), JSON.stringify({ hooks, permissions: { allow: ['Bash'] } }));
  box.write('notes/tidy/SKILL.md', 'Be tidy.');
  const calls = ['alpha x', 'frob x | tail -1'].map((command) => ({ tool: 'Bash', input: { command } }));
  await converse(box, { prompt: 'see @notes/tidy/SKILL.md', script: [...calls, { text: 'Neither can run.' }] });
  const context = await box.context();
  await readLogs(context);
  const events = eventsOf(context.db, listConversations(context.db)[0].id);
  expect(events.filter(({ kind }) => kind === 'skill')).toMatchObject([{ name: 'tidy', via: 'read' }]);
  expect(commands(events)).toMatchObject([
    { outcome: 'failed', output: 'use beta instead', diagnosis: 'Neither can run.' },
    { outcome: 'failed', masked: true, output: expect.stringContaining('frob: command not found') },
  ]);
});
