import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { HarvestError } from '../../common/errors.js';
import { readBytes } from '../lines.js';
import type { LogFile, Reading } from '../reader.js';
import { type Fields, fieldsOf, isFields, parseBytes } from './json.js';

// These files are rewritten rather than appended to, so they are gone through again at each change, a piece at a time.
const MAX_WHOLE_MB = 128;
const CHUNK_BYTES = 64 * 1024;
const PIECE_CHARACTERS = 256 * 1024;
const MAX_PIECE_CHARACTERS = 2 * 2 ** 20;
const MAX_LINE_CHARACTERS = 4 * 2 ** 20;
const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;
const [QUOTE, BACKSLASH, OPEN_LIST, OPEN_OBJECT, CLOSE_LIST, CLOSE_OBJECT] = Buffer.from('"\\[{]}');

export function wholeReading(file: LogFile, skippedLines = 0): Reading<never> {
  return { cursor: null, bytes: file.size, skippedLines };
}

/** The lines of UTF-8 text, without its byte-order mark. */
export function linesOf(bytes: Uint8Array): string[] {
  return new TextDecoder().decode(bytes).split(/\r\n?|\n/);
}

/** A text file's lines, in pieces that begin where `begins` says that a turn does, unless one turn is enormous. */
export function* piecesOf(file: LogFile, begins: (line: string) => boolean): Generator<string[]> {
  let piece: string[] = [];
  let size = 0;
  let fence = '';
  for (const line of linesIn(file)) {
    if (size > MAX_PIECE_CHARACTERS || (size > PIECE_CHARACTERS && !fence && begins(line))) {
      yield piece;
      [piece, size] = [fence ? [`${fence}text`] : [], 0];
    }
    const [, marks, language] = FENCE.exec(line) ?? [];
    if (marks) fence = fence && marks.startsWith(fence) && !language?.trim() ? '' : fence || marks;
    piece.push(line);
    // A line costs memory even when it is empty.
    size += line.length + 16;
  }
  yield piece;
}

function* linesIn(file: LogFile): Generator<string> {
  const decoder = new StringDecoder();
  let rest = '';
  let endedInReturn = false;
  for (const [chunk, offset] of chunksOf(file)) {
    const text = decoder.write(chunk);
    const isSkipped = text[0] === (offset === 0 ? '\ufeff' : endedInReturn && '\n');
    const [first = '', ...others] = text.slice(Number(isSkipped)).split(/\r\n?|\n/);
    endedInReturn = text.endsWith('\r');
    if (rest.length < MAX_LINE_CHARACTERS) rest += first;
    for (const line of others) {
      // Half a secret would not be recognised, so a line that is too long ends at a space.
      yield rest.length < MAX_LINE_CHARACTERS ? rest : rest.slice(0, rest.lastIndexOf(' ') + 1);
      rest = line;
    }
  }
  yield rest + decoder.end();
}

/** A JSON object whose `messages` are left on disk until each is asked for. */
export interface JsonLog {
  head: Fields;
  messages: (() => Fields)[];
}

/** One that is broken, perhaps because it is being written, is `undefined`. */
export function readJsonLog(file: LogFile): JsonLog | undefined {
  const bounds: number[] = [];
  let [depth, listStart, listEnd, stringStart] = [0, 0, 0, 0];
  let [inString, isEscaped, inList] = [false, false, false];
  for (const [chunk, offset] of chunksOf(file)) {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      const at = offset + index;
      if (isEscaped) isEscaped = false;
      else if (inString) {
        isEscaped = byte === BACKSLASH;
        inString = byte !== QUOTE;
      } else if (byte === QUOTE) {
        inString = true;
        stringStart = at;
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (++depth === 3 && inList) bounds.push(at);
        if (depth !== 2 || byte !== OPEN_LIST || `${readBytes(file.path, stringStart, 10)}` !== '"messages"') continue;
        [inList, listStart] = [true, at + 1];
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (--depth === 2 && inList) bounds.push(at + 1);
        if (depth === 1 && inList) [inList, listEnd] = [false, at];
      }
    }
  }
  if (depth !== 0) return undefined;
  const head = parseBytes(
    Buffer.concat([readBytes(file.path, 0, listStart), readBytes(file.path, listEnd, file.size - listEnd)]),
  );
  const messages = bounds.flatMap((start, index) =>
    index % 2 ? [] : () => fieldsAt(file.path, start, (bounds[index + 1] ?? 0) - start),
  );
  return isFields(head) ? { head, messages } : undefined;
}

export function fieldsAt(path: string, start: number, length: number): Fields {
  return fieldsOf(parseBytes(readBytes(path, start, length)));
}

/** A chunk is valid only until the next. */
function* chunksOf({ path, size }: LogFile): Generator<[chunk: Buffer, offset: number]> {
  if (size > MAX_WHOLE_MB * 2 ** 20) {
    throw new HarvestError(
      `${path} is larger than ${MAX_WHOLE_MB} MB, the limit for a log that is read whole. Split it or move it away.`,
    );
  }
  const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
  const fd = openSync(path, 'r');
  try {
    for (let offset = 0; offset < size; offset += CHUNK_BYTES) {
      yield [buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, offset)), offset];
    }
  } finally {
    closeSync(fd);
  }
}
