import type { Model } from '../../model/types.js';
import type { CaseResult } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import type { Patch } from '../../store/failures.js';
import type { SkillContent } from '../../store/proposals.js';
import { askedBefore, cachedAsk } from '../bench/ask.js';
import { runCases } from '../bench/run-cases.js';
import { type BenchSkill, nameResolver } from '../bench/skills.js';
import type { Case } from '../cases/case.js';

/** A skill that is being patched, among those that load beside it. */
export interface Subject {
  skill: BenchSkill;
  skills: BenchSkill[];
  /** The case that a patch must fix. */
  own: Case;
  /** All of ours. */
  cases: Case[];
}

export type Verdict = Pick<Patch, 'stoppedBy' | 'problems' | 'results'>;

/** Has the model decide one case. A limit or a failed call is thrown, so an undecided case never counts as kept. */
export async function decideCase(context: Context, model: Model, one: Case, skills: BenchSkill[]): Promise<CaseResult> {
  const trial = { skills, ask: cachedAsk(context, model), areOwnCases: true, withSkillOnly: true };
  const { cases, interruptions } = await runCases(context, [one], trial);
  if (interruptions[0]) throw interruptions[0];
  const { response: _, ...result } = cases[0] as CaseResult;
  return result;
}

/**
 * Whether a patch fixes its case and loses no other. It stops at the first loss, and asks how the old text does only
 * where the new one fails. Answers are cached, so a trial that a limit cuts short goes on where it was.
 */
export async function tryPatch(
  context: Context,
  model: Model,
  subject: Subject,
  content: SkillContent,
): Promise<Verdict> {
  const { skill, skills, own } = subject;
  const patched = skills.map((other) => (other === skill ? { ...skill, ...content } : other));
  const known = { skills, ask: askedBefore(context, model.name), areOwnCases: true, withSkillOnly: true };
  const results: CaseResult[] = [];
  for (const one of [own, ...(await casesAtStake(context, subject, patched, content))]) {
    const result = await decideCase(context, model, one, patched);
    const [before] =
      result.status === 'fail'
        ? [await decideCase(context, model, one, skills)]
        : (await runCases(context, [one], known)).cases;
    const previous = before?.status === 'skipped' ? undefined : before?.status;
    results.push({ ...result, previous });
    if (one === own ? result.status === 'pass' : result.status !== 'fail' || previous !== 'pass') continue;
    const what = one === own ? 'It does not fix its case' : `It loses the ${one.split} case ${one.id}`;
    return { stoppedBy: one.split, problems: [`${what}: ${result.reasons.join('; ')}.`], results };
  }
  return { problems: [], results };
}

/** Development first. A response depends on the body alone, and a choice on the description alone. */
async function casesAtStake(
  context: Context,
  { skill, skills, own, cases }: Subject,
  patched: BenchSkill[],
  { description, body }: SkillContent,
): Promise<Case[]> {
  const nameOf = nameResolver(skills);
  const affected = cases.filter(
    (one) =>
      one !== own && (one.kind === 'route' ? description !== skill.description : body.trim() !== skill.body.trim()),
  );
  const isAboutIt = (one: Case): boolean => [one.skill, ...one.must_not_select].map(nameOf).includes(skill.name);
  // Of other skills' cases, the model is asked only those whose prompts the lexical router would now send here.
  const others = affected.filter((one) => one.kind === 'route' && !isAboutIt(one));
  const drawnIn = async (listed: BenchSkill[]): Promise<Set<string>> => {
    const { cases: results } = await runCases(context, others, { skills: listed, areOwnCases: true });
    return new Set(results.filter(({ selected }) => selected?.includes(skill.name)).map(({ id }) => id));
  };
  const [before, after] = [await drawnIn(skills), await drawnIn(patched)];
  return affected
    .filter((one) => isAboutIt(one) || (after.has(one.id) && !before.has(one.id)))
    .sort((a, b) => Number(a.split === 'validation') - Number(b.split === 'validation'));
}
