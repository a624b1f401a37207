import { readFileSync } from 'node:fs';
import { HarvestError } from '../../common/errors.js';
import type { LogFile, Reading } from '../reader.js';
import { type Fields, isFields, parseJson } from './json.js';

const MAX_WHOLE_MB = 128;

/** The text of a file that is rewritten rather than appended to, and so cannot be read from a cursor. */
export function readWhole(file: LogFile): string {
  if (file.size > MAX_WHOLE_MB * 2 ** 20) {
    throw new HarvestError(
      `${file.path} is larger than ${MAX_WHOLE_MB} MB, the limit for a log that is read whole. Split it or move it away.`,
    );
  }
  return decode(readFileSync(file.path));
}

export function wholeReading(file: LogFile, skippedLines = 0): Reading<never> {
  return { cursor: null, bytes: file.size, skippedLines };
}

/** UTF-8 text without its byte-order mark. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** A file that is one JSON object. One that is broken, perhaps because it is being written, is `undefined`. */
export function readWholeJson(file: LogFile): Fields | undefined {
  const value = parseJson(readWhole(file));
  return isFields(value) ? value : undefined;
}
