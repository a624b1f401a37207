import { uniqueBy } from '../../common/collections.js';
import type { Candidate, Occurrence } from '../../learn/mine/types.js';

/** A conversation's first hit of something that should have been known by then. */
export interface Repeat {
  candidate: Candidate;
  occurrence: Occurrence;
}

export const EARLIER_CONVERSATIONS = 3;

/** Of every failure and correction, whether or not it ever became ready or was thought worth a skill. */
export function repeatsIn(candidates: Candidate[]): Repeat[] {
  return candidates.filter(isSetback).flatMap((candidate) =>
    firstHits(candidate)
      .slice(EARLIER_CONVERSATIONS)
      .map((occurrence) => ({ candidate, occurrence })),
  );
}

/** A failure or a correction, as opposed to work that is wanted. */
export function isSetback({ kind }: Candidate): boolean {
  return kind === 'pitfall' || kind === 'correction';
}

export function firstHits({ occurrences }: Pick<Candidate, 'occurrences'>): Occurrence[] {
  return uniqueBy(occurrences, ({ conversation }) => conversation);
}

/** The very next step cured it, which no hint could better. */
export function isCuredAtOnce({ stepsToCure }: Occurrence): boolean {
  return stepsToCure !== undefined && stepsToCure <= 1;
}
