import { existsSync } from 'node:fs';
import { type Extent, extentOf, ifStillValid, looksLikeJson, readRecords } from '../common/json-lines.js';
import type { EventSink, LogFile, LogReader, Reading } from '../reader.js';
import { type Resumption, Rollout } from './rollout.js';

type Cursor = Extent & Resumption;

const ZSTD_MAGIC = '28b52ffd';
const SESSION_META = /"type": ?"session_meta"/;
/** Until September 2025 a rollout opened with a bare header, and its lines had no envelope. */
const BARE_HEADER = /^\ufeff?\{"id": ?"[^"]+", ?"timestamp": ?"[^"]+", ?"instructions"/;

export const codexReader: LogReader<Cursor> = {
  format: 'codex',
  mayHold: (path) => /\.jsonl(?:\.zst)?$/i.test(path),
  recognises(head, path) {
    const text = head.toString('utf8', 0, head.includes('session_meta') ? head.length : 200).trimStart();
    return (
      head.toString('hex', 0, 4) === ZSTD_MAGIC ||
      (looksLikeJson(text, path) && SESSION_META.test(text) && !text.includes('"parentUuid":')) ||
      BARE_HEADER.test(text)
    );
  },
  read: (file, cursor, sink) =>
    /\.zst$/i.test(file.path) ? readCompressed(file, sink) : readPlain(file, cursor, sink),
};

function readPlain(file: LogFile, cursor: Cursor | undefined, sink: EventSink): Reading<Cursor> {
  const usable = ifStillValid(cursor, file);
  const counted = usable?.end ?? 0;
  const readFrom = (from: Resumption | undefined): Reading<Cursor> => {
    const rollout = new Rollout(file, sink, from?.checkpoint, from?.newFrom);
    const start = from?.checkpoint.offset ?? 0;
    const { end, skippedLines } = readRecords(file.path, start, counted, (record, offset) =>
      rollout.add(record, offset),
    );
    const next = rollout.finish(end);
    return next
      ? { cursor: { ...next, ...extentOf(file.path, end) }, bytes: end - (from?.newFrom ?? 0), skippedLines }
      : readFrom(undefined);
  };
  return readFrom(usable);
}

async function readCompressed(file: LogFile, sink: EventSink): Promise<Reading<Cursor>> {
  // While both exist, Codex goes by the plain file.
  if (existsSync(file.path.replace(/\.zst$/i, ''))) return { cursor: null, bytes: 0, skippedLines: 0 };
  const { readCompressedRecords } = await import('./compressed.js');
  const rollout = new Rollout(file, sink);
  const { end, skippedLines } = await readCompressedRecords(file.path, (record, offset) => rollout.add(record, offset));
  rollout.finish(end);
  return { cursor: null, bytes: file.size, skippedLines };
}
