import { posix } from 'node:path';
import type { LoggedEntry } from '../common/recorder.js';

const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|turn_aborted|user_shell_command|user_action|subagent_notification|hook_prompt|goal_context|heartbeat)\b)/;
const SKILL = /^\s*<skill>\s*<name>([^<]+)<\/name>\s*(?:<path>([^<]+)<\/path>)?/;
/** The editor extension and the app put open files and selections above this heading. */
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;

/** What a message in the user's name is: a typed prompt, the text of a `$skill`, or context that Codex added. */
export function codexUserEntry(text: string): LoggedEntry | undefined {
  const [, name, path] = SKILL.exec(text) ?? [];
  if (name) return { kind: 'skill', name, dir: path && posix.dirname(path), expanded: true };
  if (INJECTED.test(text)) return undefined;
  return { kind: 'prompt', text: text.split(REQUEST_HEADING).at(-1) ?? '' };
}
