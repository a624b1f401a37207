import { structuredPatch } from 'diff';
import { z } from 'zod';
import { promptFile } from '../../common/files.js';
import { cut } from '../../common/text/cut.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { asData } from '../../model/data.js';
import type { ModelRequest } from '../../model/types.js';
import type { Patch } from '../../store/failures.js';
import type { SkillContent } from '../../store/proposals.js';
import type { Case } from '../cases/case.js';
import type { PatchEvidence } from './evidence.js';

export interface PatchBrief {
  skill: SkillContent & { name: string };
  /** A development case, and why the skill fails it. */
  own: Case;
  reasons: string[];
  evidence: PatchEvidence;
  /** Patches for the same kind of failure that were dropped. */
  tried: Patch[];
  growth: number;
  /** What is known of the person, ready to send. */
  profile: string;
  scrub(text: string): string;
}

const answerSchema = z.object({
  edits: z.array(z.object({ find: z.string(), replace: z.string() })),
  reason: z.string(),
  quotes: z.array(z.string()).default([]),
  shownAsWrong: z.array(z.string()).default([]),
});

export type PatchAnswer = z.output<typeof answerSchema>;

const TRIED_SHOWN = 3;
const MAX_DIFF = 1200;

export function patchRequest(brief: PatchBrief): ModelRequest<PatchAnswer> {
  const { skill, own, reasons, evidence, tried, growth, profile, scrub } = brief;
  const parts = [
    asData('skill', scrub(`name: ${skill.name}\ndescription: ${skill.description}\n\n${withoutTags(skill.body)}`)),
    asData('failure', evidence.failure),
    asData('case', scrub(`prompt: ${JSON.stringify(own.turns.at(-1)?.content)}\nfails now: ${reasons.join('; ')}`)),
    asData('evidence', evidence.text),
    ...tried.slice(-TRIED_SHOWN).map((patch) => asData('tried', scrub(describeTried(patch)))),
    profile,
    `The skill may grow by ${growth} characters.`,
  ];
  return {
    purpose: 'patch',
    system: promptFile('patch'),
    prompt: parts.filter(Boolean).join('\n\n'),
    schema: answerSchema,
  };
}

/** The lines that a patch takes out and puts in, each after its `-` or `+`. */
export function changedLines({ before, after }: Pick<Patch, 'before' | 'after'>): string[] {
  return structuredPatch('', '', before, after, '', '', { context: 0, stripTrailingCr: true })
    .hunks.flatMap(({ lines }) => lines)
    .filter((line) => /^[+-]/.test(line));
}

/** Of validation, a writer learns only that something was lost. */
function describeTried(patch: Patch): string {
  const why = patch.stoppedBy === 'validation' ? 'It broke something that worked before.' : patch.problems.join(' ');
  return `${cut(withoutTags(changedLines(patch).join('\n')), MAX_DIFF)}\ndropped: ${why}`;
}
