import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { Transcript } from '../../demo/transcript.js';
import { DAY_MS, isoDate, isoTime } from '../../src/common/time.js';
import { scanLogs } from '../../src/learn/scan.js';
import { readLogs } from '../../src/logs/ingest.js';
import { curate } from '../../src/runs/weekly.js';
import { listConversations, listProjects } from '../../src/store/conversations.js';
import { invented, night } from '../runs/night/fixture.js';
import { sandbox } from '../support/sandbox.js';
import { jsonl } from './formats/read.js';

const START = Date.parse('2026-03-02T12:00Z');
const SHOP = '/home/dev/shop';
const JOB = [
  ['ship the storefront', ['./scripts/bundle.sh --fresh', './scripts/ship.sh --stage'], 'It is **staged**.'],
];
const LONG = ['cart', 'search', 'coupons', 'stock', 'returns'].map((part) => [
  `mend the ${part}`,
  [`cat ${part}.ts`],
  `The ${part} works.`,
]);

// Each of these saves the same turns in its own form.
function claude(box, day, turns = JOB, { cwd = SHOP } = {}) {
  const talk = new Transcript({ id: `claude-${day}`, at: START + day * DAY_MS, cwd });
  for (const [prompt, commands, reply] of turns) {
    talk.prompt(prompt);
    for (const command of commands) talk.run(command, 'done');
    talk.reply(reply);
  }
  return talk.save(box.logs);
}

function markdown(box, day, turns = JOB) {
  const fenced = (command) => `\`\`\`bash\n${command}\n\`\`\`\n\`\`\`text\nExit code: 0\n\`\`\`\n`;
  const text = turns.map(
    ([prompt, commands, reply]) => `## User\n${prompt}\n## Assistant\n${commands.map(fenced).join('')}${reply}\n`,
  );
  const name = `${isoDate(START + day * DAY_MS)}-talk.md`;
  return box.write(join(box.claudeDir, 'raw/conversations', name), `**Project:** ${SHOP}\n\n${text.join('\n')}`);
}

function exported(box, day, turns = JOB) {
  const call = (command) => `⏺ Bash(${command})\n  ⎿  done\n\n`;
  const text = turns.map(
    ([prompt, commands, reply]) => `> ${prompt}\n\n${commands.map(call).join('')}⏺ ${reply.replaceAll('*', '')}\n`,
  );
  return box.write(
    join(box.claudeDir, 'raw/conversations', `${isoDate(START + day * DAY_MS)}-export.txt`),
    text.join('\n'),
  );
}

function codex(box, day, turns = JOB) {
  const line = (type, payload) => ({ timestamp: isoTime(START + day * DAY_MS), type, payload });
  const ran = (cmd, index) => [
    line('response_item', {
      type: 'function_call',
      call_id: `${day}-${index}`,
      name: 'exec_command',
      arguments: JSON.stringify({ cmd }),
    }),
    line('response_item', {
      type: 'function_call_output',
      call_id: `${day}-${index}`,
      output: 'Wall time: 1 seconds\nProcess exited with code 0\nOutput:\ndone',
    }),
  ];
  const records = turns.flatMap(([message, commands]) => [
    line('event_msg', { type: 'task_started', turn_id: `turn-${day}` }),
    line('event_msg', { type: 'user_message', message }),
    ...commands.flatMap(ran),
    line('event_msg', { type: 'task_complete', turn_id: `turn-${day}` }),
  ]);
  const meta = line('session_meta', { id: `codex-${day}`, cwd: SHOP, source: 'cli' });
  return box.write(join(box.home, `.codex/sessions/rollout-${day}.jsonl`), jsonl([meta, ...records]));
}

function gemini(box, day, turns = JOB) {
  const timestamp = isoTime(START + day * DAY_MS);
  const tool = (command) => ({
    ...(command.startsWith('/')
      ? { name: 'activate_skill', args: { name: command.slice(1) } }
      : { name: 'run_shell_command', args: { command } }),
    status: 'success',
    result: [{ functionResponse: { response: { output: 'Output: done' } } }],
  });
  const messages = turns.flatMap(([text, commands, content]) => [
    { id: `u${day}`, timestamp, type: 'user', content: [{ text }] },
    { id: `g${day}`, timestamp, type: 'gemini', content, toolCalls: commands.map(tool) },
  ]);
  box.write(join(box.home, '.gemini/tmp/shop/.project_root'), SHOP);
  const header = { sessionId: `gemini-${day}`, projectHash: 'f'.repeat(64), startTime: timestamp };
  return box.write(join(box.home, `.gemini/tmp/shop/chats/session-${day}.jsonl`), jsonl([header, ...messages]));
}

async function stored(box) {
  const context = await box.context();
  const read = await readLogs(context);
  return { read, formats: listConversations(context.db).map(({ format }) => format) };
}

describe('one conversation in two forms', () => {
  it('counts once, and stays so when the logs are read again', async () => {
    const box = sandbox();
    for (const save of [claude, markdown, exported]) save(box, 0);
    expect(await stored(box)).toMatchObject({
      read: { conversations: 1, prompts: 1, commands: 2 },
      formats: ['claude-code'],
    });
    rmSync(join(box.state, '.harvest-watermark'));
    expect(await stored(box)).toMatchObject({ read: { conversations: 0, prompts: 0 }, formats: ['claude-code'] });
  });

  it.each([
    [claude, exported],
    [exported, claude],
    [markdown, claude],
  ])('counts once whichever comes first (%#)', async (first, second) => {
    const box = sandbox();
    first(box, 0);
    await stored(box);
    second(box, 0);
    expect(await stored(box)).toMatchObject({ read: { conversations: 0, commands: 0 }, formats: ['claude-code'] });
  });

  it('knows an export made days later, one that begins in the middle, and two exports of one conversation', async () => {
    const [box, other] = [sandbox(), sandbox()];
    claude(box, 0, LONG);
    exported(box, 9, LONG.slice(3));
    expect((await stored(box)).formats).toEqual(['claude-code']);
    exported(other, 0, LONG.slice(0, 4));
    exported(other, 1, LONG);
    expect((await stored(other)).read).toMatchObject({ conversations: 1, prompts: 5 });
  });

  it('keeps apart the same job done again, and the same request answered otherwise', async () => {
    const box = sandbox();
    for (const day of [0, 2]) claude(box, day);
    for (const day of [1, 3, 4]) markdown(box, day);
    markdown(box, 2, [['ship the storefront', ['make release'], 'The build is broken.']]);
    expect((await stored(box)).formats).toHaveLength(6);
    const other = sandbox();
    for (const day of [0, 2]) claude(other, day);
    for (const day of [0, 2, 5]) exported(other, day);
    expect((await stored(other)).formats).toEqual(['claude-code', 'claude-code', 'terminal']);
  });

  it('is forgotten in every form, one that is saved later too', async () => {
    const box = sandbox();
    const log = claude(box, 0, LONG);
    const rendering = markdown(box, 0, LONG);
    expect((await box.json(['forget', rendering, '--yes'])).conversations).toMatchObject([{ id: 'claude-0' }]);
    for (const file of [log, join(box.state, '.harvest-watermark')]) rmSync(file);
    exported(box, 3, LONG);
    expect((await stored(box)).formats).toEqual([]);
  });
});

describe('several agents', () => {
  it('make one candidate of one procedure', async () => {
    const box = sandbox();
    for (let day = 0; day < 9; day++) [claude, codex, gemini][day % 3](box, day);
    const ready = (await scanLogs(await box.context())).candidates.filter(({ ready }) => ready);
    expect(ready).toMatchObject([{ project: 'shop', conversations: 9, commands: JOB[0][1] }]);
  });

  it.each([
    ['no yes', {}, undefined, false],
    ['logs.share', { logs: { share: ['codex', 'gemini'] } }, undefined, true],
    ['--logs', {}, (box) => [box.home], true],
  ])("show the model others' words only after a yes: %s", async (_, settings, logs, isSent) => {
    const box = sandbox();
    box.configure(settings);
    for (let day = 10; day < 17; day++) claude(box, day);
    for (let day = 20; day < 28; day++)
      (day % 2 ? codex : gemini)(box, day, [['feed the axolotl', ['./scripts/axolotl.sh --feed'], 'Fed.']]);
    const { sent } = await night(box, { draft: invented }, { logs: logs?.(box) });
    expect(JSON.stringify(sent)).toContain('ship.sh');
    expect(JSON.stringify(sent).includes('axolotl')).toBe(isSent);
  });

  it.each([
    ['codex', codex, 'cat .agents/skills/tidy/SKILL.md', []],
    ['gemini', gemini, '/tidy', []],
    ['none', gemini, 'ls', ['tidy']],
  ])('keep a skill alive by a use in any: %s', async (_, save, use, stale) => {
    const box = sandbox();
    const skill =
      '---\nname: tidy\ndescription: Tidies up.\nmetadata:\n  author: auto\n  status: active\n  created: "2026-03-01"\n---\nTidy.\n';
    box.write(join(box.library, 'tidy/SKILL.md'), skill);
    await curate(await box.context({ asOf: START }), undefined);
    for (let day = 0; day < 45; day++) claude(box, day, LONG.slice(0, 1));
    save(box, 40, [['tidy up', [use], 'Tidy.']]);
    expect((await box.json(['curate', '--as-of', isoDate(START + 45 * DAY_MS)])).stale).toEqual(stale);
  });
});

describe('several machines', () => {
  it('count a synced log once, an older copy of it too', async () => {
    const box = sandbox();
    const synced = join(box.root, 'laptop');
    box.configure({ logs: { paths: [synced] } });
    for (const [day, save] of [claude, codex, gemini, markdown].entries()) save(box, day);
    for (const name of ['.claude', '.codex', '.gemini'])
      cpSync(join(box.home, name), join(synced, name), { recursive: true });
    claude(box, 0, [...JOB, ...LONG]);
    expect((await stored(box)).read).toMatchObject({ files: 8, conversations: 4, prompts: 9, commands: 13 });
  });

  it('make one project of one repository under several paths', async () => {
    const box = sandbox();
    const clones = ['code/shop', 'work/storefront-2'].map((path) => join(box.home, path));
    for (const clone of clones) {
      execaSync('git', ['init', '-q', clone], { env: box.env });
      execaSync('git', ['-C', clone, 'remote', 'add', 'origin', 'git@example.com:acme/shop.git'], { env: box.env });
    }
    const folders = [...clones, '/Users/sam/code/shop', 'C:\\Users\\sam\\code\\shop'];
    for (let day = 0; day < 8; day++) claude(box, day, JOB, { cwd: folders[day % 4] });
    const context = await box.context();
    const ready = (await scanLogs(context)).candidates.filter(({ ready }) => ready);
    expect(listProjects(context.db).map(({ name }) => name)).toEqual(['shop']);
    expect(ready).toMatchObject([{ conversations: 8 }]);
  });
});

describe('a log saved again in another shape', () => {
  it.each([
    ['one JSON array', (records) => JSON.stringify(records, null, 2), 'json'],
    ['one JSON array', (records) => JSON.stringify(records), 'jsonl'],
    ['indented JSON', (records) => records.map((record) => JSON.stringify(record, null, 2)).join('\n'), 'jsonl'],
    ['end in CR alone', (records) => jsonl(records).replaceAll('\n', '\r'), 'jsonl'],
    ['UTF-16', (records) => Buffer.from(`\ufeff${jsonl(records)}`, 'utf16le'), 'jsonl'],
  ])('is named with its cause: %s (%#)', async (cause, save, extension) => {
    const box = sandbox();
    const files = [claude, codex, gemini].map((agent, day) => {
      const records = box
        .read(agent(box, day))
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      return box.write(`saved/${day}.${extension}`, save(records));
    });
    const { problems } = await readLogs(await box.context({ logs: [join(box.root, 'saved')] }));
    expect(problems).toEqual(files.map((file) => ({ file, message: expect.stringContaining(cause) })));
  });
});
