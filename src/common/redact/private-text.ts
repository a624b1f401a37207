import { redact } from './redact.js';

/** Also in the form that Claude Code gives its log folders, `-Users-name-…`. */
export const HOME_PATH =
  /(?<![\w.~>-])(?:\/(?:Users|home)\/[\w.-]+|\/root(?=\/)|-(?:Users|home)-[\w.-]+)|\b[A-Z]:[\\/]+Users[\\/]+[\w.-]+/g;

/** For text that is stored or sent although it may not have passed the privacy gate. */
export function withoutPrivateText(text: string): string {
  return redact(text).replace(HOME_PATH, '~');
}
