import { digest } from '../../text/hash.js';
import { readBytes, readLines } from '../lines.js';
import type { EventSink, LogFile, LogReader, Reading } from '../reader.js';
import { parseRecord } from './records.js';
import { type Carried, TranscriptParser } from './transcript-parser.js';

interface Cursor extends Carried {
  offset: number;
  /** Of the file's first bytes and those before `offset`; another value means that the file was replaced. */
  check: string;
}

const CHECKED_BYTES = 2048;
const SIGNS = /"(?:parentUuid|leafUuid|isSidechain)": ?|"type": ?"(?:file-history-snapshot|queue-operation)"/;
const MESSAGE = /"type": ?"(?:user|assistant)"/;

/** Claude Code's own JSONL, which is only ever appended to. */
export const claudeReader: LogReader<Cursor> = {
  format: 'claude-code',

  mayHold: (path: string): boolean => /\.jsonl$/i.test(path),

  recognises(head: Buffer, path: string): boolean {
    const text = head.toString();
    const isJsonl = claudeReader.mayHold(path);
    if (!isJsonl && !/^\s*\{"/.test(text)) return false;
    if (SIGNS.test(text) || (MESSAGE.test(text) && text.includes('"message"'))) return true;
    // The head may be all one enormous or unknown record.
    return isJsonl && /[\\/]projects[\\/]/.test(path) && head.length > 0;
  },

  read(file: LogFile, saved: Cursor | undefined, sink: EventSink): Reading<Cursor> {
    const isContinued = saved && saved.offset <= file.size && saved.check === checkOf(file.path, saved.offset);
    const cursor = isContinued ? saved : undefined;
    const start = cursor?.offset ?? 0;
    const parser = new TranscriptParser(file, sink, cursor);
    const { offset, oversized } = readLines(
      file.path,
      start,
      (line, at) => parser.take(line, at),
      (tail) => parseRecord(tail.toString()) !== undefined,
    );
    return {
      cursor: { offset, check: checkOf(file.path, offset), ...parser.finish() },
      bytes: offset - start,
      skippedLines: parser.brokenLines + oversized,
    };
  },
};

function checkOf(path: string, offset: number): string {
  const length = Math.min(offset, CHECKED_BYTES);
  return digest(Buffer.concat([readBytes(path, 0, length), readBytes(path, offset - length, length)]), 12);
}
