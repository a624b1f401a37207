import { z } from 'zod';
import { promptFile } from '../../common/files.js';
import { countConversations, type Lesson, type LessonLine } from '../../common/lesson.js';
import { cut } from '../../common/text/cut.js';
import { asData } from '../../model/data.js';
import type { ModelRequest } from '../../model/types.js';
import { wordingSchema } from '../wording.js';

const cites = z.array(z.string());
const answerSchema = z.object({
  lessons: z.array(
    z.object({
      replaces: z.string().optional(),
      kind: z.enum(['pitfall', 'correction', 'workflow', 'request']),
      title: z.string(),
      ...wordingSchema.shape,
      onlyInJob: z.string().optional(),
      cites,
    }),
  ),
  sightings: z.array(z.object({ lesson: z.string(), cites })).optional(),
  contradicted: z.array(z.object({ lesson: z.string(), why: z.string(), cites })).optional(),
  preferences: z
    .array(
      z.object({
        section: z.enum([
          'language',
          'length',
          'use',
          'avoid',
          'expertise',
          'learning',
          'interests',
          'likes',
          'dislikes',
        ]),
        text: z.string(),
        cite: z.string(),
        replaces: z.string().optional(),
      }),
    )
    .optional(),
});

export type SurveyAnswer = z.infer<typeof answerSchema>;

export interface Background {
  /** The lessons so far, each with what has become of it. */
  known: { lesson: Lesson; state: string }[];
  /** Lines of the library that no stored lesson accounts for, such as the person's own or another machine's. */
  otherLines: Pick<LessonLine, 'text'>[];
  /** What the agent is told anyway. */
  told: string;
  profile: string;
}

const MAX_KNOWN = 60;

export function surveyRequest(
  digest: string,
  { known, otherLines, told, profile }: Background,
): ModelRequest<SurveyAnswer> {
  const lines = [
    ...known
      .slice(0, MAX_KNOWN)
      .map(
        ({ lesson: { id, kind, evidence, advice }, state }) =>
          `${id} ${kind}, ${countConversations(evidence)} conversations, ${state}: ${cut(advice, 240)}`,
      ),
    ...otherLines.slice(0, MAX_KNOWN).map(({ text }) => `- ${cut(text, 200)}`),
  ];
  const parts = [
    told && asData('already-told', told),
    lines.length > 0 && asData('known', lines.join('\n')),
    profile,
    asData('evidence', digest),
  ];
  const system = `${promptFile('survey')}\n${promptFile('lesson')}`;
  return { purpose: 'survey', system, prompt: parts.filter(Boolean).join('\n\n'), schema: answerSchema };
}
