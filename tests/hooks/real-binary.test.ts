import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readDeliveries } from '../../src/hooks/ledger.js';
import { readLogs } from '../../src/logs/ingest.js';
import { afterConversation } from '../../src/runs/night/after-conversation.js';
import { eventsOfKind } from '../../src/store/conversations.js';
import { converse, hasClaude, skillListing } from '../support/real-claude.js';
import { missedEdit, NO_TABLE, slowFailure, taught } from './fixture.js';

const LESSONS = 'Lessons from earlier conversations in shop';
const hintsIn = ({ prompt }) => prompt.match(/This error is known .*\n.*/g) ?? [];
const bash = (command) => ({ tool: 'Bash', input: { command } });
const DONE = { text: 'done' };

async function withFailingMake() {
  const box = await taught(slowFailure, missedEdit);
  chmodSync(box.write(join(box.bin, 'make'), `#!/bin/sh\necho '${NO_TABLE}' >&2\nexit 1\n`), 0o755);
  const run = (cwd, script, args = []) =>
    converse(box, { cwd, script: [...script, DONE], args: ['--allowedTools', 'Bash,Edit,Read', ...args] });
  return { ...box, run };
}

describe.skipIf(!hasClaude)('with the real Claude Code binary', () => {
  it('lessons reach the model, hints follow a failed command and a refused edit, and none is mined', async () => {
    const box = await withFailingMake();
    const file_path = box.write(join(box.project, 'a.go'), 'one\n');
    const edit = [
      { tool: 'Read', input: { file_path } },
      { tool: 'Edit', input: { file_path, old_string: 'x', new_string: 'y' } },
    ];
    const stream = ['--output-format', 'stream-json', '--verbose'];
    const { requests, stdout } = await box.run(box.project, [bash('make test'), bash('make test'), ...edit], stream);
    expect(requests[0].prompt).toContain(LESSONS);
    expect(requests.map((request) => hintsIn(request).length)).toEqual([0, 1, 1, 1, 2]);
    expect(hintsIn(requests[4])).toEqual([expect.stringContaining('seed-db.sh'), expect.stringContaining('tabs')]);
    expect(stdout).toContain('New skill: shop-lessons');
    expect(requests[4].raw).not.toContain('New skill');

    const context = await box.context();
    await readLogs(context);
    const typed = eventsOfKind(context.db, 'prompt').filter(({ conversation }) => !conversation.startsWith('talk-'));
    expect(typed.map(({ text }) => text)).toEqual(['hello']);
    expect(
      readDeliveries(context)
        .map(({ via }) => via)
        .sort(),
    ).toEqual(['hint', 'hint', 'start', 'start']);
  });

  it('a hint follows a piped failure, and another project gets nothing', async () => {
    const box = await withFailingMake();
    const piped = bash('make test 2>&1 | tail -3');
    expect(hintsIn((await box.run(box.project, [piped])).requests[1])).toEqual([expect.stringContaining('seed-db.sh')]);
    const { prompt } = (await box.run(box.other, [piped, bash('make test')])).requests[2];
    expect(prompt).toContain(NO_TABLE);
    expect(prompt).not.toMatch(/seed-db|Lessons from/);
  });

  it('lists remember and not design-loop, and a call of remember needs no permission', async () => {
    const box = await taught();
    const listing = await skillListing(box, box.other);
    expect(Object.keys(listing).filter((name) => name.startsWith('auto:'))).toEqual(['auto:remember']);
    const call = { tool: 'Skill', input: { skill: 'auto:remember', args: 'Build the feed before the site.' } };
    const { requests } = await converse(box, { cwd: box.other, script: [call, DONE] });
    expect(requests[1].prompt).toContain('This call is the nomination');
    const later = await box.context({ asOf: Date.now() + 60_000 });
    await readLogs(later);
    expect(await afterConversation(later, { writer: 'offline' })).toBeDefined();
  });
});
