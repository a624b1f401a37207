import { posix, win32 } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';

/** Where a call ran, from a folder that it names as a path, absolute or not, or as a `file://` URL. */
export function folderWithin(base: string | undefined, named: string): string | undefined {
  if (!named) return base;
  if (named.startsWith('file://')) return percentDecode(named.slice('file://'.length)).replace(/^\/(?=[a-z]:)/i, '');
  if (win32.isAbsolute(named)) return named;
  return base ? posix.join(base, named) : undefined;
}
