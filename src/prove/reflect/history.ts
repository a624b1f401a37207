import { tally } from '../../collections.js';
import type { Context } from '../../context.js';
import { type Failure, listFailures } from '../../store/failures.js';
import { listProposals } from '../../store/proposals.js';
import { failureTypes } from './failure-types.js';

export interface FailureHistory {
  /** Those that have occurred, commonest first. */
  types: { type: string; meaning: string; count: number }[];
  /** Newest first. */
  failures: Failure[];
}

/** What reviews have found, and what became of it. A patch that was proposed shows the person's answer. */
export function failureHistory({ db, paths, settings, asOf }: Context): FailureHistory {
  const proposals = new Map(listProposals(db, paths.library).map((proposal) => [proposal.id, proposal]));
  const failures = listFailures(db, paths.library, asOf).map((failure): Failure => {
    const { state = 'open', remark } = proposals.get(failure.proposal ?? '') ?? {};
    if (state === 'open') return failure;
    if (state === 'accepted') return { ...failure, state: 'patched', note: 'You accepted its patch.' };
    const note = state === 'rejected' ? 'You rejected its patch.' : `Its patch was withdrawn: ${remark}.`;
    return { ...failure, state: 'dropped', note };
  });
  const meanings = failureTypes(settings);
  return {
    types: tally(failures.map(({ type }) => type)).map(([type, count]) => ({
      type,
      meaning: meanings[type] ?? '',
      count,
    })),
    failures: failures.reverse(),
  };
}
