import { addTo } from '../collections.js';
import { type Fingerprint, fingerprints, type SkillText } from './fingerprint.js';
import { likeness } from './likeness.js';

export interface LookAlike<Skill> {
  a: Skill;
  b: Skill;
  /** From 0 to 1. */
  score: number;
}

/** A second opinion, on the same scale as the score, about the skills at two places in the list. */
export interface Meanings {
  neighbours: number[][];
  likeness(a: number, b: number): number;
}

// Stricter than for duplicates: a wrong match here loses a skill unseen, and a missed one meets the curator later.
const SAME_JOB_SCORE = 0.5;

const NEIGHBOURS = 20;
const KEY_TERMS = 48;

/** Each skill with its 20 nearest, best pair first; `a` is the earlier in `skills`. */
export function rankLookAlikes<Skill extends SkillText>(skills: Skill[], meanings?: Meanings): LookAlike<Skill>[] {
  const prints = fingerprints(skills);
  const later = skills.map(() => new Set<number>());
  for (const neighbours of [neighboursByTerms(prints), meanings?.neighbours ?? []]) {
    neighbours.forEach((others, own) => {
      for (const other of others) later[Math.min(own, other)]?.add(Math.max(own, other));
    });
  }
  const best = new Float64Array(skills.length);
  const pairs = prints.flatMap((print, a) =>
    [...(later[a] ?? [])].map((b) => {
      const score = likeness(print, prints[b] as typeof print);
      for (const place of [a, b]) best[place] = Math.max(best[place] as number, score);
      return { a, b, score };
    }),
  );
  for (const pair of pairs) {
    const { a, b, score } = pair;
    // A family of skills on one subject scores well all round, so a pair loses a little where either has a closer kin.
    const mutuality = score && ((score / (best[a] as number)) * (score / (best[b] as number))) ** 0.25;
    pair.score = Math.max(score * mutuality, meanings?.likeness(a, b) ?? 0);
  }
  return pairs
    .sort((x, y) => y.score - x.score || x.a - y.a || x.b - y.b)
    .map(({ a, b, score }) => ({ a: skills[a] as Skill, b: skills[b] as Skill, score }));
}

/** The skill that already does the draft's job, if any does. */
export function findSameJob<Skill extends SkillText>(
  draft: SkillText,
  skills: Skill[],
): { skill: Skill; score: number } | undefined {
  const [own, ...others] = fingerprints([draft, ...skills]);
  return others
    .map((other, place) => ({ skill: skills[place] as Skill, score: likeness(own as Fingerprint, other) }))
    .filter(({ score }) => score >= SAME_JOB_SCORE)
    .sort((a, b) => b.score - a.score)[0];
}

/** For each skill, the places of the others that share most of its weightiest terms. Only these are compared in full. */
function neighboursByTerms(prints: Fingerprint[]): number[][] {
  const keys = prints.map(keyTerms);
  const holders = new Map<number, { place: number; weight: number }[]>();
  keys.forEach((terms, place) => {
    for (const { term, weight } of terms) addTo(holders, term, { place, weight });
  });
  const overlaps = new Float32Array(prints.length);
  return keys.map((terms, own) => {
    overlaps.fill(0);
    for (const { term, weight } of terms) {
      for (const holder of holders.get(term) ?? []) {
        overlaps[holder.place] = (overlaps[holder.place] as number) + weight * holder.weight;
      }
    }
    return nearest(overlaps, own);
  });
}

/** The places of the highest scores, other than `own`. */
export function nearest(scores: Float32Array, own: number): number[] {
  return highest(scores, NEIGHBOURS + 1).filter((place) => place !== own);
}

function keyTerms({ terms, name, description, opening, whole }: Fingerprint): { term: number; weight: number }[] {
  const weights = whole.map(
    (weight, place) => weight + (name[place] as number) + (description[place] as number) + (opening[place] as number),
  );
  return highest(weights, KEY_TERMS).map((place) => ({
    term: terms[place] as number,
    weight: weights[place] as number,
  }));
}

/** An insertion sort that keeps only the top, since sorting every row in full would dominate the run. */
function highest(scores: Float32Array, count: number): number[] {
  const top: number[] = [];
  for (let place = 0; place < scores.length; place++) {
    const score = scores[place] as number;
    let rank = top.length;
    while (rank > 0 && (scores[top[rank - 1] as number] as number) < score) {
      if (rank < count) top[rank] = top[rank - 1] as number;
      rank--;
    }
    if (rank < count) top[rank] = place;
  }
  return top;
}
