import { groupBy, memoised } from '../common/collections.js';
import type { Lesson } from '../common/lesson.js';
import { digest } from '../common/text/hash.js';
import { lessonPlaces } from '../library/lesson-places.js';
import { episodesIn } from '../logs/episodes.js';
import { type ReadSummary, readLogs } from '../logs/ingest.js';
import { conversationsInScope, type Scoped } from '../logs/scope.js';
import type { Context } from '../store/context.js';
import { countSessions, listProjects } from '../store/conversations.js';
import { getFact, setFact } from '../store/facts.js';
import { deleteLessons, listLessons, saveLessons } from '../store/lessons.js';
import { type Candidate, candidatesOf } from './candidates.js';
import { type Signal, signalsIn } from './counting/count.js';
import { type History, historyOf } from './history.js';
import { countedLessons } from './update.js';

export interface Scan {
  read: ReadSummary;
  /** How many were counted. */
  conversations: number;
  candidates: Candidate[];
}

export interface ProjectCount {
  history: History;
  signals: Signal[];
}

/** Counting and backtests look this far back in a project, so a night does not cost more as the years go by. */
export const RECENT_CONVERSATIONS = 300;
/** Raise it with any change to what counting finds, so that every project is counted again. */
const COUNTING_VERSION = 2;
export const COUNTED = 'counted-projects';

const counters = new WeakMap<Context, Map<string, ProjectCount>>();

/** Reads what is new in the logs, and counts. It calls no model. */
export async function scanLogs(context: Context): Promise<Scan> {
  const read = await readLogs(context);
  const conversations = countChanged(context);
  return { read, conversations, candidates: candidatesOf(context) };
}

/** Brings the lessons of each project whose conversations have changed up to date. Gives how many are in scope. */
export function countChanged(context: Context): number {
  const { db, reporter } = context;
  const conversations = conversationsInScope(context);
  const counted = getFact<Record<string, string>>(db, COUNTED) ?? {};
  const stored = memoised(() => ({ lessons: listLessons(db), places: lessonPlaces(context) }));
  for (const [name, all] of groupBy(conversations, ({ project }) => project)) {
    const recent = all.slice(-RECENT_CONVERSATIONS);
    const [key, state] = [digest(name), stateOf(context, recent)];
    if (counted[key] === state) continue;
    reporter.progress(`Counting what repeats in ${name}`);
    const { history, signals } = countProject(context, recent);
    const { lessons, places } = stored(undefined);
    const inView = new Set(history.conversations);
    const own = lessons.filter(({ project }) => project === history.project);
    const isSettled = ({ id }: Lesson): boolean => places.has(id);
    // A run over some of the logs, or over an earlier time, leaves what it cannot see as it is.
    const isSeen = ({ evidence }: Lesson): boolean => evidence.some(({ conversation }) => inView.has(conversation));
    const updated = countedLessons(history, signals, own, isSettled).filter(isSeen);
    const ids = new Set(updated.map(({ id }) => id));
    const isWhole = ({ evidence }: Lesson): boolean => evidence.every(({ conversation }) => inView.has(conversation));
    db.transaction(() => {
      deleteLessons(
        db,
        own
          .filter(
            (lesson) => !ids.has(lesson.id) && lesson.foundBy === 'counting' && !isSettled(lesson) && isWhole(lesson),
          )
          .map(({ id }) => id),
      );
      saveLessons(db, updated);
      counted[key] = state;
      setFact(db, COUNTED, counted);
    });
  }
  return countSessions(conversations);
}

/** The history and signals of these conversations of one project. The stages of a run share the last one made. */
export function countProject(context: Context, conversations: Scoped[]): ProjectCount {
  const state = stateOf(context, conversations);
  let count = counters.get(context)?.get(state);
  if (!count) {
    const project = conversations[0]?.project || null;
    const remote = listProjects(context.db).find(({ name }) => name === project)?.remote;
    const history = historyOf(project, episodesIn(context, conversations), remote);
    count = { history, signals: signalsIn(history) };
    counters.set(context, new Map([[state, count]]));
  }
  return count;
}

function stateOf({ asOf = Infinity }: Context, conversations: Scoped[]): string {
  const states = conversations.map(({ id, project, revision, endedAt }) => [
    id,
    project,
    revision,
    endedAt > asOf ? asOf : 0,
  ]);
  return digest(JSON.stringify([COUNTING_VERSION, states]));
}
