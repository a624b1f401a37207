import { type Fingerprint, fingerprints, type SkillText } from './fingerprint.js';
import { likeness } from './likeness.js';

// Stricter than for duplicates: a wrong match here loses a skill unseen, and a missed one meets the curator later.
const SAME_JOB_SCORE = 0.5;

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
