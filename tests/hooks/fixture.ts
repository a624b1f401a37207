import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Transcript } from '../../demo/transcript.js';
import { acceptDrafts } from '../../src/curate/proposals/decide.js';
import { runNight } from '../../src/runs/night/night.js';
import { sandbox } from '../support/sandbox.js';

export const DAY = 86_400_000;
export const START = Date.parse('2026-03-02T10:00Z');
export const NO_TABLE = 'error: no such table: "orders_v2"';
export const NO_TARGET = "error: unrecognized subcommand 'make'";

const WORK = [
  'invoice totals',
  'basket badge',
  'refund mail',
  'stock alarm',
  'gift wrap',
  'tax rounding',
  'login form',
];

/** A sandbox with two repositories. Conversations are held in `shop`. */
export function shop(env = {}) {
  const box = sandbox(env);
  const [project, other] = ['shop', 'blog'].map((name) => join(box.root, name));
  for (const folder of [project, other]) box.write(join(folder, '.git/HEAD'), 'ref: refs/heads/main\n');
  const talk = (day, ...parts) => {
    const begun = new Transcript({ id: `talk-${day}`, at: START + day * DAY, cwd: project });
    return parts.reduce((sofar, part) => part(sofar, day), begun.prompt(`${WORK[day % 7]} ${day}`)).save(box.logs);
  };
  const talks = (from, to, ...parts) => {
    for (let day = from; day < to; day++) talk(day, ...parts);
  };
  /** A night after that day's conversation, whose drafts are accepted. */
  const night = async (day) => {
    const context = await box.context({ asOf: day === undefined ? undefined : START + day * DAY + DAY / 2 });
    const result = await runNight(context, { writer: 'offline' });
    await acceptDrafts(context);
    return { context, ...result };
  };
  /** Runs a hook as Claude Code would, and gives what it printed. */
  const hook = (script, event, more = {}) => {
    const path = join(box.library, 'hooks/hook.sh');
    if (!existsSync(path)) return {};
    const input = typeof event === 'string' ? event : JSON.stringify({ session_id: 'one', cwd: project, ...event });
    const { stdout, stderr, status } = spawnSync('/bin/sh', [path, script], {
      input,
      env: { ...box.env, ...more },
      encoding: 'utf8',
    });
    if (status !== 0 || stderr) throw new Error(`The hook exited with ${status}: ${stderr}`);
    const reply = JSON.parse(stdout || '{}');
    return { model: reply.hookSpecificOutput?.additionalContext, person: reply.systemMessage };
  };
  const start = (event = {}, more = {}) =>
    hook('start', { hook_event_name: 'SessionStart', source: 'startup', ...event }, more);
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  const failed = (command, error, event = {}) =>
    hook('hint', { hook_event_name: 'PostToolUseFailure', ...bash(command), error, ...event }).model;
  const passed = (command, stdout, event = {}) =>
    hook('hint', { hook_event_name: 'PostToolUse', ...bash(command), tool_response: { stdout }, ...event }).model;
  return { ...box, project, other, talk, talks, night, hook, start, failed, passed };
}

/** It takes the agent some steps to find the cure. */
export const slowFailure = (talk) =>
  talk
    .fail('make test', NO_TABLE)
    .run('ls db', 'schema.sql')
    .run('grep -r orders_v2 db', 'db/schema.sql:3')
    .run('./scripts/seed-db.sh', 'done')
    .run('make test', '12 passed');

export const quickCure = (talk) =>
  talk.fail('make test', NO_TABLE).run('./scripts/seed-db.sh', 'done').run('make test', '12 passed');

/** The next step cures it. */
export const wrapperFailure = (talk) => talk.fail('trim make lint', NO_TARGET, 2).run('make lint', 'All checks passed');

export const missedEdit = (talk, day) => {
  const path = `src/part${day}.go`;
  const error = '<tool_use_error>String to replace not found in file.\nString: \tx</tool_use_error>';
  return talk
    .tool('Edit', { file_path: join(talk.cwd, path) }, error, true)
    .run(`sed -n 1,9p ${path}`, 'x')
    .edit(path);
};

export const noTrouble = (talk) => talk.run('make lint', 'All checks passed');

/** A sandbox in which the lessons of six conversations have been published. */
export async function taught(...parts) {
  const box = shop();
  box.talks(0, 6, ...(parts.length > 0 ? parts : [slowFailure, wrapperFailure]));
  return { ...box, taughtIn: (await box.night(5)).context };
}
