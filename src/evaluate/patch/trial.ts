import { withStandIns } from '../../common/private-names.js';
import { findSameJob } from '../../common/similarity/look-alikes.js';
import { bindingsFor, editProblems } from '../../learn/profile/bindings.js';
import { scrubber } from '../../learn/scrub.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { renderSkillFile } from '../../library/skill-file.js';
import type { Model } from '../../model/types.js';
import type { CaseResult } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import type { Patch } from '../../store/failures.js';
import type { SkillContent } from '../../store/proposals.js';
import type { Wait } from '../../store/skills.js';
import { waitsFor } from '../../write/check.js';
import { privacyProblems } from '../../write/gates/privacy.js';
import { type GateReport, runGates, skillsBeside } from '../../write/gates.js';
import { askedBefore, cachedAsk, runCases } from '../bench/run-cases.js';
import { type BenchSkill, nameResolver } from '../bench/skills.js';
import type { Case } from '../cases/case.js';
import type { PatchEvidence } from './request.js';

/** A skill that is being patched, among those that load beside it. */
export interface PatchSubject {
  skill: BenchSkill;
  skills: BenchSkill[];
  /** The case that a patch must fix. */
  own: Case;
  /** All of ours. */
  cases: Case[];
}

export type PatchVerdict = Pick<Patch, 'stoppedBy' | 'problems' | 'results'>;

export interface PatchSubmission {
  content: SkillContent;
  evidence: PatchEvidence;
  quotes: string[];
  shownAsWrong?: string[];
}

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
  subject: PatchSubject,
  content: SkillContent,
): Promise<PatchVerdict> {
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
  { skill, skills, own, cases }: PatchSubject,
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

/**
 * The gates of any draft. A patch answers for its own lines only, so what a person's skill already had is not held
 * against it: an odd name, a line with a home path, a look-alike.
 */
export async function gatePatch(
  context: Context,
  skill: BenchSkill,
  patch: PatchSubmission,
  model?: Model,
): Promise<GateReport & { waits: Wait[] }> {
  const { name, project } = skill;
  const scrub = scrubber(context);
  const old = new Set([skill.description, ...withoutTags(skill.body).split('\n')]);
  const bindings = bindingsFor(context, [skill]);
  const shown = (line: string): string => {
    if (!old.has(line)) return line;
    return privacyProblems(line, context.paths.home).length > 0
      ? '(A private line.)'
      : withStandIns(scrub(line), bindings.names);
  };
  const slug = name.toLowerCase().match(/[a-z0-9]+/g) ?? ['skill'];
  const render = ({ description, body }: SkillContent): string =>
    renderSkillFile(
      { name: slug.join('-'), description: shown(description) },
      withoutTags(body).split('\n').map(shown).join('\n'),
    );
  const lookAlike = findSameJob(skill, skillsBeside(context, project, [name]))?.skill.name;
  const submission = {
    text: render(patch.content),
    project,
    grounds: patch.evidence.grounds,
    quotes: patch.quotes,
    shownAsWrong: patch.shownAsWrong,
    parents: [{ name, text: render(skill) }],
    lookAlikes: lookAlike ? [lookAlike] : [],
    evidence: `kind: patch\n${patch.evidence.failure}\n\n${patch.evidence.text}`,
    mayReword: true,
  };
  const report = await runGates(context, submission, model);
  const waits = waitsFor(context, { ...report, isReviewed: true });
  if (editProblems(patch.content, bindings).length > 0)
    waits.push({ kind: 'ask', detail: 'It changes a line that you wrote.' });
  return { ...report, waits };
}
