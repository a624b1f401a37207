import { countConversations, type Lesson, lineOf } from '../../common/lesson.js';
import type { Context } from '../../store/context.js';
import { markUnsurveyed } from '../../store/forget.js';
import { deleteLessons, listLessons, saveLessons } from '../../store/lessons.js';
import { addProposal, setProposalState } from '../../store/proposals.js';
import type { ForgetTarget } from './target.js';

/** A lesson of the forgotten project, or a harvested one that cites a forgotten conversation. */
export interface Touched {
  lesson: Lesson;
  /** The conversations that it cites and that stay. */
  others: string[];
  /** Those are enough for its published line to stay. */
  isSupported: boolean;
}

const WORDLESS = '(forgotten)';

export function touchedLessons({ db, settings }: Context, target: ForgetTarget): Touched[] {
  const ids = new Set(target.conversations.map(({ id }) => id));
  return listLessons(db).flatMap((lesson) => {
    if (lesson.project === target.project) return { lesson, others: [], isSupported: false };
    const left = lesson.evidence.filter(({ conversation }) => !ids.has(conversation));
    if (lesson.author === 'person' || left.length === lesson.evidence.length) return [];
    const isSupported = countConversations(left) >= settings.mining.conversations;
    return { lesson, others: left.map(({ conversation }) => conversation), isSupported };
  });
}

/** Advice may retell any of its conversations, so it is worked out afresh from those that stay. A no needs only an id. */
export function eraseLessons({ db }: Context, going: Touched[], rejected: Set<string>): void {
  for (const { lesson, others } of going) {
    if (rejected.has(lesson.id) && others.length > 0) saveLessons(db, [wordless(lesson)]);
    else {
      deleteLessons(db, [lesson.id]);
      markUnsurveyed(db, others);
    }
  }
}

/** Keeps the person's no to a lesson whose skill or proposal is erased. */
export function keepRejection({ db, paths, now }: Context, lesson: Lesson): void {
  const action = { do: 'add-lessons' as const, project: lesson.project, lines: [lineOf(lesson)] };
  const proposal = { kind: 'lesson', subject: `no ${lesson.id}`, skills: [], title: lesson.title, reason: '', action };
  const id = addProposal(db, paths.library, proposal, now());
  if (id) setProposalState(db, paths.library, id, 'rejected');
}

export function wordless({ id, project, kind, author, foundBy }: Lesson): Lesson {
  const hold = { kind: 'passed-over' as const, reason: 'Some of its evidence was forgotten, and its words with it.' };
  const blank = { title: WORDLESS, advice: WORDLESS, errors: [], commands: [], evidence: [] };
  return { id, project, kind, author, foundBy, trigger: { kind: 'output' }, hold, ...blank };
}
