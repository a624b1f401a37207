import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { uniqueBy } from '../../src/common/collections.js';
import { installPlugin } from '../../src/library/plugin.js';
import { refreshHooks } from '../../src/runs/refresh-hooks.js';
import { noteFolder, setProjects } from '../../src/store/folders.js';
import { lesson, publishLessons } from '../support/lesson.js';
import { sandbox } from '../support/sandbox.js';

/** Each awk on this machine. `original-awk` is the one that macOS has. */
export const AWKS = uniqueBy(
  ['original-awk', 'gawk', 'mawk', 'busybox', 'awk'].map((name) => `/usr/bin/${name}`).filter(existsSync),
  (path) => realpathSync(path),
);

export const NO_TABLE = 'error: no such table: "orders"';
export const STOP = lesson({
  advice: 'Run `make check`, since `make test` needs "a\\b" & ünïcode.',
  trigger: { kind: 'command', patterns: ['make test'] },
  stops: true,
});
export const START = lesson({ advice: 'Answer in British English.' });
export const OUTPUT = lesson({ advice: 'Seed the database.', trigger: { kind: 'output' }, errors: [NO_TABLE] });
export const PROMPT = lesson({
  advice: 'Tag before you publish.',
  trigger: { kind: 'prompt', phrases: ['a release'] },
});
export const EDIT = lesson({
  advice: 'Regenerate the client after changing a schema.',
  trigger: { kind: 'edit', globs: ['db/*.sql'], needs: { command: 'make client', file: 'client/**' } },
  stops: true,
});
export const ALL = [STOP, START, OUTPUT, PROMPT, EDIT];

export function useAwk(box, awk) {
  rmSync(join(box.bin, 'awk'));
  symlinkSync(awk, join(box.bin, 'awk'));
}

/** A sandbox whose library has these lessons, with the projects `shop` and `blog`, whose folders do not exist. */
export async function hooked(lessons = ALL, { awk = AWKS[0], settings, folders = {}, env } = {}) {
  const box = sandbox(env);
  useAwk(box, awk);
  if (settings) box.configure(settings);
  const context = await box.context();
  const [shop, blog] = ['shop', 'blog'].map((name) => join(box.root, name));
  const projects = new Map(Object.entries({ [shop]: 'shop', [blog]: 'blog', ...folders }));
  for (const path of projects.keys()) noteFolder(context.db, path, undefined);
  setProjects(context.db, projects);
  await installPlugin(context);
  await publishLessons(context, ...lessons);
  await refreshHooks(context);
  const skillFile = join(box.library, 'shop-lessons/SKILL.md');
  const rewrite = (from, to) => box.write(skillFile, box.read(skillFile).replace(from, to));
  return { ...box, ...agentIn(box, box.library, shop), open: context, shop, blog, skillFile, rewrite };
}

/** Runs a plugin's registered hooks as Claude Code would, with only HOME and PATH. Each step gives what the model reads. */
export function agentIn(box, plugin, cwd) {
  const invocation = (event, more) => {
    const { hooks } = JSON.parse(box.read(join(plugin, 'hooks/hooks.json')));
    const [{ matcher = '.*', hooks: registered }] = hooks[event.hook_event_name];
    const command = new RegExp(`^(?:${matcher})$`).test(event.tool_name) ? registered[0].command : 'true';
    const env = { HOME: box.home, PATH: box.bin, CLAUDE_PLUGIN_ROOT: plugin, ...more };
    const input = event.raw ?? JSON.stringify({ session_id: 'one', cwd, ...event });
    return ['/bin/sh', ['-c', command], { input, env, encoding: 'utf8' }];
  };
  const send = (event, more) => {
    const { stdout, stderr, status } = spawnSync(...invocation(event, more));
    if (status !== 0 || stderr) throw new Error(`The hook exited with ${status}: ${stderr}`);
    return JSON.parse(stdout || '{}');
  };
  const tell = (event) => {
    const reply = send(event).hookSpecificOutput ?? {};
    return (reply.permissionDecision === 'deny' ? reply.permissionDecisionReason : reply.additionalContext) ?? '';
  };
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  const starting = { hook_event_name: 'SessionStart', source: 'startup' };
  return {
    invocation,
    tell,
    news: (more) => send(starting, more).systemMessage,
    start: (event) => tell({ ...starting, ...event }),
    ask: (prompt, event) => tell({ hook_event_name: 'UserPromptSubmit', prompt, ...event }),
    before: (command, event) => tell({ hook_event_name: 'PreToolUse', ...bash(command), ...event }),
    failed: (command, error, event) =>
      tell({ hook_event_name: 'PostToolUseFailure', ...bash(command), error, ...event }),
    passed: (command, stdout = '', event = {}) =>
      tell({ hook_event_name: 'PostToolUse', ...bash(command), tool_response: { stdout, stderr: '' }, ...event }),
    file: (tool_name, path, event) => {
      const tool_input = { [tool_name === 'NotebookEdit' ? 'notebook_path' : 'file_path']: path };
      return tell({ hook_event_name: 'PostToolUse', tool_name, tool_input, tool_response: {}, ...event });
    },
  };
}
