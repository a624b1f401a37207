import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { oneLine } from '../../../src/common/text/cut.js';
import { readLogs } from '../../../src/logs/ingest.js';
import { corpus, hasCorpus, sandbox } from '../../support/sandbox.js';
import { eventsIn } from './read.js';

const samples = join(corpus, 'formats');
const expected = hasCorpus ? Object.entries(JSON.parse(readFileSync(join(samples, 'expected.json'), 'utf8'))) : [];

describe.skipIf(!hasCorpus)('public samples of every format', () => {
  it.each(expected)('counts %s as expected', async (name, { firstCommand, ...counts }) => {
    const path = join(samples, name);
    const { conversations, prompts, commands, problems } = await readLogs(await sandbox().context({ logs: [path] }));
    expect({ conversations, prompts, commands, problems }).toEqual({ ...counts, problems: [] });

    const [first = null] = (await eventsIn(path)).commands();
    expect(first && name.startsWith('claude-export') ? oneLine(first) : first).toBe(firstCommand);
  });

  it.each([
    ['a SpecStory conversation saved under two names', 'specstory', { conversations: 3, prompts: 8, commands: 41 }],
    ['an OpenCode session that is both exported and stored', 'opencode', { conversations: 4, prompts: 5, commands: 4 }],
  ])('counts %s once', async (_, folder, counts) => {
    expect(await readLogs(await sandbox().context({ logs: [join(samples, folder)] }))).toMatchObject(counts);
  });
});
