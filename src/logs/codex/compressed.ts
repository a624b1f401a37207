import { createReadStream } from 'node:fs';
import { Decompress } from 'fzstd';
import { HarvestError, messageOf } from '../../common/errors.js';
import { giveRecord, type RecordHandler, type RecordsRead } from '../common/json-lines.js';
import { MAX_LINE_BYTES } from '../lines.js';

const MAX_UNPACKED_GB = 2;

/** Unpacks a `.jsonl.zst` piece by piece, holding one line at a time. */
export async function readCompressedRecords(path: string, onRecord: RecordHandler): Promise<RecordsRead> {
  const read: RecordsRead = { end: 0, skippedLines: 0 };
  let pieces: Uint8Array[] = [];
  let length = 0;
  const hold = (piece: Uint8Array): void => {
    length += piece.length;
    if (length < MAX_LINE_BYTES) pieces.push(Buffer.from(piece));
    if (read.end + length > MAX_UNPACKED_GB * 2 ** 30) throw new Error(`it holds more than ${MAX_UNPACKED_GB} GB`);
  };
  const endLine = (): void => {
    if (length >= MAX_LINE_BYTES || !giveRecord(Buffer.concat(pieces), read.end, onRecord)) read.skippedLines++;
    read.end += length + 1;
    [pieces, length] = [[], 0];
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
