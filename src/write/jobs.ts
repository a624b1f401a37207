import { z } from 'zod';
import { promptFile } from '../common/files.js';
import { type Lesson, lineOf } from '../common/lesson.js';
import { code } from '../common/markdown.js';
import { cut, oneLine } from '../common/text/cut.js';
import type { ProjectCount } from '../learn/scan.js';
import { NONE_YET } from '../library/lesson-lines.js';
import { taggedText } from '../library/lesson-tag.js';
import { makeInert } from '../library/load-time.js';
import { asData } from '../model/data.js';
import type { ModelRequest } from '../model/types.js';
import { jobEvidence } from './evidence.js';

const lines = z.array(z.object({ text: z.string(), lesson: z.string().optional() }));
const answerSchema = z.object({
  skills: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      description: z.string(),
      procedure: lines,
      pitfalls: lines,
      verification: z.string(),
      wrong: z.array(z.string()).optional(),
    }),
  ),
});

/** A draft that comes back has its own text to go by. */
const EPISODES_AGAIN = 1;

export type JobAnswer = z.infer<typeof answerSchema>['skills'][number];

/** A request, with the lessons that hold only within it. */
export interface Job {
  lead: Lesson;
  members: Lesson[];
  /** The answer that was sent back. */
  last?: { answer: JobAnswer; problems: string[] };
}

export function draftRequest(
  count: ProjectCount,
  jobs: Job[],
  known: Lesson[],
  profile: string,
): ModelRequest<z.infer<typeof answerSchema>> {
  const parts = jobs.flatMap(({ lead, members, last }) => [
    asData(
      'evidence',
      [
        `job ${lead.id}: ${lead.advice}`,
        ...members.map(({ id, advice }) => `lesson ${id}: ${advice}`),
        jobEvidence(count, lead, last && EPISODES_AGAIN),
      ].join('\n'),
    ),
    ...(last ? [asData('draft', JSON.stringify(last.answer)), asData('problems', last.problems.join('\n'))] : []),
  ]);
  const others = known.length > 0 && asData('known', known.map(({ advice }) => `- ${cut(advice, 240)}`).join('\n'));
  return {
    purpose: 'draft',
    system: promptFile('draft'),
    prompt: [others, profile, ...parts].filter(Boolean).join('\n\n'),
    schema: answerSchema,
  };
}

/** With no model, a job's skill is its usual commands in their usual order. */
export function offlineAnswer({ lead: { id, title, trigger, commands, project } }: Job): JobAnswer {
  const [phrase = title] = trigger.kind === 'prompt' ? trigger.phrases : [];
  const name = /^[\p{ASCII}]+$/u.test(phrase)
    ? phrase.replace(/\b\w{1,3} (?=\w)/g, (word, at) => (at > 0 ? '' : word))
    : (commands[0] ?? '');
  return {
    id,
    name,
    description: `${phrase.replace(/^./, (first) => first.toUpperCase())}${project ? ` in ${project}` : ''}, in the usual steps. Use when asked to "${phrase}".`,
    procedure: commands.map((command) => ({ text: `Run ${code(command)}.` })),
    pitfalls: [],
    verification: 'Each step ran to its end with no error.',
  };
}

/**
 * The writer says which lesson a line states. Only the job's own lessons count, each for one line, and one that no
 * line states is added in its own words.
 */
export function jobBody({ lead, members }: Job, { name, procedure, pitfalls, verification }: JobAnswer): string {
  const unstated = new Map(members.map((member) => [member.id, member]));
  const render = ({ text, lesson: id = '' }: JobAnswer['procedure'][number]): string => {
    const member = unstated.get(id);
    unstated.delete(id);
    return member ? taggedText({ ...lineOf(member), text }) : makeInert(oneLine(text));
  };
  const steps = procedure.map((line, at) => `${at + 1}. ${render(line)}`);
  const traps = [...pitfalls.map(render), ...[...unstated.values()].map((member) => taggedText(lineOf(member)))];
  const heading = oneLine(name)
    .replaceAll('-', ' ')
    .replace(/^./, (first) => first.toUpperCase());
  return [
    `# ${heading}`,
    `- ${taggedText(lineOf(lead))}`,
    '## Procedure',
    steps.join('\n'),
    '## Pitfalls',
    traps.map((line) => `- ${line}`).join('\n') || NONE_YET,
    '## Verification',
    makeInert(oneLine(verification)),
  ]
    .join('\n\n')
    .toWellFormed();
}
