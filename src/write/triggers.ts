import { uniqueBy } from '../common/collections.js';
import type { Episode } from '../common/events.js';
import { wordsOf, writingSystemOf } from '../common/similarity/terms.js';
import { listed } from '../learn/mine/pattern.js';
import type { Job } from '../learn/mine/types.js';
import { makeInert } from '../library/load-time.js';
import { asksOf } from './asking.js';
import { MAX_DESCRIPTION } from './gates/form.js';
import { quotation } from './markdown.js';
import type { IsSound } from './soundness.js';

/** Leaves room for the library to name the project. */
export const DESCRIPTION_LENGTH: number = MAX_DESCRIPTION - 80;
export const TRIGGER_LENGTH = 56;

/** The person's words for a job that may stand in its description, the usual ones first. */
export function triggersOf({ kind, candidates }: Job, episodes: Episode[], isSound: IsSound): string[] {
  if (kind !== 'job') return [];
  const askedFor = candidates.filter(({ kind }, index) => index === 0 || kind === 'request' || kind === 'workflow');
  return asksOf(askedFor, episodes).filter((ask) => isSound(ask));
}

/** A description may be a model's or the person's own, so only their words in a writing system that it lacks are added. */
export function withEachLanguage(description: string, triggers: string[]): string {
  const systems = new Set(wordsOf(description).map(writingSystemOf));
  const fresh = uniqueBy(triggers, writingSystemOf)
    .filter((trigger) => !systems.has(writingSystemOf(trigger)))
    .map((trigger) => quotation(trigger, TRIGGER_LENGTH));
  const longer = `${description} Also when the person says ${makeInert(listed(fresh, 'or'))}.`;
  return description && fresh.length > 0 && longer.length <= DESCRIPTION_LENGTH ? longer : description;
}
