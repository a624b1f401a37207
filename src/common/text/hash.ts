import { hash } from 'node:crypto';

/** A stable digest in hex, for ids and for noticing change. */
export function digest(content: string | Buffer, length = 16): string {
  return hash('sha256', content).slice(0, length);
}
