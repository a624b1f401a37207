import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../common/collections.js';
import type { Conversation } from '../../common/events.js';
import { readTextIfPresent } from '../../common/files.js';
import { digest } from '../../common/text/hash.js';
import { briefedNeedles } from '../../hooks/briefing.js';
import { notesOn } from '../../hooks/ledger.js';
import type { Context } from '../../store/context.js';
import type { Delivery } from '../../store/deliveries.js';
import type { ToolCall } from './calls.js';

// The hooks themselves are run, on what Claude Code would have sent them, so nothing counts that they would not do.

export interface Given extends Delivery {
  /** For a hint: the call that it followed, and its words. */
  call?: ToolCall;
  text?: string;
}

export function giveLessons(context: Context, conversations: Conversation[]): Given[] {
  return [...groupBy(conversations, ({ folder }) => folder)].flatMap(([cwd, same]) => {
    const session = digest(`start ${same[0]?.id}`);
    runHook(context, 'start', { session_id: session, cwd, hook_event_name: 'SessionStart', source: 'startup' });
    return notesOn(context, session).flatMap((note) => same.map(({ id }) => ({ ...note, conversation: id })));
  });
}

export function giveHints(context: Context, calls: ToolCall[]): Given[] {
  const needles = briefedNeedles(context);
  // Only to save starting a process for every call.
  const mayMatch = ({ output }: ToolCall): boolean => {
    const plain = output.includes('\x1b') ? stripVTControlCharacters(output) : output;
    return needles.some((needle) => plain.includes(needle));
  };
  return calls.filter(mayMatch).flatMap((call) => {
    const { conversation } = call.episode;
    const session = digest(conversation);
    const text = runHook(context, 'hint', { session_id: session, cwd: call.folder, ...eventFor(call) });
    const note = text ? notesOn(context, session).at(-1) : undefined;
    return note ? [{ ...note, conversation, call, text }] : [];
  });
}

function eventFor({ step, failed, command, output }: ToolCall): object {
  if (step.kind !== 'command') {
    const response = `<tool_use_error>${output.replace('<tool_use_error>', '')}`;
    return { hook_event_name: 'PostToolBatch', tool_calls: [{ tool_response: response }] };
  }
  const call = { tool_name: 'Bash', tool_input: { command } };
  return failed
    ? { hook_event_name: 'PostToolUseFailure', ...call, error: output }
    : { hook_event_name: 'PostToolUse', ...call, tool_response: { stdout: output } };
}

/** What it tells the model. */
function runHook({ paths }: Context, script: 'start' | 'hint', event: object): string | undefined {
  const hook = join(paths.library, 'hooks', 'hook.sh');
  if (readTextIfPresent(hook) === undefined) return undefined;
  const options = { input: JSON.stringify(event), env: { HOME: paths.home }, encoding: 'utf8' } as const;
  const { stdout } = spawnSync('/bin/sh', [hook, script], options);
  return stdout ? JSON.parse(stdout).hookSpecificOutput?.additionalContext : undefined;
}
