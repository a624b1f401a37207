import { type Extent, extentOf, ifStillValid } from '../common/json-lines.js';
import { readLines } from '../lines.js';
import type { EventSink, LogFile, LogReader, Reading } from '../reader.js';
import { parseRecord } from './records.js';
import { type Carried, TranscriptParser } from './transcript-parser.js';

type Cursor = Extent & Carried;

const SIGNS = /"(?:parentUuid|leafUuid|isSidechain)": ?|"type": ?"(?:file-history-snapshot|queue-operation)"/;
const ROLE = /"role": ?"/;
const MESSAGE = /"type": ?"(?:user|assistant)"/;

/** Claude Code's own JSONL, which is only ever appended to. */
export const claudeReader: LogReader<Cursor> = {
  format: 'claude-code',

  mayHold: (path: string): boolean => /\.jsonl$/i.test(path),

  recognises(head: Buffer, path: string): boolean {
    const text = head.toString('latin1');
    const isJsonl = claudeReader.mayHold(path);
    if (!isJsonl && !/^\s*\{"/.test(head.toString())) return false;
    const hasMessage = MESSAGE.test(text) && text.includes('"message"') && text.includes('"content"');
    // Other agents have borrowed the folder's name, and some of the fields.
    if (hasMessage || ROLE.test(text)) return hasMessage || text.includes('"isSidechain"');
    // The head may be all one enormous or unknown record.
    const mayBe = text.includes('"sessionId"') || head.length - head.lastIndexOf('\n') > head.length / 2;
    return SIGNS.test(text) || (isJsonl && /[\\/]projects[\\/]/.test(path) && head.length > 0 && mayBe);
  },

  read(file: LogFile, saved: Cursor | undefined, sink: EventSink): Reading<Cursor> {
    const cursor = ifStillValid(saved, file);
    const counted = cursor?.end ?? 0;
    const readFrom = (carried: Carried | undefined): Reading<Cursor> => {
      const parser = new TranscriptParser(file, sink, counted, carried);
      const { offset, oversized } = readLines(
        file.path,
        carried?.from ?? 0,
        (line, at) => parser.take(line, at),
        (tail) => parseRecord(tail) !== undefined,
      );
      const next = parser.finish();
      if (!next) return readFrom(undefined);
      const skippedLines = parser.brokenLines + oversized.filter((at) => at >= counted).length;
      return { cursor: { ...next, ...extentOf(file.path, offset) }, bytes: offset - counted, skippedLines };
    };
    return readFrom(cursor);
  },
};
