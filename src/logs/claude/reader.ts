import { type Extent, extentOf, ifStillValid } from '../common/json-lines.js';
import { readLines } from '../lines.js';
import type { EventSink, LogFile, LogReader, Reading } from '../reader.js';
import { parseRecord } from './records.js';
import { type Carried, TranscriptParser } from './transcript-parser.js';

type Cursor = Extent & Carried;

const SIGNS = /"(?:parentUuid|leafUuid|isSidechain)": ?|"type": ?"(?:file-history-snapshot|queue-operation)"/;
const MESSAGE = /"type": ?"(?:user|assistant)"/;

/** Claude Code's own JSONL, which is only ever appended to. */
export const claudeReader: LogReader<Cursor> = {
  format: 'claude-code',

  mayHold: (path: string): boolean => /\.jsonl$/i.test(path),

  recognises(head: Buffer, path: string): boolean {
    const text = head.toString('latin1');
    const isJsonl = claudeReader.mayHold(path);
    if (!isJsonl && !/^\s*\{"/.test(head.toString())) return false;
    if (SIGNS.test(text) || (MESSAGE.test(text) && text.includes('"message"'))) return true;
    // The head may be all one enormous or unknown record.
    return isJsonl && /[\\/]projects[\\/]/.test(path) && head.length > 0;
  },

  read(file: LogFile, saved: Cursor | undefined, sink: EventSink): Reading<Cursor> {
    const cursor = ifStillValid(saved, file);
    const start = cursor?.end ?? 0;
    const parser = new TranscriptParser(file, sink, cursor);
    const { offset, oversized } = readLines(
      file.path,
      start,
      (line, at) => parser.take(line, at),
      (tail) => parseRecord(tail.toString()) !== undefined,
    );
    return {
      cursor: { ...extentOf(file.path, offset), ...parser.finish() },
      bytes: offset - start,
      skippedLines: parser.brokenLines + oversized,
    };
  },
};
