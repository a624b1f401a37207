import { groupBy, sum, tally } from '../../common/collections.js';
import type { Conversation, Episode } from '../../common/events.js';
import { DAY_MS } from '../../common/time.js';
import { episodesIn } from '../../logs/load-episodes.js';
import type { Context } from '../../store/context.js';
import { listVisits, type Visit } from '../../store/survey.js';
import { scrubber } from '../../write/sources.js';
import { clausesIn } from '../mine/requests/clauses.js';
import type { Candidate } from '../mine/types.js';
import { type Work, worksOf } from '../mine/work/work.js';
import { type Digest, digestOf } from './digest.js';
import { tellingTerms } from './marks.js';

export interface Entry extends Digest {
  /** Its words and steps, by which like episodes are found. */
  marks: string[];
  /** Its last time in a request, unless it has grown since. */
  visit?: Visit;
}

/** The episodes that counting could not place. */
export interface Backlog {
  /** Best first. */
  due: Entry[];
  /** Sent before, and so shown again only beside something new. */
  earlier: Entry[];
  setAside: Visit[];
}

export const TRIES_ALLOWED = 3;
export const SET_ASIDE_MS = 30 * DAY_MS;
const MAX_RECURRING_MARKS = 4;

export function backlogOf(context: Context, conversations: Conversation[], candidates: Candidate[]): Backlog {
  const visits = listVisits(context.db);
  const scrub = scrubber(context);
  const ready = candidates.filter(({ ready, foundBy }) => ready && foundBy !== 'nomination');
  const placed = new Set(
    ready.flatMap(({ kind, occurrences }) => (kind === 'pitfall' ? [] : occurrences.map(({ episode }) => episode))),
  );
  const explained = new Set(
    ready.flatMap(({ kind, occurrences }) => (kind === 'pitfall' ? occurrences.flatMap(({ events }) => events) : [])),
  );
  const entryOf = (work: Work): Entry | [] => {
    const { episode } = work;
    const last = visits.get(episode.id);
    const visit = last && last.extent >= extentOf(episode) ? last : undefined;
    const digest = placed.has(episode.id) ? undefined : digestOf(work, explained, scrub);
    if (!digest) return [];
    const steps = digest.actions.map(({ key }) => `${episode.project} ${key}`);
    return { ...digest, visit, marks: [...new Set([...tellingTerms(digest.typed), ...steps])] };
  };
  const entries = [...groupBy(conversations, ({ project }) => project).values()]
    .flatMap((own) => worksOf(episodesIn(context, own), new Set()).flatMap(entryOf))
    .filter(({ marks }) => marks.length > 0);

  const isSetAside = ({ state, tries, at }: Visit): boolean =>
    state === 'failed' && tries >= TRIES_ALLOWED && context.now() < at + SET_ASIDE_MS;
  const isDue = ({ visit }: Entry): boolean => !visit || (visit.state === 'failed' && !isSetAside(visit));
  return {
    due: bestFirst(entries.filter(isDue), spreadOf(entries)),
    earlier: entries.filter(({ visit }) => visit && visit.state !== 'failed'),
    setAside: entries.flatMap(({ visit }) => (visit && isSetAside(visit) ? visit : [])),
  };
}

/** Grows with every step and every result, so a conversation's last episode can be sent while it is still open. */
export function extentOf({ steps }: Episode): number {
  return sum(steps.map(({ outcome }) => (outcome === 'unknown' ? 1 : 2)));
}

/** Mark → the number of conversations that have it. */
export function spreadOf(entries: Entry[]): Map<string, number> {
  const conversations = [...groupBy(entries, ({ work }) => work.episode.conversation).values()];
  return new Map(tally(conversations.flatMap((own) => [...new Set(own.flatMap(({ marks }) => marks))])));
}

/** Objections and reminders, failures, steps of the project's own, and whatever other conversations have too. */
function bestFirst(entries: Entry[], spread: Map<string, number>): Entry[] {
  const promiseOf = ({ work, actions, marks }: Entry): number => {
    const clauses = clausesIn([work]);
    const recurring = marks.filter((mark) => (spread.get(mark) ?? 0) > 2).length;
    return (
      3 * Number(clauses.some(({ isCorrective }) => isCorrective)) +
      Number(clauses.some(({ isAddOn }) => isAddOn)) +
      Number(actions.some(({ outcome }) => outcome === 'failed')) +
      Number(actions.some(({ role }) => role === 'particular')) +
      (2 * Math.min(recurring, MAX_RECURRING_MARKS)) / MAX_RECURRING_MARKS
    );
  };
  return entries
    .map((entry) => ({ entry, promise: promiseOf(entry) }))
    .sort((a, b) => b.promise - a.promise || b.entry.work.episode.at - a.entry.work.episode.at)
    .map(({ entry }) => entry);
}
