import { z } from 'zod';
import { promptFile } from '../common/files.js';
import type { Lesson } from '../common/lesson.js';
import { cut } from '../common/text/cut.js';
import type { ProjectCount } from '../learn/scan.js';
import { withoutTags } from '../library/lesson-tag.js';
import { asData } from '../model/data.js';
import type { ModelRequest } from '../model/types.js';
import type { Draft } from './draft.js';
import { jobEvidence, lessonEvidence } from './evidence.js';

const answerSchema = z.object({
  reviews: z.array(
    z.object({
      id: z.string(),
      verdict: z.enum(['pass', 'revise', 'doubt', 'reject']),
      problems: z.string().optional(),
      text: z.string().optional(),
      dropLines: z.array(z.number()).optional(),
    }),
  ),
});

export type DraftReview = z.infer<typeof answerSchema>['reviews'][number];

/** The reviewer sees each draft and its evidence, and nothing of how the draft came about. */
export function batchReviewRequest(
  count: ProjectCount,
  drafts: Draft[],
  known: Lesson[],
): ModelRequest<z.infer<typeof answerSchema>> {
  const parts = drafts.flatMap(({ lesson, skill, origins = [] }) => {
    const numbered = withoutTags(skill?.body ?? '')
      .split('\n')
      .flatMap((line, at) => (line ? `${at + 1}| ${line}` : []));
    return [
      asData(
        'draft',
        skill
          ? [`id ${lesson.id}, a skill: ${skill.description}`, ...numbered].join('\n')
          : `id ${lesson.id}: ${lesson.advice}`,
      ),
      asData('evidence', [skill ? jobEvidence(count, lesson) : lessonEvidence(count, lesson), ...origins].join('\n')),
    ];
  });
  const others =
    known.length > 0 ? [asData('known', known.map(({ advice }) => `- ${cut(advice, 160)}`).join('\n'))] : [];
  return {
    purpose: 'review',
    system: promptFile('review-drafts'),
    prompt: [...others, ...parts].join('\n'),
    schema: answerSchema,
  };
}
