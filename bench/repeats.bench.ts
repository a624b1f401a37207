import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../src/common/collections.js';
import type { Replay } from '../src/runs/replay/replay.js';
import {
  atLeast,
  atMost,
  cli,
  corpus,
  type Figure,
  hasCorpus,
  inScratchFolder,
  measureNode,
  median,
  NO_CORPUS,
} from './measure.js';

const SETS = ['chkit', 'context-evaluator', 'cc-backend', 'cee'];
const RUNS = 41;
/** Claude Code cuts a command's output at this many characters. */
const LONGEST_OUTPUT = 'compiling "module" 17 of 400: ok\n'.repeat(1000).slice(0, 30_000);

/** What replay covers on each real set, and what the hooks add to a conversation's start and to a tool call. */
export default async function measure(): Promise<Figure[]> {
  return hasCorpus ? [...(await inScratchFolder(coverage)), ...(await inScratchFolder(hookTimes))] : NO_CORPUS;
}

function coverage(home: string): Figure[] {
  const sets = SETS.map((name) => {
    const { stdout, seconds } = measureNode([cli, 'replay', '--json', '--logs', join(corpus, 'logs', name)], home, {
      TZ: 'UTC',
    });
    return { name, seconds, ...(JSON.parse(stdout) as Replay) };
  });
  const total = (key: 'repeats' | 'forewarned' | 'hinted' | 'hints' | 'wrongHints'): number =>
    sum(sets.map((set) => set[key]));
  return [
    ...sets.map(({ name, repeats, forewarned, hinted, hints, wrongHints, seconds }) => ({
      name: `replay of ${name}`,
      value: `${repeats} repeats, ${forewarned} forewarned, ${hinted} hinted; ${wrongHints} of ${hints} hints wrong; ${seconds.toFixed(1)} s`,
    })),
    atLeast('repeats covered, in all', (100 * (total('forewarned') + total('hinted'))) / total('repeats'), 70, '%', 1),
    atMost('hints wrong, in all', (100 * total('wrongHints')) / total('hints'), 5, '%', 1),
  ];
}

function hookTimes(home: string): Figure[] {
  measureNode([cli, '--now', '--writer', 'offline', '--logs', join(corpus, 'logs', 'context-evaluator')], home);
  measureNode([cli, 'accept', '--all'], home);
  const library = join(home, '.claude', 'skills', 'auto');
  const { hooks } = JSON.parse(readFileSync(join(library, 'hooks', 'hooks.json'), 'utf8'));
  const rows = readFileSync(join(home, 'state', 'hooks', 'briefing'), 'utf8')
    .split('\n')
    .map((row) => row.split('\t'));
  const cwd = rows.find(([kind]) => kind === 'folder')?.[1];
  const [, , , , , , needle, program] = rows.find((row) => row[0] === 'hint' && row[5] === 'command') ?? [];

  // The registered command, in a shell, as Claude Code starts it. Each run is a conversation of its own.
  const time = (name: string, event: object, speaks: boolean): number =>
    median(
      Array.from({ length: RUNS }, (_, run) => {
        const input = JSON.stringify({ session_id: `${name}-${run}`, cwd, hook_event_name: name, ...event });
        const started = performance.now();
        const env = { HOME: home, CLAUDE_PLUGIN_ROOT: library, PATH: '/usr/bin:/bin' };
        const { stdout } = spawnSync('/bin/sh', ['-c', hooks[name][0].hooks[0].command], { input, env });
        if (stdout.length > 0 !== speaks) throw new Error(`The ${name} hook printed "${stdout}".`);
        return performance.now() - started;
      }),
    );
  const call = (stdout: string): object => ({
    tool_name: 'Bash',
    tool_input: { command: `${program} | tail -1000` },
    tool_response: { stdout },
  });
  const quiet =
    time('PostToolUse', call(LONGEST_OUTPUT), false) +
    time('PostToolBatch', { tool_calls: [call(LONGEST_OUTPUT)] }, false);
  return [
    atMost('both hooks on a call with 30 KB that matches nothing', quiet, 20, ' ms', 1),
    atMost(
      'hook on such a call that gets a hint',
      time('PostToolUse', call(`${LONGEST_OUTPUT}${needle}`), true),
      100,
      ' ms',
      1,
    ),
    atMost('hook at the start', time('SessionStart', { source: 'startup' }, true), 100, ' ms', 1),
  ];
}
