import { counted } from '../common/text/cut.js';
import { DAY_MS } from '../common/time.js';
import { BudgetSpent } from '../model/failure.js';
import type { Context } from '../store/context.js';
import { eventsOfKind, findConversations } from '../store/conversations.js';
import { getFact, setFact } from '../store/facts.js';
import type { Verdict } from '../store/verdicts.js';
import type { Job } from './mine/types.js';
import { NOMINATING_SKILL } from './mine/work/work.js';

const QUIET_MS = 25_000;
const TAKEN_UP = 'nominations-taken-up';

/** The ids of the calls of `remember` that have not been taken up, in conversations that have gone quiet. */
export function freshNominations({ db, now }: Context): string[] {
  const taken = new Set(getFact<string[]>(db, TAKEN_UP));
  const isQuiet = (id: string): boolean =>
    findConversations(db, id).some(({ endedAt }) => Math.abs(now() - endedAt) >= QUIET_MS);
  return eventsOfKind(db, 'skill', { containing: 'remember' })
    .filter(({ id, name, conversation }) => NOMINATING_SKILL.test(name) && !taken.has(id) && isQuiet(conversation))
    .map(({ id }) => id);
}

/** One that could not be written then is left to the night. */
export function noteTakenUp({ db }: Context, ids: string[]): void {
  setFact(db, TAKEN_UP, [...(getFact<string[]>(db, TAKEN_UP) ?? []), ...ids]);
}

export function isNominated({ candidates: [lead] }: Pick<Job, 'candidates'>): boolean {
  return lead?.foundBy === 'nomination';
}

/** Counted from what is stored, so that the night and the daemon share one allowance. */
export function requireNominationRoom({ settings, now }: Context, verdicts: Verdict[]): void {
  const limit = settings.limits.nominations;
  if (verdicts.filter((verdict) => isNominated(verdict) && Math.abs(now() - verdict.at) < DAY_MS).length < limit)
    return;
  throw new BudgetSpent(`The day's limit of ${counted(limit, 'nomination')} (limits.nominations) is reached.`);
}
