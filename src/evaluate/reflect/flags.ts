import type { Conversation } from '../../common/events.js';
import { takeStock } from '../../curate/stock.js';
import { fingerprint } from '../../library/content.js';
import { loadEpisodes } from '../../logs/load-episodes.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import { listReviews, type Review } from '../../store/failures.js';
import { flagsOf } from '../outcomes/flags.js';
import { readHistory } from '../outcomes/history.js';
import type { Suspicion } from './reflect.js';

export interface DueReview extends Suspicion {
  /** The latest that shows it. */
  conversation: Conversation;
}

/** Calls that may give no answer about one thing before it is left. */
export const MAX_BREAKS = 3;

const SIGHTINGS_CITED = 4;

/** The flags of outcomes that call for a review, broken commands first. */
export function dueReviews(context: Context): DueReview[] {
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
