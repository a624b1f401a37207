import type { Outcome } from '../../common/events.js';
import { parseJson } from '../../common/files.js';
import { isFields, parseBytes } from '../common/json.js';

/** The fields that we read. The format is no public API, so any of them may be missing or of another type. */
export interface ClaudeRecord {
  type?: string;
  uuid?: string;
  parentUuid?: string | null;
  sessionId?: string;
  timestamp?: string;
  cwd?: string;
  entrypoint?: string;
  promptSource?: string;
  permissionMode?: string;
  isSidechain?: boolean;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  origin?: { kind?: string };
  toolDenialKind?: string;
  toolUseResult?: unknown;
  message?: { content?: unknown; model?: string };
  attachment?: {
    type?: string;
    prompt?: unknown;
    filename?: unknown;
    commandMode?: string;
    origin?: { kind?: string };
  };
  operation?: string;
  content?: unknown;
}

export interface Block {
  type?: string;
  text?: unknown;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
}

const DENIED =
  /^(?:The user doesn't want to (?:proceed|take this action)|Permission (?:to use|for this)|Claude requested permissions|This (?:Bash )?command (?:requires approval|contains multiple)|User rejected|\[Request interrupted)/;
const UNFINISHED = /^(?:<tool_use_error>Cancelled|Command (?:running in|was manually) background)/;

export function parseRecord(json: Buffer | string): ClaudeRecord | undefined {
  const record = typeof json === 'string' ? parseJson(json) : parseBytes(json);
  return isFields(record) ? record : undefined;
}

export function blocksOf(content: unknown): Block[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter((block) => typeof block === 'object' && block !== null) : [];
}

export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return blocksOf(content)
    .filter(({ type, text }) => type === 'text' && typeof text === 'string')
    .map(({ text }) => text)
    .join('\n');
}

export function outcomeOf(record: ClaudeRecord, result: Block, output: string): Outcome {
  if (UNFINISHED.test(output)) return 'unknown';
  if (!result.is_error) return 'ok';
  // A hook's or the harness's block is logged as a denial too, and is told from a refusal by its text later.
  return record.toolDenialKind || DENIED.test(output) ? 'denied' : 'failed';
}

/** Older logs have no markers, so a record is a person's unless something shows that it is not. */
export function isFromPerson(record: ClaudeRecord): boolean {
  const origin = (record.attachment ?? record).origin?.kind ?? 'human';
  return (
    origin === 'human' &&
    record.promptSource !== 'system' &&
    !record.isMeta &&
    !record.isCompactSummary &&
    !record.isSidechain
  );
}
