import { statSync } from 'node:fs';
import { HarvestError } from '../common/errors.js';
import { readBytes } from './lines.js';
import type { EventSink, LogReader } from './reader.js';
import { readers } from './readers.js';
import { resavedProblem } from './resaved.js';
import type { Mark } from './watermark.js';

export interface FileRead {
  mark: Mark;
  bytes: number;
  skippedLines: number;
}

const HEAD_BYTES = 64 * 1024;
/** Other agents and exporters keep conversations in these, and no reader takes them. */
const FOREIGN = /\.(?:vscdb|pb|html?|gz|zip)$/i;
/** What agents keep beside their logs. */
const SIDE_FILE =
  /\.meta\.json$|\/(?:sessions-index|projects)\.json$|\/\.gemini\/tmp\/(?![^/]+\/chats\/)|\/\.specstory\/(?!history\/)|\/projects\/[^/]+\/[\da-f-]{36}\/(?!subagents\/(?:.*\/)?agent-)/;

/** Whether a file of this name is opened when a folder is searched. */
export function mayBeLog(path: string): boolean {
  return FOREIGN.test(path) || /\.ndjson$/i.test(path) || readers.some((reader) => reader.mayHold(path));
}

/** Gives what is new in a file to the sink for its format. Nothing when the file has not changed. */
export async function readFile(
  path: string,
  mark: Mark | undefined,
  sinkFor: (format: string) => EventSink,
): Promise<FileRead | undefined> {
  const { size, mtimeMs, ino } = statSync(path);
  const known = readers.find(({ format }) => format === mark?.format);
  const stampFor = (reader: LogReader | undefined): string =>
    [size, mtimeMs, ...(reader?.companions?.(path) ?? []).map(stampOf), ino].join(' ');
  if (mark?.stamp === stampFor(known)) return undefined;

  const head = readBytes(path, 0, Math.min(size, HEAD_BYTES));
  const problem = !FOREIGN.test(path) && resavedProblem(head, path);
  if (problem) throw new HarvestError(problem);
  const reader = FOREIGN.test(path) ? undefined : readers.find((each) => each.recognises(head, path));
  const stamp = stampFor(reader);
  const unread = (): true | undefined => (head.toString().trim() !== '' && !SIDE_FILE.test(path)) || undefined;
  if (!reader) return { mark: { stamp, unread: unread() }, bytes: 0, skippedLines: 0 };
  const { format } = reader;
  const earlier = reader === known && mark?.stamp.endsWith(` ${ino}`) ? mark : undefined;
  const file = { path, size, modifiedAt: mtimeMs };
  const { cursor, isForeign, ...counts } = await reader.read(file, earlier?.cursor ?? undefined, sinkFor(format));
  return {
    mark: { stamp, format, cursor, skipped: earlier?.skipped, unread: isForeign ? unread() : undefined },
    ...counts,
  };
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : '-';
}
