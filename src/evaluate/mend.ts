import { BudgetSpent, ModelFailure } from '../model/failure.js';
import type { Model } from '../model/types.js';
import type { Context } from '../store/context.js';
import { addReview, type Failure, listFailures, updateFailure } from '../store/failures.js';
import { patchFailure } from './patch/patch.js';
import { type DueReview, dueReviews, MAX_BREAKS } from './reflect/flags.js';
import { failureHistory } from './reflect/history.js';
import { reflect } from './reflect/reflect.js';

export interface Mending {
  /** The failures that this run took up, as they stand now. */
  failures: Failure[];
  /** Reviews and patches that are still due. */
  postponed: { skill: string; reason: string }[];
  /** The failed call that stopped the run, or else the first. */
  failure?: ModelFailure;
}

/** The night's turn of the wheel: patches for open failures, then a review and a patch for each skill that is flagged. */
export async function mendSkills(
  context: Context,
  model: Model | undefined,
  { failure }: Pick<Mending, 'failure'> = {},
): Promise<Mending> {
  if (!model || failure?.stopsRun || !context.settings.prove.patches) return { failures: [], postponed: [] };
  const mending = await patchFailures(context, listFailures(context.db, context.paths.library), model);
  for (const due of await dueReviews(context)) {
    if (isOvertaken(context, due, mending)) continue;
    const { conversation, flag } = due;
    const found = await attempt(mending, flag.skill, {
      work: () => reflect(context, conversation, model, due),
      onBreak(broke: string): void {
        const review = {
          conversation: conversation.id,
          at: context.now(),
          extent: '',
          summary: '',
          trace: [],
          flag,
          broke,
        };
        addReview(context.db, context.paths.library, review, []);
      },
    });
    mending.failures.push(...(found?.failures ?? []).filter(({ state }) => state !== 'open'));
    await patchFailures(context, found?.failures ?? [], model, mending);
  }
  return mending;
}

/** Tries to patch those that are open, as far as the limits allow. */
export async function patchFailures(
  context: Context,
  failures: Failure[],
  model: Model,
  mending: Mending = { failures: [], postponed: [] },
): Promise<Mending> {
  for (const failure of failures.filter(({ state }) => state === 'open')) {
    // A second proposal would take the place of the first.
    if (waitsForThePerson(context, failure.skill)) continue;
    mending.failures.push(failure);
    context.reporter.progress(`Patching ${failure.skill}`);
    const onBreak = (cause: string): void => {
      failure.breaks = (failure.breaks ?? 0) + 1;
      if (failure.breaks >= MAX_BREAKS) {
        Object.assign(failure, {
          state: 'dropped',
          pending: undefined,
          note: `Patching it broke off ${MAX_BREAKS} times (${cause}).`,
        });
      }
      updateFailure(context.db, failure);
    };
    await attempt(mending, failure.skill ?? '', { work: () => patchFailure(context, failure, model), onBreak });
  }
  return mending;
}

/** A flag tells of the skill as it was before this run, and before a patch that is on its way. */
function isOvertaken(context: Context, { flag }: DueReview, { failures }: Mending): boolean {
  const isBusy = failures.some(({ skill, state }) => skill === flag.skill && (state === 'open' || state === 'patched'));
  return isBusy || waitsForThePerson(context, flag.skill);
}

function waitsForThePerson(context: Context, name: string | null): boolean {
  return failureHistory(context).failures.some(({ skill, state }) => skill === name && state === 'proposed');
}

/** `onBreak` hears of a call that failed by this work's own fault. */
async function attempt<Result>(
  mending: Mending,
  skill: string,
  { work, onBreak }: { work(): Promise<Result>; onBreak(cause: string): void },
): Promise<Result | undefined> {
  try {
    if (mending.failure?.stopsRun) throw new BudgetSpent('The run stopped before its turn.');
    return await work();
  } catch (error) {
    if (!(error instanceof BudgetSpent || error instanceof ModelFailure)) throw error;
    if (error instanceof ModelFailure && (error.stopsRun || !mending.failure)) mending.failure = error;
    if (error instanceof ModelFailure && !error.stopsRun) onBreak(error.kind);
    const reason = error instanceof ModelFailure ? `The model call failed (${error.kind}).` : error.message;
    mending.postponed.push({ skill, reason });
    return undefined;
  }
}
