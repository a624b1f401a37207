import { unique } from '../common/collections.js';
import { cut } from '../common/text/cut.js';
import type { Lesson } from './lessons.js';

/** What a conversation begins with. */
export interface Handover {
  heading: string;
  /** Two lessons may share a line. */
  lines: { lesson: Lesson; text: string }[];
}

const MAX_LINES = 10;
const MAX_CHARACTERS = 1200;
/** A job's pitfall that comes up this often cannot wait for someone to ask for the job. */
const LARGE_SHARE = 0.1;

/** The lines for one project, or with `null` for a folder that belongs to none that has lessons. */
export function handoverFor(project: string | null, lessons: Lesson[]): Handover {
  const where = project ? `in ${cut(project, 60)}` : 'on this machine';
  const heading = `Lessons from earlier conversations ${where} (skill-harvester):`;
  const lines: Handover['lines'] = [];
  for (const lesson of lessons) {
    if ((lesson.skill.project ?? project) !== project || !isForEveryConversation(lesson)) continue;
    const { name, record } = lesson.skill;
    const text = `- ${record?.kind === 'lessons' ? '' : `In the work of the skill ${name}: `}${lesson.text}`;
    const texts = unique([...lines.map((line) => line.text), text]);
    if (texts.length <= MAX_LINES && [heading, ...texts].join('\n').length <= MAX_CHARACTERS)
      lines.push({ lesson, text });
  }
  return { heading, lines };
}

function isForEveryConversation({ skill, source }: Lesson): boolean {
  if (skill.record?.kind === 'lessons') return true;
  return source?.then.kind === 'correction' || (source?.then.kind === 'pitfall' && source.share >= LARGE_SHARE);
}
