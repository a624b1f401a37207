import { withoutPrivateText } from '../../common/redact/redact.js';
import { counted, cut } from '../../common/text/cut.js';
import { diffOf } from '../../curate/proposals/show.js';
import type { Diff } from '../types.js';

const MAX_CHARACTERS = 20_000;
const MAX_DIFF_LINES = 400;

/** For text that was not redacted when it was stored, such as a person's own skill: the page may be passed on. */
export function shown(text: string): string {
  return cut(withoutPrivateText(text), MAX_CHARACTERS);
}

export function shownDiff(texts: { before: string; after: string } | undefined): Diff {
  if (!texts) return [];
  const comparison = { before: withoutPrivateText(texts.before), after: withoutPrivateText(texts.after) };
  const lines = diffOf({ comparison });
  const rest = lines.length - MAX_DIFF_LINES;
  return rest > 0 ? [...lines.slice(0, MAX_DIFF_LINES), `@@ and ${counted(rest, 'more line')} @@`] : lines;
}
