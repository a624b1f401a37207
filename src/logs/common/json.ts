import { parseJson } from '../../common/files.js';

/** An object from someone else's log. Nothing about its fields is trusted, so they are read through the functions here. */
export type Fields = Record<string, unknown>;

export const LONG_RECORD_BYTES = 2 * 2 ** 20;
const KEPT_BYTES = 64 * 1024;

/** The same from UTF-8. Of an enormous string, such as an image, only the ends are decoded. */
export function parseBytes(bytes: Buffer): unknown {
  // Trimming also takes off a byte-order mark.
  return parseJson((bytes.length > LONG_RECORD_BYTES ? abridged(bytes) : bytes).toString().trimStart());
}

/** Cuts at spaces, which are never inside an escape, a character or a secret. */
function abridged(json: Buffer): Buffer {
  const kept: Buffer[] = [];
  let from = 0;
  for (let start = json.indexOf(0x22); start >= 0; ) {
    let end = start + 1;
    while (end < json.length && json[end] !== 0x22) end += json[end] === 0x5c ? 2 : 1;
    if (end - start > 4 * KEPT_BYTES) {
      kept.push(json.subarray(from, Math.max(start, json.lastIndexOf(0x20, start + KEPT_BYTES)) + 1));
      const space = json.subarray(end - KEPT_BYTES, end).indexOf(0x20);
      from = space < 0 ? end : end - KEPT_BYTES + space;
    }
    start = json.indexOf(0x22, end + 1);
  }
  return Buffer.concat([...kept, json.subarray(from)]);
}

export function isBlank(line: Buffer): boolean {
  return line.length < 1024 && line.toString().trim() === '';
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

/** The first value that is a string with something in it. */
export function stringOf(...values: unknown[]): string {
  return values.find((value): value is string => typeof value === 'string' && value !== '') ?? '';
}

/** A message's content, which agents write either as a string or as parts that have a `text`. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts
    .map((part) => stringOf(part, fieldsOf(part).text))
    .filter(Boolean)
    .join('\n');
}

/** Epoch milliseconds, from those or from an ISO time. */
export function timeOf(value: unknown): number | undefined {
  if (typeof value !== 'number' && typeof value !== 'string') return undefined;
  return new Date(value).getTime() || undefined;
}
