import { fingerprints, type SkillText } from './fingerprint.js';
import { likeness } from './likeness.js';
import { neighboursByTerms } from './neighbours.js';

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
