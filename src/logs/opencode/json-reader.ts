import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Fields, fieldsOf, listOf, stringOf } from '../common/json.js';
import { readWholeJson, wholeReading } from '../common/whole-file.js';
import type { LogReader, Reading } from '../reader.js';
import { type Message, recordSession } from './session.js';

const EXPORT = /^\{\s*"info"\s*:\s*\{[\s\S]*"id"\s*:\s*"ses_/;
const STORED_SESSION = /\/session\/[^/]+\/ses_\w+\.json$/;

/** What `opencode export` prints, and the JSON files that held sessions before there was a database. */
export const opencodeJsonReader: LogReader = {
  format: 'opencode-json',
  mayHold: (path) => /\.json$/i.test(path),
  recognises: (head, path) => STORED_SESSION.test(path) || EXPORT.test(head.toString('utf8', 0, 2000).trimStart()),
  read(file, _cursor, sink) {
    const whole = readWholeJson(file);
    if (!whole) return wholeReading(file, 1);
    const reading = wholeReading(file);
    const messages = whole.info
      ? listOf(whole.messages).map((message) => ({ ...message, ...fieldsOf(message.info) }))
      : storedMessages(join(file.path, '../../..'), basename(file.path, '.json'), reading);
    recordSession(fieldsOf(whole.info ?? whole), messages, sink);
    return reading;
  },
};

function storedMessages(storage: string, session: string, reading: Reading<never>): Message[] {
  return filesIn(join(storage, 'message', session), reading).map((message) => ({
    ...message,
    parts: filesIn(join(storage, 'part', basename(stringOf(message.id))), reading),
  }));
}

/** Ids grow with time, so the order of the names is the order of the conversation. */
function filesIn(folder: string, reading: Reading<never>): Fields[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    const { size, mtimeMs } = statSync(path);
    const fields = readWholeJson({ path, size, modifiedAt: mtimeMs });
    reading.bytes += size;
    if (!fields) reading.skippedLines++;
    return fields ? [fields] : [];
  });
}
