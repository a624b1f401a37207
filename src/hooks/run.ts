import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { hooksPaths } from '../common/paths.js';
import type { Context } from '../store/context.js';
import { EVENTS } from './install.js';

/** What Claude Code sends to a hook. */
export interface HookEvent {
  session_id: string;
  cwd: string;
  hook_event_name: string;
  tool_name?: string;
  [field: string]: unknown;
}

/** Runs the library's own scripts on one event. `text` is what the model would read. */
export function runHook({ paths }: Context, event: HookEvent): { text: string; stopped: boolean } {
  const { moment, matcher } = EVENTS[event.hook_event_name] ?? {};
  if (!moment || (matcher && !matcher.split('|').includes(event.tool_name ?? ''))) return { text: '', stopped: false };
  const { stdout } = spawnSync('/bin/sh', [join(paths.library, 'hooks', 'hook.sh'), moment], {
    input: JSON.stringify(event),
    env: { HOME: paths.home, PATH: '/usr/bin:/bin', HARVEST_HOOKS_FOLDER: hooksPaths(paths).folder },
    encoding: 'utf8',
  });
  const reply = JSON.parse(stdout || '{}').hookSpecificOutput ?? {};
  const stopped = reply.permissionDecision === 'deny';
  return { text: (stopped ? reply.permissionDecisionReason : reply.additionalContext) ?? '', stopped };
}
