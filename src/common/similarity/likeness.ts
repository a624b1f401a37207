import { compareTwoStrings } from 'string-similarity';
import type { Fingerprint } from './fingerprint.js';

const NEAR_EQUAL_SPELLING = 0.9;

/**
 * How likely two skills are to do one job, from 0 to 1: the plain mean of six signals, none of them weighted.
 * Four are cosines. Two ask whether each skill dwells on what the other's name and description promise, which tells
 * duplicates from siblings that were cut from one template.
 */
export function likeness(a: Fingerprint, b: Fingerprint): number {
  let [name, description, opening, whole] = [0, 0, 0, 0];
  let [nameOfAInB, nameOfBInA, descriptionOfAInB, descriptionOfBInA] = [0, 0, 0, 0];
  for (let i = 0, j = 0; i < a.terms.length && j < b.terms.length; ) {
    const order = (a.terms[i] as number) - (b.terms[j] as number);
    if (order === 0) {
      name += at(a.name, i) * at(b.name, j);
      description += at(a.description, i) * at(b.description, j);
      opening += at(a.opening, i) * at(b.opening, j);
      whole += at(a.whole, i) * at(b.whole, j);
      nameOfAInB += at(a.name, i) ** 2 * at(b.emphasis, j);
      nameOfBInA += at(b.name, j) ** 2 * at(a.emphasis, i);
      descriptionOfAInB += at(a.description, i) ** 2 * at(b.emphasis, j);
      descriptionOfBInA += at(b.description, j) ** 2 * at(a.emphasis, i);
    }
    // The lower side steps on. By sign bit, since a branch here is mispredicted half of the time.
    i += (order - 1) >>> 31;
    j += ~order >>> 31;
  }
  name = Math.max(name, nearEqualSpelling(a.spelling, b.spelling));
  const promises = Math.sqrt(nameOfAInB * nameOfBInA) + Math.sqrt(descriptionOfAInB * descriptionOfBInA);
  const mean = (name + description + opening + whole + promises) / 6;
  // Prose in two languages cannot agree, so there the names count for half.
  const asTranslation = a.writingSystem === b.writingSystem ? 0 : (mean + name) / 2;
  // Only a text that is nearly the same, under whatever name, survives this power.
  const asCopy = Math.min(1, whole) ** 4;
  return Math.max(mean, asTranslation, asCopy);
}

/** `type-check` and `typecheck` share no word. */
function nearEqualSpelling(a: string, b: string): number {
  if (!a || a[0] !== b[0]) return 0;
  const score = spellingLikeness(a, b);
  return score >= NEAR_EQUAL_SPELLING ? score : 0;
}

function at(weights: Float32Array, place: number): number {
  return weights[place] as number;
}

/** The share of letter pairs that two texts have in common (Dice), from 0 to 1. Good for names, weak on content. */
export function spellingLikeness(a: string, b: string): number {
  return compareTwoStrings(a.toLowerCase(), b.toLowerCase());
}
