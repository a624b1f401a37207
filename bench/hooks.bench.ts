import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LessonLine, Trigger } from '../src/common/lesson.js';
import { addLessons } from '../src/library/lesson-changes.js';
import { installPlugin } from '../src/library/plugin.js';
import { keepProjectOf } from '../src/logs/projects/find.js';
import { refreshHooks } from '../src/runs/refresh-hooks.js';
import { createContext } from '../src/store/context.js';
import { atMost, type Figure, inScratchFolder, median } from './measure.js';

const LESSONS = 200;
const RUNS = 41;
const LINE = 'compiling "module" 17 of 400: ok\n';
/** Claude Code cuts a command's output at this many characters. */
const LONGEST_OUTPUT = 30_000;

/** What the hooks add to a tool call, a prompt and a conversation's start, with 200 lessons in the project. */
export default function measure(): Promise<Figure[]> {
  return inScratchFolder(async (home) => {
    const cwd = join(home, 'shop');
    const context = await createContext({ env: { HOME: home } });
    await installPlugin(context);
    const lines = Array.from({ length: LESSONS }, (_, n) => lineFor(n));
    await addLessons(context, { project: keepProjectOf(context, cwd).name }, lines, []);
    await refreshHooks(context);
    context.close();
    const { library } = context.paths;
    const { hooks } = JSON.parse(readFileSync(join(library, 'hooks', 'hooks.json'), 'utf8'));

    // The registered command, in a shell, as Claude Code starts it. Each run is a conversation of its own.
    let sessions = 0;
    const time = (name: string, event: object, speaks = false): number =>
      median(
        Array.from({ length: RUNS }, () => {
          const input = JSON.stringify({ session_id: `s${sessions++}`, cwd, hook_event_name: name, ...event });
          const env = { HOME: home, CLAUDE_PLUGIN_ROOT: library, PATH: process.env.PATH };
          const started = performance.now();
          const { stdout } = spawnSync('/bin/sh', ['-c', hooks[name][0].hooks[0].command], { input, env });
          if (stdout.length > 0 !== speaks) throw new Error(`The ${name} hook printed "${stdout}".`);
          return performance.now() - started;
        }),
      );
    const bash = (command: string): object => ({ tool_name: 'Bash', tool_input: { command } });
    const afterwards = (call: object): number =>
      time('PostToolUse', call) + time('PostToolBatch', { tool_calls: [call] });
    const quietCall = (length: number): number => {
      const call = bash('cd api && npm run build -- --watch=false 2>&1 | tail -1000');
      const stdout = LINE.repeat(1000).slice(0, length);
      return time('PreToolUse', call) + afterwards({ ...call, tool_response: { stdout } });
    };
    const read = {
      tool_name: 'Read',
      tool_input: { file_path: join(cwd, 'src/a.ts') },
      tool_response: LINE.repeat(300),
    };
    return [
      atMost('all three hooks on a command that matches nothing, with 2 KB of output', quietCall(2000), 20, ' ms', 1),
      atMost('the same with 30 KB of output', quietCall(LONGEST_OUTPUT), 20, ' ms', 1),
      atMost('both hooks on a read that matches nothing', afterwards(read), 20, ' ms', 1),
      atMost(
        'hook on a prompt that matches nothing',
        time('UserPromptSubmit', { prompt: LINE.repeat(9) }),
        20,
        ' ms',
        1,
      ),
      atMost('hook that stops a command', time('PreToolUse', bash('npm run task0'), true), 100, ' ms', 1),
      atMost('hook at the start', time('SessionStart', { source: 'startup' }, true), 100, ' ms', 1),
    ];
  });
}

function lineFor(n: number): LessonLine {
  const triggers: Trigger[] = [
    { kind: 'command', patterns: [`npm run task${n}`] },
    { kind: 'command', patterns: [`npm run build -t${n}`], unless: ['--force'] },
    { kind: 'edit', globs: [`src/**/part${n}/*.{ts,tsx}`] },
    { kind: 'output' },
    n % 2 ? { kind: 'start' } : { kind: 'prompt', phrases: [`do job ${n}`] },
  ];
  const trigger = triggers[n % triggers.length] ?? { kind: 'start' };
  const errors = trigger.kind === 'command' || trigger.kind === 'output' ? [`cannot find module part${n}`] : [];
  const text = `Run \`npm run prepare${n}\` first, since the task needs the files that it generates.`;
  return { id: `c${n}`, author: 'harvested', text, trigger, errors, stops: true };
}
