import { expect, it } from 'vitest';
import { readLogs } from '../../../src/logs/ingest.js';
import { usualPlaces } from '../../../src/logs/places.js';
import { sandbox } from '../../support/sandbox.js';

it("follows each agent's own setting for where it keeps its files", async () => {
  const env = {
    CLAUDE_CONFIG_DIR: '/a',
    CODEX_HOME: '/b',
    GEMINI_CLI_HOME: '/c',
    XDG_DATA_HOME: '/d',
    OPENCODE_DB: 'e.db',
  };
  expect(usualPlaces(await sandbox(env).context())).toEqual([
    '/a/projects',
    '/a/raw/conversations',
    '/b/sessions',
    '/b/archived_sessions',
    '/c/.gemini/tmp',
    '/c/.cache/.gemini/tmp',
    '/d/opencode/e.db',
    '/d/opencode/storage/session',
  ]);
});

it('reads Markdown in raw/conversations, but not the notes that agents keep beside their logs', async () => {
  const box = sandbox();
  const log = '## User\n\nbuild\n\n## Assistant\n\n```bash\nmake\n```\n';
  box.write('home/.claude/raw/conversations/a.md', log);
  box.write('home/.claude/projects/-srv-shop/memory/b.md', log);
  box.write('home/.gemini/tmp/shop/tool-outputs/c.txt', log);
  expect(await readLogs(await box.context())).toMatchObject({ files: 1, conversations: 1, commands: 1 });
});
