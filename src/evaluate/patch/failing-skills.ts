import type { Conversation } from '../../common/events.js';
import { takeStock } from '../../curate/stock.js';
import { fingerprint } from '../../library/content.js';
import { loadEpisodes } from '../../logs/episodes.js';
import { conversationsInScope, sendableTest } from '../../logs/scope.js';
import { BudgetSpent, ModelFailure } from '../../model/failure.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import {
  addReview,
  type Failure,
  listFailures,
  listReviews,
  type Review,
  updateFailure,
} from '../../store/failures.js';
import { flagsOf } from '../outcomes/flags.js';
import { readHistory } from '../outcomes/history.js';
import { failureHistory } from '../reflect/history.js';
import { reflect, type Suspicion } from '../reflect/reflect.js';
import { patchFailure } from './patch.js';

export interface Patching {
  /** The failures that this run took up, as they stand now. */
  failures: Failure[];
  /** Reviews and patches that are still due. */
  postponed: { skill: string; reason: string }[];
  /** The failed call that stopped the run, or else the first. */
  failure?: ModelFailure;
}

export interface DueReview extends Suspicion {
  /** The latest that shows it. */
  conversation: Conversation;
}

/** Calls that may give no answer about one thing before it is left. */
const MAX_BREAKS = 3;

const SIGHTINGS_CITED = 4;

/** The night's work on failures: patches for open failures, then a review and a patch for each skill that is flagged. */
export async function patchFailingSkills(
  context: Context,
  model: Model | undefined,
  { failure }: Pick<Patching, 'failure'> = {},
): Promise<Patching> {
  if (!model || failure?.stopsRun || !context.settings.prove.patches) return { failures: [], postponed: [] };
  const patching = await patchFailures(context, listFailures(context.db, context.paths.library), model);
  for (const due of dueReviews(context)) {
    if (isOvertaken(context, due, patching)) continue;
    const { conversation, flag } = due;
    const found = await attempt(patching, flag.skill, {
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
    patching.failures.push(...(found?.failures ?? []).filter(({ state }) => state !== 'open'));
    await patchFailures(context, found?.failures ?? [], model, patching);
  }
  return patching;
}

/** Tries to patch those that are open, as far as the limits allow. */
export async function patchFailures(
  context: Context,
  failures: Failure[],
  model: Model,
  patching: Patching = { failures: [], postponed: [] },
): Promise<Patching> {
  const open = failures.filter(({ state }) => state === 'open');
  const maySend = open.length > 0 ? sendableTest(context) : undefined;
  for (const failure of open.filter(({ conversation }) => maySend?.(conversation))) {
    // A second proposal would take the place of the first.
    if (waitsForThePerson(context, failure.skill)) continue;
    patching.failures.push(failure);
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
    await attempt(patching, failure.skill ?? '', { work: () => patchFailure(context, failure, model), onBreak });
  }
  return patching;
}

/** A flag tells of the skill as it was before this run, and before a patch that is on its way. */
function isOvertaken(context: Context, { flag }: DueReview, { failures }: Patching): boolean {
  const isBusy = failures.some(({ skill, state }) => skill === flag.skill && (state === 'open' || state === 'patched'));
  return isBusy || waitsForThePerson(context, flag.skill);
}

function waitsForThePerson(context: Context, name: string | null): boolean {
  return failureHistory(context).failures.some(({ skill, state }) => skill === name && state === 'proposed');
}

/** `onBreak` hears of a call that failed by this work's own fault. */
async function attempt<Result>(
  patching: Patching,
  skill: string,
  { work, onBreak }: { work(): Promise<Result>; onBreak(cause: string): void },
): Promise<Result | undefined> {
  try {
    if (patching.failure?.stopsRun) throw new BudgetSpent('The run stopped before its turn.');
    return await work();
  } catch (error) {
    if (!(error instanceof BudgetSpent || error instanceof ModelFailure)) throw error;
    if (error instanceof ModelFailure && (error.stopsRun || !patching.failure)) patching.failure = error;
    if (error instanceof ModelFailure && !error.stopsRun) onBreak(error.kind);
    const reason = error instanceof ModelFailure ? `The model call failed (${error.kind}).` : error.message;
    patching.postponed.push({ skill, reason });
    return undefined;
  }
}

/** The flags of outcomes that call for a review, broken commands first. */
function dueReviews(context: Context): DueReview[] {
  const stock = takeStock(context);
  const flags = flagsOf(context, readHistory(context, stock), stock);
  if (flags.length === 0) return [];
  const sendable = new Map(conversationsInScope(context, { forModel: true }).map((one) => [one.id, one]));
  const reviews = listReviews(context.db, context.paths.library);
  return flags.flatMap(({ skill, kind, command, summary, evidence }) => {
    const sightings = evidence.filter(({ conversation }) => sendable.has(conversation));
    const latest = sightings.at(-1);
    const conversation = sendable.get(latest?.conversation ?? '');
    const text = stock.skills.find(({ name }) => name === skill)?.text;
    if (!latest || !conversation || !text) return [];
    const flag = { skill, kind, command, basis: fingerprint(text), conversations: sightings.length, until: latest.at };
    if (!isDue(flag, sightings, reviews)) return [];
    // The summary quotes a command that may come from any of the conversations.
    const reason = sightings.length === evidence.length ? summary : `Counting flags it as ${kind}.`;
    const episodes = sightings.slice(-SIGHTINGS_CITED).flatMap(({ conversation, at }) => {
      const episode = loadEpisodes(context, [conversation]).findLast((one) => one.at <= at)?.id;
      return episode ? { conversation, episode } : [];
    });
    return [{ flag, reason, episodes, conversation }];
  });
}

/** A flag is reviewed again when its conversations have doubled, or when it shows anew after the skill has changed. */
function isDue(flag: Suspicion['flag'], sightings: { at: number }[], reviews: Review[]): boolean {
  const earlier = reviews.filter(
    ({ flag: old }) => old?.skill === flag.skill && old.kind === flag.kind && old.command === flag.command,
  );
  const hasGivenUp = earlier.length >= MAX_BREAKS && earlier.slice(-MAX_BREAKS).every(({ broke }) => broke);
  const last = (hasGivenUp ? earlier.at(-1) : earlier.findLast(({ broke }) => !broke))?.flag;
  if (!last) return true;
  const since = sightings.filter(({ at }) => at > last.until).length;
  return since >= (last.basis === flag.basis ? last.conversations : 1);
}
