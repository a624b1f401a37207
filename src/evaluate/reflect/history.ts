import { tally } from '../../common/collections.js';
import { revisionSummary } from '../../library/revise.js';
import type { Context } from '../../store/context.js';
import { type Failure, listFailures } from '../../store/failures.js';
import { type JournalEntry, listJournal } from '../../store/journal.js';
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
  const undone = listJournal(db, paths.library).filter((entry) => entry.undone);
  const failures = listFailures(db, paths.library, asOf).map((failure): Failure => {
    if (undone.some((entry) => isPatchOf(failure, entry))) {
      return { ...failure, state: 'dropped', note: 'You undid its patch.' };
    }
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

function isPatchOf({ state, skill, note = '', reviewedAt }: Failure, { at, summary }: JournalEntry): boolean {
  return state === 'patched' && at >= reviewedAt && summary === revisionSummary(skill ?? '', note);
}
