import { truncateSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readLogs } from '../../../src/logs/ingest.js';
import { sandbox } from '../../support/sandbox.js';
import { eventsIn, eventsOfGrowing } from './read.js';

const fence = (language, body, marks = '```') => `${marks}${language}\n${body}\n${marks}`;
const page = (...blocks) => `${blocks.join('\n\n')}\n`;
const read = (text, name = 'log.md') => eventsIn(sandbox().write(name, text));
const answer = (...blocks) => read(page('## User', 'ship it', '## Assistant', ...blocks));

const RELEASE = page(
  '# Release',
  '**Date:** 2026-03-02\n**Project:** `/srv/shop`',
  '## User',
  'Cut a release. Not like this:',
  fence('bash', 'npm publish --force'),
  '## Assistant',
  'Testing first.',
  fence('bash', 'npm test'),
  fence('text', '## User\n3 failed\nExit code: 1'),
  fence('console', '$ npm ci\nadded 4 packages\n$ npm test \\\n  -- --run'),
  'Green now.',
  '## User',
  'Thanks',
  '## Assistant',
  'Any time.',
);

describe('plain Markdown', () => {
  it('gives prompts, commands with their output, and one reply for each prompt', async () => {
    const log = await read(RELEASE);
    expect(log.conversations()).toMatchObject([{ folder: '/srv/shop', rendered: true }]);
    expect(log.events()).toMatchObject([
      { kind: 'prompt', at: Date.parse('2026-03-02') },
      { command: 'npm test', outcome: 'failed' },
      { command: 'npm ci', outcome: 'unknown', output: 'added 4 packages' },
      { command: 'npm test \\\n  -- --run', outcome: 'unknown' },
      { kind: 'reply', text: 'Green now.' },
      { kind: 'prompt', text: 'Thanks' },
      { kind: 'reply', text: 'Any time.' },
    ]);
  });

  it('gives the same events with CRLF and a byte-order mark, and when read as it grows', async () => {
    const whole = (await read(RELEASE)).events();
    expect((await read(`\ufeff${RELEASE.replaceAll('\n', '\r\n')}`)).events()).toEqual(whole);
    expect((await eventsOfGrowing(sandbox(), 'log.md', RELEASE)).events()).toEqual(whole);
  });

  it.each([
    ['# USER\n', '# ASSISTANT\n'],
    ['### 👤 Human (10:02)\n', '### 🤖 Claude (10:03)\n'],
    ['## 1. User\n', '### Turn 2 - Assistant\n'],
    ['## [2026-03-02 10:00:00] User\n', '## Assistant — 2026-03-02T10:00:05Z\n'],
    ['## User message 1:\n', '## Assistant (Build · sonnet · 3.2s)\n'],
    ['## User: ', '## Assistant:\n'],
    ['**User:** ', '**Claude:**\n'],
    ['**You** (10:02): ', '🤖 **AI**\n'],
    ['User: ', 'Assistant:\n'],
    ['用户：', '助手：\n'],
    ['## ユーザー\n', '## アシスタント\n'],
    ['## 사용자\n', '## 어시스턴트\n'],
    ['## Пользователь\n', '## Ассистент\n'],
    ['## Usuário\n', '## Assistente\n'],
  ])('knows the speakers %j and %j', async (user, agent) => {
    const log = await read(page(`${user}deploy`, agent + fence('bash', 'make deploy')));
    expect([log.prompts(), log.commands()]).toEqual([['deploy'], ['make deploy']]);
  });

  it.each([
    fence('zsh', 'make'),
    fence('Shell', '# build\nmake'),
    fence('sh', 'make', '~~~'),
    fence('bash title="x"', '$ make', '`````'),
    fence('', '$ make'),
    '1. Build:\n\n   ```bash\n   make\n   ```',
    '• **Bash** `make`\n  _Build it_',
    `**Tool: bash**\n\n**Input:**\n${fence('json', '{"command": "make"}')}`,
    `\`\`\`\nTool: bash\n\n**Input:**\n${fence('json', '{"command": "make"}')}\n\n**Output:**\n${fence('', 'ok')}\n\`\`\``,
    `### Tool: Bash\n\n${fence('', 'make')}`,
    JSON.stringify([{ type: 'tool_use', id: 't', name: 'Bash', input: { command: 'make' } }], null, 2),
  ])('finds the command in %j', async (block) => {
    const log = await answer(block, '## User', 'next');
    expect([log.commands(), log.prompts()]).toEqual([['make'], ['ship it', 'next']]);
  });

  it("reads Copilot CLI's cards, which may follow the prompt directly", async () => {
    const rule = '---\n\n<sub>⏱️ 20s</sub>';
    const log = await read(
      page(
        ...['# 🤖 Copilot CLI Session', '### 👤 User', 'fix it', rule],
        ...['### ✅ `bash`', '**Build**', '$ make \\\n  all', fence('', '$ cc\n<exited with exit code 2>'), rule],
        ...['### ✅ `edit`', '**/srv/a.c**', '/srv/a.c', fence('', 'File updated.'), rule, '### 💬 Copilot', 'Fixed.'],
      ),
    );
    expect(log.events()).toMatchObject([
      { text: 'fix it' },
      { command: 'make \\\n  all', outcome: 'failed' },
      { path: '/srv/a.c', outcome: 'ok' },
      { text: 'Fixed.' },
    ]);
  });

  it("takes tool results filed under the user's name for results", async () => {
    const calls = ['a', 'b'].map((id) => ({ type: 'tool_use', id, name: 'Bash', input: { command: `make ${id}` } }));
    const results = [
      { type: 'tool_result', tool_use_id: 'b', is_error: true, content: "The user doesn't want to proceed" },
      { type: 'tool_result', tool_use_id: 'a', content: 'built' },
    ];
    const log = await answer(JSON.stringify(calls), '## User', JSON.stringify(results));
    expect(log.prompts()).toEqual(['ship it']);
    expect(log.outcomes()).toEqual([
      ['make a', 'ok'],
      ['make b', 'denied'],
    ]);
  });

  it('takes a fence that echoes a script for output', async () => {
    const log = await answer(fence('bash', 'bun run test'), fence('', '$ vitest run\n4 passed'));
    expect(log.ofKind('command')).toMatchObject([{ command: 'bun run test', output: '$ vitest run\n4 passed' }]);
  });

  it('leaves out commands that were only suggested', async () => {
    expect((await answer('You can publish it with:', fence('bash', 'npm publish'))).commands()).toEqual([]);
    const text = page('## User', 'go', '## Assistant', 'Later:', fence('bash', 'npm publish'), '• **Bash** `make`');
    expect((await eventsOfGrowing(sandbox(), 'log.md', text)).commands()).toEqual(['make']);
  });

  it('finds no speaker inside an answer, a heredoc or a nested fence', async () => {
    const commit = 'git commit -m "$(cat <<\'EOF\'\nFix `a`\n\n## User\nEOF\n)"';
    const log = await answer(
      '### User\n\n**User:** admin\n\n## User guide',
      `• **Bash** \`${commit}\``,
      fence('markdown', `## User\n\n${fence('bash', 'rm -r x')}`),
    );
    expect([log.prompts(), log.commands()]).toEqual([['ship it'], [commit]]);
  });

  it('recovers from a fence that is never closed', async () => {
    const log = await read(page('## User', 'see\n```\ntrace', '## Assistant', fence('bash', 'make')));
    expect(log.commands()).toEqual(['make']);
  });

  it('takes a slash command for the use of a skill', async () => {
    const log = await read(page('## User', '/release minor', '## Assistant', fence('bash', 'make')));
    expect(log.events()).toMatchObject([{ kind: 'skill', name: 'release', args: 'minor' }, { command: 'make' }]);
  });

  it.each([
    ['a manual', page('# Tool', '## Install', fence('bash', 'npm i'), '## User guide', 'Run it.')],
    ['a list of roles', page('# Roles', '## User', 'Can read.', '## Agent', 'Can answer tickets.')],
    ['setup notes', page('# Setup', '## Needs', 'Node.', '## User', 'Add one.', '## Claude', fence('sh', 'npm i'))],
    ['an example', page('# Bot', '## Example', '**User:** hi', '**Assistant:**', fence('bash', 'ls'))],
    ['a quoted log', page('# Format', fence('markdown', RELEASE, '````'))],
  ])('finds nothing in %s', async (_, text) => {
    expect((await read(text)).events()).toEqual([]);
  });

  it.each([
    ['**Date:** Friday, December 05, 2025\n**Time:** 6:49:02 PM', 'a.md', new Date(2025, 11, 5, 18, 49, 2)],
    ['---\ndate: 2026-03-02T10:00:00+02:00\n---', 'a.md', new Date('2026-03-02T08:00Z')],
    ['| Date | 2.3.2026 |', 'a.md', new Date('2026-03-02')],
    ['日期：2026年3月2日', 'a.md', new Date('2026-03-02')],
    ['**Date:** 01/02/2026', '20260201-091500.md', new Date(2026, 1, 1, 9, 15)],
    ['', '2026/03/02/a.md', new Date('2026-03-02')],
  ])('dates a log from %j or its name %s', async (header, name, date) => {
    const log = await read(page(header, '## User', 'go', '## Assistant', 'Done.'), name);
    expect(log.events()[0].at).toBe(date.getTime());
  });

  it('counts copies once, and look-alike conversations apart', async () => {
    const box = sandbox();
    const id = '8970bb73-0000-4000-8000-000000000001';
    const count = async (...files) => (await eventsIn(...files.map((file) => box.write(...file)))).conversations();
    const named = `**Session ID:** ${id}\n${RELEASE}`;
    expect(await count(['a.md', named], ['b.md', named])).toMatchObject([{ id }]);
    expect(await count(['one/a.md', RELEASE], ['two/a.md', RELEASE])).toHaveLength(1);
    expect(await count(['monday.md', RELEASE], ['tuesday.md', RELEASE])).toHaveLength(2);
    expect(await count(['2026-03-02/a.md', RELEASE], ['2026-03-03/a.md', RELEASE])).toHaveLength(2);
  });

  it('refuses a file over the size limit, and reads the others', async () => {
    const box = sandbox();
    box.write('logs/good.md', RELEASE);
    truncateSync(box.write('logs/huge.md', RELEASE), 129 * 2 ** 20);
    const summary = await readLogs(await box.context({ logs: [`${box.root}/logs`] }));
    expect(summary).toMatchObject({ conversations: 1, problems: [{ message: expect.stringContaining('128 MB') }] });
  });
});
