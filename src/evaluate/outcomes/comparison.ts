import { groupBy, sum, tally } from '../../common/collections.js';
import type { Conversation } from '../../common/events.js';

/** What the numbers show. It is never a proof of cause. */
export type Trend = 'too-early' | 'fewer' | 'unclear' | 'more';

export interface Rate {
  /** A failure or correction counts once in a conversation. */
  hits: number;
  conversations: number;
  perConversation: number;
}

/** No conversation is on both sides. */
export interface Comparison {
  before: Rate;
  after: Rate;
  trend: Trend;
}

export const MIN_CONVERSATIONS = 10;
/** With fewer hits to be expected at the old rate, even none would be no surprise. */
const MIN_EXPECTED = 4;
/** Chance alone goes past it one time in twenty. */
const SURPRISING_Z = 1.96;

/**
 * `mistakes` has, for each, the conversations that hit it. Each project is tested only against itself, or moving on to
 * one that never had the failure would read as a cure.
 */
export function compare(earlier: Conversation[], later: Conversation[], mistakes: string[][]): Comparison {
  const [before, after] = [sideOf(earlier, mistakes), sideOf(later, mistakes)];
  const rows = mistakes.flatMap((_, index) =>
    [...after.sizes].map(([project, of]) => ({
      hits: after.hits[index]?.get(project)?.length ?? 0,
      of,
      otherHits: before.hits[index]?.get(project)?.length ?? 0,
      otherOf: before.sizes.get(project) ?? 0,
    })),
  );
  const expected = sum(rows.map(({ of, otherHits, otherOf }) => (of * otherHits) / (otherOf || 1)));
  const direction = surprise(rows);
  const isClear = direction !== 0 && direction === Math.sign(after.rate.perConversation - before.rate.perConversation);
  const isEarly = later.length < MIN_CONVERSATIONS || (direction <= 0 && expected < MIN_EXPECTED);
  const trend = isEarly ? 'too-early' : !isClear ? 'unclear' : direction > 0 ? 'more' : 'fewer';
  return { before: before.rate, after: after.rate, trend };
}

/**
 * Whether the first groups have more hits than the second (1) or fewer (-1), beyond chance: the Mantel–Haenszel test,
 * in which each row is compared only with itself.
 */
export function surprise(rows: { hits: number; of: number; otherHits: number; otherOf: number }[]): -1 | 0 | 1 {
  let [excess, variance] = [0, 0];
  for (const { hits, of, otherHits, otherOf } of rows) {
    const [all, allHits] = [of + otherOf, hits + otherHits];
    if (of === 0 || otherOf === 0) continue;
    excess += hits - (of * allHits) / all;
    variance += (of * otherOf * allHits * (all - allHits)) / (all * all * (all - 1));
  }
  if (Math.abs(excess) - 0.5 <= SURPRISING_Z * Math.sqrt(variance)) return 0;
  return excess > 0 ? 1 : -1;
}

/** `sizes`, and the `hits` of each mistake, are by project. */
function sideOf(
  conversations: Conversation[],
  mistakes: string[][],
): { rate: Rate; sizes: Map<string, number>; hits: Map<string | undefined, string[]>[] } {
  const projects = new Map(conversations.map(({ id, project }) => [id, project]));
  const own = mistakes.map((ids) => ids.filter((id) => projects.has(id)));
  const hits = own.flat().length;
  return {
    rate: { hits, conversations: projects.size, perConversation: hits / (projects.size || 1) },
    sizes: new Map(tally(projects.values())),
    hits: own.map((ids) => groupBy(ids, (id) => projects.get(id))),
  };
}
