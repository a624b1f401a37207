import { counted } from '../../common/text/cut.js';
import type { Comparison, HintOutcome, Rate, Trend } from './types.js';

export const NOT_CAUSE = 'Before and after is no proof of cause: the work changes too.';

export const TRENDS: Record<Trend, string> = {
  'too-early': 'too early to tell',
  fewer: 'fewer since',
  unclear: 'no clear change',
  more: 'more since',
};

const HINT_VERDICTS: Record<HintOutcome['verdict'], string> = {
  'too-early': 'too early to tell',
  quicker: 'quicker with a hint',
  'no-quicker': 'no clear gain, so they earn no credit',
};

/** `0.80 per conversation before (16 in 20), 0.10 after (2 in 20): fewer since`. */
export function describeComparison({ before, after, trend }: Comparison): string {
  const sample = ({ hits, conversations }: Rate): string => `(${hits} in ${conversations})`;
  const since =
    after.conversations > 0 ? `${after.perConversation.toFixed(2)} after ${sample(after)}` : 'no conversation since';
  return `${before.perConversation.toFixed(2)} per conversation before ${sample(before)}, ${since}: ${TRENDS[trend]}`;
}

export function describeHints({ given, hinted, unaided, verdict }: HintOutcome): string {
  const cured = `cured at the next step in ${hinted.atOnce} of ${hinted.failures} with a hint, and ${unaided.atOnce} of ${unaided.failures} without`;
  return `${counted(given, 'hint')} given; ${cured}: ${HINT_VERDICTS[verdict]}`;
}
