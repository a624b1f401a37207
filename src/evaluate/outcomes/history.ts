import { groupBy, memoised } from '../../common/collections.js';
import { type Lesson, lineOf } from '../../common/lesson.js';
import { readDeliveries } from '../../hooks/ledger.js';
import { type Telling, whatIsTold } from '../../hooks/told.js';
import { lessonsIn, type SkillLesson } from '../../library/lesson-lines.js';
import { isPublished, type Library, readLibrary } from '../../library/library.js';
import { conversationsInScope, type Scoped } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import type { Delivery } from '../../store/deliveries.js';
import { listLessons } from '../../store/lessons.js';
import { listObservations, type Observed } from '../../store/outcomes.js';
import { observe } from './observe.js';

/** All that outcomes are worked out from, in the conversations that this run learns from. It holds no events. */
export interface OutcomeHistory {
  library: Library;
  /** Oldest first. */
  conversations: Scoped[];
  /** A published one has the trigger and errors of its line. */
  lessons: Lesson[];
  /** The lines of published skills, by id. */
  lines: Map<string, SkillLesson>;
  /** What the hooks do with a line. Nothing for one of a skill that the person has hidden. */
  tellingOf(lesson: string): Telling | undefined;
  conversationOf(id: string): Scoped | undefined;
  deliveriesOf(lesson: string): Delivery[];
  /** Oldest first. */
  observationsOf(lesson: string, kind: Observed['kind']): Observed[];
}

export function readHistory(context: Context, library: Library = readLibrary(context)): OutcomeHistory {
  const { db, paths, asOf } = context;
  const conversations = conversationsInScope(context);
  const byId = new Map(conversations.map((one) => [one.id, one]));
  const inScope = ({ conversation }: { conversation: string }): boolean => byId.has(conversation);
  const published = library.skills.filter((skill) => isPublished(skill) && !skill.problem);
  const lines = new Map(published.flatMap((skill) => lessonsIn(skill).lessons).map((line) => [line.id, line]));
  const lessons = listLessons(db, asOf).map((lesson) => {
    const { trigger, errors } = lines.get(lesson.id) ?? lineOf(lesson);
    return { ...lesson, trigger, errors, evidence: lesson.evidence.filter(inScope) };
  });
  const deliveries = readDeliveries(context).filter(inScope);
  const watched = lessons.filter(({ id, hold }) => lines.has(id) || !hold || hold.kind === 'expired');
  observe(context, watched, conversations, deliveries);
  const told = groupBy(deliveries, ({ lesson }) => lesson);
  const seen = groupBy(
    listObservations(db, paths.library, asOf ?? Infinity).filter(inScope),
    ({ lesson, kind }) => `${lesson} ${kind}`,
  );
  const tellings = memoised(() => new Map(whatIsTold(context, library).map((one) => [one.lesson.id, one])));
  return {
    library,
    conversations,
    lessons,
    lines,
    tellingOf: (lesson) => tellings(undefined).get(lesson),
    conversationOf: (id) => byId.get(id),
    deliveriesOf: (lesson) => told.get(lesson) ?? [],
    observationsOf: (lesson, kind) => seen.get(`${lesson} ${kind}`) ?? [],
  };
}

/** Those that a published skill states. */
export function lessonsBySkill({ lessons, lines }: OutcomeHistory): Map<string | undefined, Lesson[]> {
  return groupBy(lessons, ({ id }) => lines.get(id)?.skill.name);
}
