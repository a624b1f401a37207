import { sum, unique } from '../../common/collections.js';
import type { Comparison, Rate, Trend } from './types.js';

/** For one failure or correction: the conversations on each side of its publishing, and those that hit it. */
export interface Sample {
  before: string[];
  after: string[];
  hit: ReadonlySet<string>;
}

const MIN_CONVERSATIONS = 10;
/** With fewer hits to be expected at the old rate, even none would be no surprise. */
const MIN_EXPECTED = 4;
/** Chance alone goes past it one time in twenty. */
const SURPRISING_Z = 1.96;

export function compare(samples: Sample[]): Comparison {
  const [before, after] = [rateOf(samples, 'before'), rateOf(samples, 'after')];
  const expected = sum(samples.map((one) => (hitsOf(one, 'before') / (one.before.length || 1)) * one.after.length));
  const isEarly = after.conversations < MIN_CONVERSATIONS || expected < MIN_EXPECTED;
  return { before, after, trend: isEarly ? 'too-early' : trendOf(samples) };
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

function trendOf(samples: Sample[]): Trend {
  const direction = surprise(
    samples.map((one) => ({
      hits: hitsOf(one, 'after'),
      of: one.after.length,
      otherHits: hitsOf(one, 'before'),
      otherOf: one.before.length,
    })),
  );
  return direction === 0 ? 'unclear' : direction > 0 ? 'more' : 'fewer';
}

/** Lessons are published at different times, so a conversation can be before one and after another. */
function rateOf(samples: Sample[], side: 'before' | 'after'): Rate {
  const hits = sum(samples.map((one) => hitsOf(one, side)));
  const conversations = unique(samples.flatMap((one) => one[side])).length;
  return { hits, conversations, perConversation: hits / (conversations || 1) };
}

function hitsOf(sample: Sample, side: 'before' | 'after'): number {
  return sample[side].filter((conversation) => sample.hit.has(conversation)).length;
}
