import { diffOf } from '../../curate/proposals/show.js';
import { cut } from '../../text/cut.js';
import { withoutPrivateText } from '../../write/gates.js';
import type { Diff } from '../types.js';

const MAX_CHARACTERS = 20_000;

/** For text that was not redacted when it was stored, such as a person's own skill: the page may be passed on. */
export function shown(text: string): string {
  return cut(withoutPrivateText(text), MAX_CHARACTERS);
}

export function shownDiff(texts: { before: string; after: string } | undefined): Diff {
  return texts ? diffOf({ comparison: { before: shown(texts.before), after: shown(texts.after) } }) : [];
}
