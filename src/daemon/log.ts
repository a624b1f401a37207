import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Logger, pino } from 'pino';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import { makePrivateFolder, parseJson, readTextIfPresent } from '../common/files.js';
import type { StateEntry } from '../common/paths.js';

export interface LogEntry {
  time: string;
  level: string;
  msg: string;
  task?: string;
}

export interface OwnLog {
  logger: Logger;
  close(): Promise<void>;
}

const FILE: StateEntry = 'daemon.log';
const OLD_FILES = 4;

/** JSON lines in `daemon.log`, rotated at 1 MB. `echo` is given each entry too. */
export function openLog(logDir: string, echo?: (entry: LogEntry) => void): OwnLog {
  makePrivateFolder(logDir);
  let stream: RotatingFileStream | undefined;
  const write = (line: string): void => {
    echo?.(JSON.parse(line));
    // A full disk ends the stream and costs a line. The next line opens another.
    stream ??= createStream(FILE, { path: logDir, size: '1M', rotate: OLD_FILES, mode: 0o600 }).on('error', () => {
      stream = undefined;
    });
    stream.write(line);
  };
  const options = {
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  return {
    logger: pino(options, { write }),
    close: () => new Promise((resolve) => (stream ? stream.end(() => resolve()) : resolve())),
  };
}

/** Every entry still kept, oldest first. */
export function readLog(logDir: string): LogEntry[] {
  return logFiles(logDir).flatMap((file) => (readTextIfPresent(file) ?? '').split('\n').flatMap(parseEntry));
}

/** Takes out the entries that `isUnwanted` picks. It writes in place, since a running daemon has the file open. */
export function dropEntries(logDir: string, isUnwanted: (message: string) => boolean): void {
  for (const file of logFiles(logDir)) {
    const lines = (readTextIfPresent(file) ?? '').split('\n');
    const kept = lines.filter((line) => !isUnwanted(parseEntry(line)[0]?.msg ?? line));
    if (kept.length < lines.length) writeFileSync(file, kept.join('\n'));
  }
}

/** Oldest first. */
export function logFiles(logDir: string): string[] {
  const names = existsSync(logDir) ? readdirSync(logDir).filter((name) => name.startsWith(FILE)) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(logDir, name));
}

/** A line that a full disk cut short runs into the next, which is still whole. */
function parseEntry(line: string): LogEntry[] {
  const entry = parseJson(line.slice(Math.max(0, line.lastIndexOf('{"level":')))) as LogEntry | undefined;
  return typeof entry?.msg === 'string' && Date.parse(entry.time) ? [entry] : [];
}
