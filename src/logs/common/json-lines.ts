import { digest } from '../../common/text/hash.js';
import { readBytes, readLines } from '../lines.js';
import type { LogFile } from '../reader.js';
import { type Fields, isBlank, isFields, parseBytes } from './json.js';

export interface RecordsRead {
  /** Just past the last whole line. */
  end: number;
  skippedLines: number;
}

export type RecordHandler = (record: Fields, offset: number, length: number) => void;

/** How far a file has been read, and enough to tell later whether it is still that file. */
export interface Extent {
  end: number;
  check: string;
}

const CHECKED_BYTES = 2048;

export function extentOf(path: string, end: number): Extent {
  const length = Math.min(end, CHECKED_BYTES);
  return { end, check: digest(Buffer.concat([readBytes(path, 0, length), readBytes(path, end - length, length)]), 12) };
}

/** The cursor, unless the file has been cut short or replaced since. */
export function ifStillValid<Cursor extends Extent>(cursor: Cursor | undefined, file: LogFile): Cursor | undefined {
  return cursor && cursor.end <= file.size && cursor.check === extentOf(file.path, cursor.end).check
    ? cursor
    : undefined;
}

/** Markdown may quote a log's records, so a file that opens with anything else must be named as JSONL. */
export function looksLikeJson(head: string, path: string): boolean {
  return head.trimStart().startsWith('{') || /\.jsonl$/i.test(path);
}

/** Gives each JSON object from byte `start` on. Broken lines before `counted` were counted by an earlier read. */
export function readRecords(path: string, start: number, counted: number, onRecord: RecordHandler): RecordsRead {
  let broken = 0;
  const { offset, oversized } = readLines(
    path,
    start,
    (line, offset) => {
      if (!giveRecord(line, offset, onRecord) && offset >= counted) broken++;
    },
    (tail) => isFields(parseBytes(tail)),
  );
  return { end: offset, skippedLines: broken + oversized.filter((at) => at >= counted).length };
}

/** False for a line that is neither blank nor a JSON object. */
export function giveRecord(line: Buffer, offset: number, onRecord: RecordHandler): boolean {
  const record = parseBytes(line);
  if (isFields(record)) onRecord(record, offset, line.length);
  return isFields(record) || isBlank(line);
}
