import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readDeliveries } from '../../src/hooks/ledger.js';
import { readLogs } from '../../src/logs/ingest.js';
import { eventsOfKind } from '../../src/store/conversations.js';
import { lesson } from '../support/lesson.js';
import { converse, hasClaude, skillListing } from '../support/real-claude.js';
import { ALL, hooked, NO_TABLE, STOP } from './support.js';

const HINT = lesson({ advice: 'Lint takes a minute.', trigger: { kind: 'command', patterns: ['make lint'] } });
const REFUSED = lesson({
  advice: 'Indent with tabs.',
  trigger: { kind: 'output' },
  errors: ['String to replace not found'],
});
const LESSONS = [...ALL, HINT, REFUSED];
const NAMES = ['stop', 'start', 'output', 'prompt', 'edit', 'command', 'refused'];
const DONE = { text: 'done' };
const bash = (command) => ({ tool: 'Bash', input: { command } });
const heard = ({ prompt }) => NAMES.filter((_, n) => prompt.includes(LESSONS[n].advice));

/** Its `make` notes each run, and `make db` fails. */
async function withMake() {
  const box = await hooked(LESSONS);
  const runs = box.write('runs', '');
  const make = `#!/bin/sh\necho "$1" >>'${runs}'\n[ "$1" != db ] || { echo '${NO_TABLE}' >&2; exit 1; }\n`;
  chmodSync(box.write(join(box.bin, 'make'), make), 0o755);
  const args = ['--allowedTools', 'Bash,Edit,Read,Agent', '--output-format', 'stream-json', '--verbose'];
  const run = (cwd, script) => {
    mkdirSync(cwd, { recursive: true });
    return converse(box, { cwd, prompt: 'Cut a release', script, args, env: { HARVEST_HOME: undefined } });
  };
  return { ...box, run, runs: () => box.read(runs).split('\n').filter(Boolean) };
}

describe.skipIf(!hasClaude)('with the real Claude Code binary', () => {
  it('each trigger reaches the model, a stopped command runs on its retry, and another project gets nothing', async () => {
    const box = await withMake();
    const script = (folder) => {
      const file_path = box.write(join(folder, 'db/a.sql'), 'one\n');
      const read = { tool: 'Read', input: { file_path } };
      const edit = { tool: 'Edit', input: { file_path, old_string: 'x', new_string: 'y' } };
      return [bash('make test'), bash('make lint'), bash('make test'), bash('make db'), read, edit, DONE];
    };
    const { requests, stdout } = await box.run(box.shop, script(box.shop));
    const news = requests.map((request, n) =>
      heard(request).filter((name) => !n || !heard(requests[n - 1]).includes(name)),
    );
    expect(news).toEqual([['start', 'prompt'], ['stop'], ['command'], [], ['output'], ['edit'], ['refused']]);
    expect(box.runs()).toEqual(['lint', 'test', 'db']);
    expect(stdout).toContain('New skill: shop-lessons');
    expect(requests.at(-1).raw).not.toContain('New skill');

    await readLogs(box.open);
    expect(eventsOfKind(box.open.db, 'prompt').map(({ text }) => text)).toEqual(['Cut a release']);
    const vias = readDeliveries(box.open).map(({ via }) => via);
    expect(vias.sort()).toEqual(['command', 'edit', 'output', 'output', 'prompt', 'start', 'stop']);

    expect(heard((await box.run(box.blog, script(box.blog))).requests[6])).toEqual([]);
    expect(box.runs().slice(3)).toEqual(['test', 'lint', 'test', 'db']);
  });

  it('lists remember and not design-loop, and a call of remember needs no permission', async () => {
    const box = await hooked([]);
    expect(Object.keys(await skillListing(box)).filter((name) => name.startsWith('auto:'))).toEqual(['auto:remember']);
    const call = { tool: 'Skill', input: { skill: 'auto:remember', args: 'Build the feed before the site.' } };
    const { requests } = await converse(box, { script: [call, DONE] });
    expect(requests[1].prompt).toContain('the call is the nomination');
  });

  it('a subagent is stopped once for itself, after its parent was', async () => {
    const box = await withMake();
    const input = {
      description: 'Test',
      prompt: 'Try the tests',
      subagent_type: 'general-purpose',
      run_in_background: false,
    };
    const parent = [bash('make test parent'), { tool: 'Agent', input }];
    const child = [bash('make test'), bash('make test')];
    const seen = [];
    await box.run(box.shop, (request) => {
      if (request.prompt.includes('Cut a release')) return parent.shift() ?? DONE;
      seen.push({
        heard: heard(request),
        runs: box.runs().length,
        isTold: request.prompt.includes(`once:\n- ${STOP.advice}`),
      });
      return child.shift() ?? DONE;
    });
    expect(seen).toEqual([
      { heard: ['start'], runs: 0, isTold: false },
      { heard: ['stop', 'start'], runs: 0, isTold: true },
      { heard: ['stop', 'start'], runs: 1, isTold: true },
    ]);
  });
});
