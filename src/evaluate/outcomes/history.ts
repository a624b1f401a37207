import { groupBy, uniqueBy } from '../../common/collections.js';
import type { Conversation, Episode } from '../../common/events.js';
import { takeStock } from '../../curate/stock.js';
import { readDeliveries } from '../../hooks/ledger.js';
import type { Candidate } from '../../learn/mine/types.js';
import { episodesIn } from '../../logs/load-episodes.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import type { Delivery } from '../../store/deliveries.js';
import { listJournal } from '../../store/journal.js';
import type { Use } from '../../store/uses.js';
import { Memory } from '../../write/memory.js';
import { type Carried, type Carrier, carriersIn, successors } from './carried.js';

/** What the logs hold about one skill. */
export interface History extends Pick<Carrier, 'skill' | 'publishedAt'> {
  /** When its text was last changed here. What went wrong with an older text is not held against it. */
  revisedAt: number;
  /** `now` is the candidate as it is counted today. */
  lessons: (Carried & { now: Candidate })[];
  /** Those of its project, or of all. */
  conversations: Conversation[];
  /** Of the conversations that went on after it was published. */
  episodes: Episode[];
  loads: Use[];
  deliveries: Delivery[];
}

const LOADS = new Set(['tool', 'typed', 'read']);
const REWRITES = new Set(['revise', 'merge']);

export function historiesOf(context: Context, candidates: Candidate[], memory = new Memory(context)): History[] {
  if (memory.records.size === 0) return [];
  const stock = takeStock(context);
  const carriers = carriersIn(stock.skills, memory).filter(({ publishedAt }) => publishedAt <= context.now());
  if (carriers.length === 0) return [];
  const successorOf = successors(candidates, memory);
  const all = conversationsInScope(context);
  const inScope = new Set(all.map(({ id }) => id));
  const deliveries = groupBy(readDeliveries(context), ({ skill }) => skill);
  const rewrites = listJournal(context.db, context.paths.library).filter(
    ({ kind, undone, at }) => REWRITES.has(kind) && !undone && at <= context.now(),
  );
  const loaded = new Map<Conversation, Episode[]>();
  const episodesOf = (one: Conversation): Episode[] =>
    loaded.get(one) ?? loaded.set(one, episodesIn(context, [one])).get(one) ?? [];

  return carriers.map(({ skill, publishedAt, carried }) => {
    const conversations = all.filter(({ project }) => (skill.project ?? project) === project);
    const lessons = carried.map((one) => ({ ...one, now: successorOf(one.then) ?? one.then }));
    return {
      skill,
      publishedAt,
      revisedAt: Math.max(publishedAt, rewrites.findLast(({ skills }) => skills.includes(skill.name))?.at ?? 0),
      lessons: uniqueBy(lessons, ({ now }) => now),
      conversations,
      episodes: conversations.filter(({ endedAt }) => endedAt > publishedAt).flatMap(episodesOf),
      loads: stock
        .usesOf(skill)
        .filter(({ via, at, conversation }) => LOADS.has(via) && at > publishedAt && inScope.has(conversation)),
      deliveries: (deliveries.get(skill.name) ?? []).filter(({ conversation }) => inScope.has(conversation)),
    };
  });
}

export type CommandRun = Extract<Episode['steps'][number], { kind: 'command' }> & { episode: Episode };

export function commandRuns(episodes: Episode[]): CommandRun[] {
  return episodes.flatMap((episode) =>
    episode.steps.flatMap((step) => (step.kind === 'command' && step.outcome !== 'denied' ? { ...step, episode } : [])),
  );
}
