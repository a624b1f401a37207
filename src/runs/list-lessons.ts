import { countConversations, type LessonLine } from '../common/lesson.js';
import { type LessonRecord, lessonRecords } from '../evaluate/outcomes/outcomes.js';
import { whatIsTold } from '../hooks/told.js';
import { lessonsIn } from '../library/lesson-lines.js';
import { type PlacedLine, placedLines } from '../library/lesson-places.js';
import type { Library } from '../library/library.js';
import type { Context } from '../store/context.js';
import { listLessons } from '../store/lessons.js';

/** A lesson that has been written, as the person is shown it. */
export interface ListedLesson extends LessonLine {
  project: string | null;
  skill: string;
  /** `silent`: it is published, and not told at its trigger. */
  status: 'told' | 'silent' | Exclude<PlacedLine['state'], 'published' | 'promoted'>;
  /** Why it is not told, and what would change that. */
  why?: string;
  conversations: number;
  path?: string;
  line?: number;
  record?: LessonRecord;
}

/** What is told first, in the order in which it gets room. */
export function listedLessons(context: Context, library: Library): ListedLesson[] {
  const stored = new Map(listLessons(context.db, context.asOf).map((lesson) => [lesson.id, lesson]));
  const conversationsOf = (id: string): number => countConversations(stored.get(id)?.evidence ?? []);
  const tellings = whatIsTold(context, library);
  const records = tellings.length > 0 ? lessonRecords(context) : undefined;
  const published = tellings.map(
    ({ lesson: { skill, lacksId: _, ...line }, told, why, stops, onError, crowdedOutIn }): ListedLesson => {
      const crowded =
        crowdedOutIn.length > 0 ? `there is no room at the start in ${crowdedOutIn.join(', ')}` : undefined;
      return {
        ...line,
        stops,
        project: skill.project,
        skill: skill.name,
        path: skill.path,
        status: told ? 'told' : 'silent',
        why: why ? why.text + (onError ? '; it is still told on its error' : '') : crowded,
        conversations: conversationsOf(line.id),
        record: records?.get(line.id),
      };
    },
  );
  const listed = new Set(published.map(({ id }) => id));
  const others = [...placedLines(context, library)].flatMap(([id, place]): ListedLesson | [] => {
    const { state, project, skill } = place;
    const owner = library.skills.find(({ name }) => name === skill);
    const mistake = !place.line && owner && lessonsIn(owner).problems.find((problem) => problem.id === id);
    const line =
      place.line ??
      (mistake && {
        id,
        author: 'harvested' as const,
        trigger: { kind: 'start' as const },
        errors: [],
        text: mistake.text,
      });
    if (!line || listed.has(id)) return [];
    const status = state === 'published' || state === 'promoted' ? 'silent' : state;
    const why = mistake ? 'its tag has a mistake' : whyNot(id, place, owner?.problem);
    return { ...line, stops: false, project, skill, status, why, conversations: conversationsOf(id) };
  });
  return [...published, ...others];
}

function whyNot(id: string, { state, skill, proposal }: PlacedLine, problem?: string): string {
  switch (state) {
    case 'published':
      return problem ? `${skill} cannot be read: ${problem}` : `you have hidden ${skill} from the model`;
    case 'promoted':
      return `${skill} was promoted, and no checkout here states it`;
    case 'waiting':
      return `it waits for you: harvest accept ${proposal?.id ?? skill}`;
    case 'archived':
      return `${skill} is archived: harvest restore ${skill}`;
    default:
      return `you ${state === 'removed' ? 'deleted' : state} it; to have it back: harvest restore ${id}`;
  }
}
