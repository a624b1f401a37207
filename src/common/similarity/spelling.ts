import { compareTwoStrings } from 'string-similarity';

/** The share of letter pairs that two texts have in common (Dice), from 0 to 1. Good for names, weak on content. */
export function spellingLikeness(a: string, b: string): number {
  return compareTwoStrings(a.toLowerCase(), b.toLowerCase());
}
