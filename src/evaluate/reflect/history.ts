import { tally } from '../../common/collections.js';
import { revisionSummary } from '../../library/revise.js';
import type { Context } from '../../store/context.js';
import { type Failure, listFailures } from '../../store/failures.js';
import { type JournalEntry, listJournal } from '../../store/journal.js';
import { listProposals } from '../../store/proposals.js';
import type { Settings } from '../../store/settings/schema.js';

export interface FailureHistory {
  /** Those that have occurred, commonest first. */
  types: { type: string; meaning: string; count: number }[];
  /** Newest first. */
  failures: Failure[];
}

const BUILT_IN = {
  'missed-trigger': 'A listed skill fitted the request, and was not loaded.',
  'wrong-skill': 'A skill was loaded for work that it is not for.',
  'wrong-mode': 'The right skill, used the wrong way, such as doing when the person asked for a plan.',
  'stuck-in-mode': 'The agent kept to a skill after the person had moved on.',
  'outdated-step': 'A step of the skill no longer works, and something else does.',
  'missing-step': 'The skill leaves out a step that the work needed.',
  'too-long': 'The reply was much longer than the person wanted.',
  'too-many-questions': 'The agent asked what it could have found out or decided.',
  'advice-too-early': 'The agent advised before it had understood.',
  overclaiming: 'The agent claimed more than it had checked.',
};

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

/** Name → meaning: the built-in types, and those that the person has added. */
export function failureTypes({ prove }: Settings): Record<string, string> {
  return { ...BUILT_IN, ...prove.failureTypes };
}
