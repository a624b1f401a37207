import { counted } from '../../common/text/cut.js';
import type { Mistake, Repeats } from '../repeats.js';
import type { Comparison, Rate, Trend } from './comparison.js';
import type { HintOutcome, LessonRecord } from './outcomes.js';

// The commands and the page share these words, so that they say the same.

export const NOT_CAUSE = 'Before and after is no proof of cause: the work changes too.';

export const TRENDS: Record<Trend, string> = {
  'too-early': 'too early to tell',
  fewer: 'fewer',
  unclear: 'no clear change',
  more: 'more',
};

export const LESSON_STATES: Record<Mistake['lesson'], string> = {
  published: 'has a lesson',
  waiting: 'its lesson waits for you',
  withdrawn: 'its lesson is not told',
  none: 'no lesson yet',
};

const HINT_VERDICTS: Record<HintOutcome['verdict'], string> = {
  'too-early': 'too early to tell',
  quicker: 'quicker with a hint',
  'no-quicker': 'no clear gain',
};

/** `Last 7 days: 2 calls stopped; 5 repeats in 9 conversations, 1 warned of beforehand and 3 at the error`. */
export function describeWeek({ conversations, repeats, stopped, forewarned, hinted }: Repeats['week']): string {
  if (conversations === 0) return 'Last 7 days: no conversation';
  const told = repeats > 0 ? `, ${forewarned} warned of beforehand and ${hinted} at the error` : '';
  return `Last 7 days: ${counted(stopped, 'call')} stopped; ${counted(repeats, 'repeat')} in ${counted(conversations, 'conversation')}${told}`;
}

/** `3.00 per conversation in the latest 20, against 0.57 in the 64 before: more`. */
export function describeTrend({ before, after, trend }: Comparison): string {
  const lately = `${after.perConversation.toFixed(2)} per conversation in the latest ${after.conversations}`;
  if (trend === 'too-early') return lately;
  return `${lately}, against ${before.perConversation.toFixed(2)} in the ${before.conversations} before: ${TRENDS[trend]}`;
}

/** `told in 12 conversations, stopped 3 calls; the mistake came up in 6 of 6 conversations before, 0 of 12 since: fewer`. */
export function describeRecord({ told, stopped, comparison }: LessonRecord): string {
  const given = `told in ${counted(told, 'conversation')}${stopped > 0 ? `, stopped ${counted(stopped, 'call')}` : ''}`;
  if (!comparison) return given;
  const { before, after, trend } = comparison;
  const share = ({ hits, conversations }: Rate): string => `${hits} of ${conversations}`;
  const since = after.conversations > 0 ? `${share(after)} since: ${TRENDS[trend]}` : 'no conversation since';
  return `${given}; the mistake came up in ${share(before)} conversations before, ${since}`;
}

export function describeHints({ given, hinted, unaided, verdict }: HintOutcome): string {
  const cured = `cured at the next step in ${hinted.atOnce} of ${hinted.failures} with a hint, and ${unaided.atOnce} of ${unaided.failures} without`;
  return `${counted(given, 'hint')} given; ${cured}: ${HINT_VERDICTS[verdict]}`;
}
