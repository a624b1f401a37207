import { withStandIns } from '../../common/private-names.js';
import { findSameJob } from '../../common/similarity/same-job.js';
import { bindingsFor, editProblems } from '../../learn/profile/bindings.js';
import { scrubber } from '../../learn/scrub.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { renderSkillFile } from '../../library/skill-file.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import type { SkillContent } from '../../store/proposals.js';
import type { Wait } from '../../store/skills.js';
import { waitsFor } from '../../write/check.js';
import { skillsBeside } from '../../write/gates/novelty.js';
import { privacyProblems } from '../../write/gates/privacy.js';
import { type GateReport, runGates } from '../../write/gates.js';
import type { BenchSkill } from '../bench/skills.js';
import type { Evidence } from './evidence.js';

export interface PatchSubmission {
  content: SkillContent;
  evidence: Evidence;
  quotes: string[];
  shownAsWrong?: string[];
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
