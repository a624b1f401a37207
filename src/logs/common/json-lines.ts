import { readLines } from '../lines.js';
import { type Fields, isFields, parseJson } from './json.js';

export interface RecordsRead {
  /** Just past the last whole line. */
  end: number;
  skippedLines: number;
}

export type RecordHandler = (record: Fields, offset: number) => void;

/** Gives each JSON object from byte `start` on. Broken lines before `counted` were counted by an earlier read. */
export function readRecords(path: string, start: number, counted: number, onRecord: RecordHandler): RecordsRead {
  let broken = 0;
  const { offset, oversized } = readLines(
    path,
    start,
    (line, offset) => {
      if (!giveRecord(line, offset, onRecord) && offset >= counted) broken++;
    },
    (tail) => isFields(parseJson(tail.toString().trim())),
  );
  return { end: offset, skippedLines: broken + oversized };
}

/** False for a line that is neither blank nor a JSON object. */
export function giveRecord(line: Buffer, offset: number, onRecord: RecordHandler): boolean {
  // Trimming also takes off a byte-order mark.
  const text = line.toString().trim();
  const record = text && parseJson(text);
  if (isFields(record)) onRecord(record, offset);
  return text === '' || isFields(record);
}
