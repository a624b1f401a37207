import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Fields, fieldsOf, stringOf } from '../common/json.js';
import { readJsonLog, wholeReading } from '../common/whole-file.js';
import type { LogReader, Reading } from '../reader.js';
import { recordSession } from './session.js';

const EXPORT = /^\{\s*"info"\s*:\s*\{[\s\S]*"id"\s*:\s*"ses_/;
const STORED_SESSION = /\/session\/[^/]+\/ses_\w+\.json$/;

/** What `opencode export` prints, and the JSON files that held sessions before there was a database. */
export const opencodeJsonReader: LogReader = {
  format: 'opencode-json',
  mayHold: (path) => /\.json$/i.test(path),
  recognises: (head, path) => STORED_SESSION.test(path) || EXPORT.test(head.toString('utf8', 0, 2000).trimStart()),
  read(file, _cursor, sink) {
    const whole = readJsonLog(file);
    if (!whole) return wholeReading(file, 1);
    const reading = wholeReading(file);
    const messages = whole.head.info
      ? exportedMessages(whole.messages)
      : storedMessages(join(file.path, '../../..'), basename(file.path, '.json'), reading);
    recordSession(fieldsOf(whole.head.info ?? whole.head), messages, sink);
    return reading;
  },
};

function* exportedMessages(messages: (() => Fields)[]): Generator<Fields> {
  for (const load of messages) {
    const message = load();
    yield { ...message, ...fieldsOf(message.info) };
  }
}

function* storedMessages(storage: string, session: string, reading: Reading<never>): Generator<Fields> {
  for (const message of filesIn(join(storage, 'message', session), reading)) {
    yield { ...message, parts: filesIn(join(storage, 'part', basename(stringOf(message.id))), reading) };
  }
}

/** Ids grow with time, so the order of the names is the order of the conversation. */
function filesIn(folder: string, reading: Reading<never>): Fields[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    const { size, mtimeMs } = statSync(path);
    const fields = readJsonLog({ path, size, modifiedAt: mtimeMs })?.head;
    reading.bytes += size;
    if (!fields) reading.skippedLines++;
    return fields ? [fields] : [];
  });
}
