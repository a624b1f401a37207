import type { Context } from '../../context.js';
import { HarvestError } from '../../errors.js';
import { parseSkillFile } from '../../library/skill-file.js';
import type { Model } from '../../model/types.js';
import type { Case } from '../cases/case.js';
import { cachedAsk } from './ask.js';
import { runCases, type TrialResult } from './run-cases.js';
import { type Scores, scoresOf } from './scores.js';
import { skillsIn } from './skills.js';

/**
 * Runs cases on the library as it is, and again with `text` as one skill's SKILL.md. Regressions and fixes are those
 * of the second against the first. With any interruption they are incomplete, and prove nothing. No file changes.
 */
export async function tryCandidate(
  context: Context,
  { name, text }: { name: string; text: string },
  cases: Case[],
  model?: Model,
): Promise<TrialResult & Scores> {
  const { skills } = skillsIn(context, context.paths.library);
  if (!skills.some((skill) => skill.name === name)) throw new HarvestError(`${name} is not a published skill.`);
  const trial = { ask: model && cachedAsk(context, model), areOwnCases: true };
  const changed = skills.map((skill) => (skill.name === name ? { ...skill, ...parseSkillFile(text), text } : skill));
  const before = await runCases(context, cases, { ...trial, skills });
  const after = await runCases(context, cases, { ...trial, skills: changed });
  const results = after.cases.map((result, place) => ({ ...result, previous: before.cases[place]?.status }));
  return { cases: results, ...scoresOf(results), interruptions: [...before.interruptions, ...after.interruptions] };
}
