import { closeSync, openSync, readSync } from 'node:fs';

export const MAX_LINE_BYTES = 64 * 2 ** 20;

const NEWLINE = 0x0a;
const shared = Buffer.allocUnsafeSlow(2 ** 20);

export interface LinesRead {
  /** Just past the last whole line, which is where the next read starts. */
  offset: number;
  /** Where the lines of `MAX_LINE_BYTES` or more begin, which are passed over without being held. */
  oversized: number[];
}

/**
 * Gives each whole line from byte `start` on, split on the newline byte only. A line is valid only during the call.
 * What follows the last newline may be half written: it is given only if `isWhole` says that it is complete.
 */
export function readLines(
  path: string,
  start: number,
  onLine: (line: Buffer, offset: number) => void,
  isWhole: (tail: Buffer) => boolean = () => false,
): LinesRead {
  const fd = openSync(path, 'r');
  const result: LinesRead = { offset: start, oversized: [] };
  // Its pages cost nothing until they are written to.
  let long: Buffer | undefined;
  try {
    for (;;) {
      const chunk = shared.subarray(0, readSync(fd, shared, 0, shared.length, result.offset));
      let from = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
        onLine(chunk.subarray(from, end), result.offset + from);
        from = end + 1;
      }
      result.offset += from;
      if (from > 0 && chunk.length === shared.length) continue;

      // What is left is the file's tail, or a line longer than the buffer, which is measured before it is held.
      const isLong = chunk.length === shared.length;
      const { length, ended } = isLong ? measureLine(fd, result.offset) : { length: chunk.length - from, ended: false };
      if (length >= MAX_LINE_BYTES) {
        if (!ended) return result;
        result.oversized.push(result.offset);
      } else {
        if (isLong) long ??= Buffer.allocUnsafeSlow(MAX_LINE_BYTES);
        const line =
          isLong && long ? long.subarray(0, readSync(fd, long, 0, length, result.offset)) : chunk.subarray(from);
        if (!ended && (length === 0 || !isWhole(line))) return result;
        onLine(line, result.offset);
      }
      result.offset += length + Number(ended);
      if (!ended) return result;
    }
  } finally {
    closeSync(fd);
  }
}

/** Up to `length` bytes from byte `start`. */
export function readBytes(path: string, start: number, length: number): Buffer {
  const fd = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(fd, bytes, 0, length, start));
  } finally {
    closeSync(fd);
  }
}

function measureLine(fd: number, start: number): { length: number; ended: boolean } {
  for (let length = 0; ; ) {
    const size = readSync(fd, shared, 0, shared.length, start + length);
    const end = shared.subarray(0, size).indexOf(NEWLINE);
    if (end >= 0) return { length: length + end, ended: true };
    if (size === 0) return { length, ended: false };
    length += size;
  }
}
