import { basename, dirname, join } from 'node:path';
import { parseJson, readTextIfPresent } from '../../common/files.js';
import { digest } from '../../common/text/hash.js';
import { type Fields, fieldsOf, stringOf } from '../common/json.js';
import { type Extent, extentOf, ifStillValid, looksLikeJson, readRecords } from '../common/json-lines.js';
import { fieldsAt, readJsonLog, wholeReading } from '../common/whole-file.js';
import type { EventSink, LogFile, LogReader, Reading } from '../reader.js';
import { Chat, type Session } from './chat.js';

interface Cursor extends Extent {
  session: Session;
  /** The line of the last prompt. Messages after it are written again as they change, so they are read again. */
  newFrom: number;
  /** The line of the prompt before it, whose turn holds what the last one answers. */
  offset: number;
}

const HEADER = /"projectHash"\s*:|^\{\s*"sessionId"\s*:[^{}]*"startTime"\s*:/;

export const geminiReader: LogReader<Cursor> = {
  format: 'gemini',
  mayHold: (path) => /\.jsonl?$/i.test(path),
  recognises(head, path) {
    const text = head.toString('utf8', 0, 2000).trimStart();
    return looksLikeJson(text, path) && HEADER.test(text);
  },
  read(file, cursor, sink) {
    if (!/\.json$/i.test(file.path)) return readAppended(file, ifStillValid(cursor, file), sink);
    const whole = readJsonLog(file);
    if (!whole) return wholeReading(file, 1);
    const chat = new Chat(sessionOf(whole.head, file), false);
    chat.replaceAll(whole.messages, 0);
    chat.record(sink);
    return wholeReading(file);
  },
};

function readAppended(
  file: LogFile,
  cursor: Cursor | undefined,
  sink: EventSink,
  counted = cursor?.end ?? 0,
): Reading<Cursor> {
  const start = cursor?.offset ?? 0;
  let chat = cursor && new Chat(cursor.session, start > 0);
  const { end, skippedLines } = readRecords(file.path, start, counted, (record, offset, length) => {
    if (!chat && record.sessionId) chat = new Chat(sessionOf(record, file), false);
    chat?.add(record, offset, () => fieldsAt(file.path, offset, length));
  });
  if (chat?.needsWholeFile) return readAppended(file, undefined, sink, counted);
  chat?.record(sink, cursor?.newFrom);
  const [newFrom = start, offset = start] = chat?.promptOffsets.reverse() ?? [];
  const next = chat ? { session: chat.session, offset, newFrom, ...extentOf(file.path, end) } : null;
  return { cursor: next, bytes: end - (cursor?.newFrom ?? 0), skippedLines };
}

function sessionOf(header: Fields, { path, modifiedAt }: LogFile): Session {
  const id = stringOf(header.sessionId);
  // A subagent's file is `chats/<parent's id>/<its own id>.jsonl`.
  const isNested = basename(dirname(dirname(path))) === 'chats';
  const isSubagent = header.kind === 'subagent';
  const projectDir = join(path, isNested ? '../../..' : '../..');
  const conversation = {
    id: isSubagent && isNested ? basename(dirname(path)) : id,
    agent: 'gemini',
    folder: folderOf(projectDir, stringOf(header.projectHash)),
  };
  return { id, conversation, isSubagent, startedAt: Date.parse(stringOf(header.startTime)) || Math.floor(modifiedAt) };
}

/** A chat names its folder only by a hash; the path is kept beside it. */
function folderOf(projectDir: string, projectHash: string): string {
  const root = readTextIfPresent(join(projectDir, '.project_root'))?.trim();
  if (root) return root;
  const registry = fieldsOf(parseJson(readTextIfPresent(join(projectDir, '../../projects.json')) ?? ''));
  const isThisOne = ([path, slug]: [string, unknown]): boolean =>
    slug === basename(projectDir) || digest(path, 64) === projectHash;
  return Object.entries(fieldsOf(registry.projects)).find(isThisOne)?.[0] ?? '';
}
