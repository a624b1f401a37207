import type { Printed } from '../common/suggestions.js';
import { readBytes } from '../lines.js';
import { blocksOf, parseRecord, textOf } from './records.js';

// Results are copied in turn into one buffer, as a copy each would keep the collector busy.
const copies = Buffer.allocUnsafeSlow(2 * 2 ** 20);
let written = 0;

/** A result that is searched as bytes, and decoded only when it holds what is looked for. `start` is its line's. */
export function printedLine(path: string, offset: number, length: number, start: Buffer): Printed {
  // Claude Code shows the agent no text as long as this.
  const size = Math.min(start.length, copies.length / 4);
  if ((written % copies.length) + size > copies.length) written += copies.length - (written % copies.length);
  const from = written;
  const at = from % copies.length;
  written += start.copy(copies, at, 0, size);
  return {
    position: offset,
    mayHold({ asJson }) {
      const isHeld = written - from <= copies.length;
      const bytes = isHeld ? copies.subarray(at, at + size) : readBytes(path, offset, size);
      return bytes.includes(asJson);
    },
    text: () =>
      blocksOf(parseRecord(readBytes(path, offset, length))?.message?.content)
        .map(({ content }) => textOf(content))
        .join('\n'),
  };
}
