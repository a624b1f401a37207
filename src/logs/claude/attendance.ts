import type { ClaudeRecord } from './records.js';

/** What a log has shown so far of whether a person was there. */
export interface Attendance {
  entrypoint?: string;
  prompts: number;
  /** Someone typed at the terminal, interrupted, or answered. */
  isCertain?: boolean;
  /** A program sent a message in the person's place. */
  hasProgram?: boolean;
  usesTools?: boolean;
  /** A prompt came after an answer, and not at once. */
  hasPause?: boolean;
  /** Nobody would have been asked before a call. */
  asksNobody?: boolean;
}

const SCRIPTS = new Set(['sdk-cli', 'mcp', 'claude-code-github-action']);
const SDKS = new Set(['sdk-ts', 'sdk-py']);
/** Nobody reads an answer and types the next prompt in this time. */
const AT_ONCE_MS = 1000;
/** Tools run their background sessions in a hidden folder of their own. */
const TOOL_FOLDER = /^(?!.*worktree).*[/\\]\.\w/;

export function isScripted({ entrypoint = '', origin }: ClaudeRecord): boolean {
  return SCRIPTS.has(entrypoint) && origin?.kind !== 'human';
}

/** `waited` is the time since the agent's last words, if it had said any. */
export function notePrompt(attendance: Attendance, record: ClaudeRecord, waited: number | undefined): void {
  const isAtOnce = waited !== undefined && waited > 0 && waited < AT_ONCE_MS;
  if (attendance.prompts++ > 0 && !isAtOnce) attendance.hasPause = true;
  if (record.permissionMode === 'bypassPermissions' || record.permissionMode === 'dontAsk')
    attendance.asksNobody = true;
  const isDriven = isScripted(record) || SDKS.has(record.entrypoint ?? '');
  if (!isDriven || record.origin?.kind === 'human') attendance.isCertain = true;
}

/** Editors and scripts come through the same SDK, so there the conversation's course has to tell them apart. */
export function isHeadless(attendance: Attendance, folder: string): boolean {
  const { entrypoint = '', prompts, isCertain, hasProgram = false, usesTools, hasPause, asksNobody } = attendance;
  if (isCertain) return false;
  if (!SDKS.has(entrypoint)) return hasProgram || SCRIPTS.has(entrypoint);
  if (!usesTools || prompts === 0) return true;
  return !hasPause && (entrypoint === 'sdk-py' || prompts > 2 || asksNobody === true || TOOL_FOLDER.test(folder));
}
