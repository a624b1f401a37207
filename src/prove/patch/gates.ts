import type { Context } from '../../context.js';
import { renderSkillFile } from '../../library/skill-file.js';
import type { Model } from '../../model/types.js';
import { findSameJob } from '../../similarity/same-job.js';
import type { SkillContent } from '../../store/proposals.js';
import { skillsBeside } from '../../write/gates/novelty.js';
import { privacyProblems } from '../../write/gates/privacy.js';
import { type GateReport, runGates } from '../../write/gates.js';
import { scrubber } from '../../write/sources.js';
import type { BenchSkill } from '../bench/skills.js';
import type { Evidence } from './evidence.js';

export interface PatchSubmission {
  content: SkillContent;
  evidence: Evidence;
  quotes: string[];
}

/**
 * The gates of any draft. A patch answers for its own lines only, so what a person's skill already had is not held
 * against it: an odd name, a line with a home path, a look-alike.
 */
export function gatePatch(
  context: Context,
  skill: BenchSkill,
  patch: PatchSubmission,
  model?: Model,
): Promise<GateReport> {
  const { name, project } = skill;
  const scrub = scrubber(context);
  const old = new Set([skill.description, ...skill.body.split('\n')]);
  const shown = (line: string): string => {
    if (!old.has(line)) return line;
    return privacyProblems(line, context.paths.home).length > 0 ? '(A private line.)' : scrub(line);
  };
  const render = ({ description, body }: SkillContent): string =>
    renderSkillFile(
      {
        name:
          name
            .toLowerCase()
            .match(/[a-z0-9]+/g)
            ?.join('-') ?? 'skill',
        description: shown(description),
      },
      body.split('\n').map(shown).join('\n'),
    );
  const lookAlike = findSameJob(skill, skillsBeside(context, project, [name]))?.skill.name;
  const submission = {
    text: render(patch.content),
    project,
    grounds: patch.evidence.grounds,
    quotes: patch.quotes,
    parents: [{ name, text: render(skill) }],
    lookAlikes: lookAlike ? [lookAlike] : [],
    evidence: `kind: patch\n${patch.evidence.failure}\n\n${patch.evidence.text}`,
  };
  return runGates(context, submission, model);
}
