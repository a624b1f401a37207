import { addTo } from '../collections.js';
import type { Fingerprint } from './fingerprint.js';

const NEIGHBOURS = 20;
const KEY_TERMS = 48;

/** For each skill, the places of the others that share most of its weightiest terms. Only these are compared in full. */
export function neighboursByTerms(prints: Fingerprint[]): number[][] {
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
