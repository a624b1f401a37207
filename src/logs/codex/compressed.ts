import { createReadStream } from 'node:fs';
import { Decompress } from 'fzstd';
import { HarvestError, messageOf } from '../../common/errors.js';
import { giveRecord, type RecordHandler, type RecordsRead } from '../common/json-lines.js';
import { MAX_LINE_BYTES } from '../lines.js';

const MAX_UNPACKED_GB = 2;

/** Unpacks a `.jsonl.zst` piece by piece, holding one line at a time. */
export async function readCompressedRecords(path: string, onRecord: RecordHandler): Promise<RecordsRead> {
  const read: RecordsRead = { end: 0, skippedLines: 0 };
  const line = Buffer.allocUnsafeSlow(MAX_LINE_BYTES);
  let length = 0;
  const hold = (piece: Uint8Array): void => {
    if (length + piece.length < MAX_LINE_BYTES) line.set(piece, length);
    length += piece.length;
    if (read.end + length > MAX_UNPACKED_GB * 2 ** 30) throw new Error(`it holds more than ${MAX_UNPACKED_GB} GB`);
  };
  const endLine = (): void => {
    if (length >= MAX_LINE_BYTES || !giveRecord(line.subarray(0, length), read.end, onRecord)) read.skippedLines++;
    read.end += length + 1;
    length = 0;
  };
  const unpacker = new Decompress((chunk) => {
    let from = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, from)) {
      hold(chunk.subarray(from, end));
      endLine();
      from = end + 1;
    }
    hold(chunk.subarray(from));
  });
  try {
    for await (const chunk of createReadStream(path)) unpacker.push(chunk);
    unpacker.push(new Uint8Array(), true);
  } catch (cause) {
    throw new HarvestError(`Cannot unpack ${path}: ${messageOf(cause)}. Try \`zstd -d\` on it, or move it away.`, {
      cause,
    });
  }
  endLine();
  return read;
}
