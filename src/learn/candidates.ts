import { groupBy } from '../common/collections.js';
import { countConversations, type Lesson } from '../common/lesson.js';
import { counted } from '../common/text/cut.js';
import { DAY_MS, isoDate } from '../common/time.js';
import { type LessonPlace, lessonPlaces } from '../library/lesson-places.js';
import { conversationsInScope } from '../logs/scope.js';
import type { Context } from '../store/context.js';
import { listLessons } from '../store/lessons.js';
import { listVerdicts, type Verdict } from '../store/verdicts.js';
import { steered } from './profile/ranking.js';

/** A lesson, judged by its evidence in this run's logs and by what has been decided about it. */
export interface Candidate extends Lesson {
  conversations: number;
  /** It has what it takes to be published, whether or not it has been. */
  ready: boolean;
  whyNot?: string;
  /** Set when a gate, or failing calls, are why it is not ready. */
  refusal?: 'refused' | 'set-aside';
  /** For ranking. */
  worth: number;
  place?: LessonPlace;
}

const HALF_LIFE_MS = 90 * DAY_MS;
const LEAST_WEIGHT = 0.25;
const FAILURES_ALLOWED = 3;
const SET_ASIDE_MS = 7 * DAY_MS;

/** The ready ones first, and those on hold last; each group best first. `anyLogs`: also those of other runs' logs. */
export function candidatesOf(context: Context, { anyLogs = false } = {}): Candidate[] {
  const { db, paths, asOf } = context;
  const lessons = listLessons(db, asOf);
  if (lessons.length === 0) return [];
  const inScope = new Set(conversationsInScope(context).map(({ id }) => id));
  const places = lessonPlaces(context);
  const verdicts = groupBy(
    listVerdicts(db, paths.library).flatMap((verdict) => verdict.lessons.map(({ id }) => ({ id, verdict }))),
    ({ id }) => id,
  );
  const candidates = lessons.flatMap((lesson): Candidate[] => {
    const evidence = lesson.evidence.filter(({ conversation }) => anyLogs || inScope.has(conversation));
    if (evidence.length === 0 && !anyLogs && (lesson.author !== 'person' || lesson.evidence.length > 0)) return [];
    const place = places.get(lesson.id);
    const judged = { ...lesson, evidence, place, conversations: countConversations(evidence) };
    const own = (verdicts.get(lesson.id) ?? []).map(({ verdict }) => verdict);
    const obstacle = whyDecided(place) ?? lesson.hold?.reason ?? (place ? undefined : shortfall(context, judged));
    const { refusal, whyNot = obstacle } = (!place && !lesson.hold && refusalOf(context, judged, own)) || {};
    return [{ ...judged, ready: whyNot === undefined, whyNot, refusal, worth: worthOf(context, judged) }];
  });
  const rank = ({ ready, hold }: Candidate): number => (ready ? 0 : hold ? 2 : 1);
  return steered(context, candidates).sort((a, b) => rank(a) - rank(b) || b.worth - a.worth);
}

function whyDecided(place: LessonPlace | undefined): string | undefined {
  if (place?.state === 'rejected') return 'You rejected it.';
  if (place?.skill === '') return 'It was written or turned down on another machine.';
  return place?.state === 'removed' ? `You took it out of ${place.skill}.` : undefined;
}

function shortfall({ settings }: Context, { kind, foundBy, author, evidence }: Lesson): string | undefined {
  const needed = settings.mining;
  const conversations = countConversations(evidence);
  const isOften = kind !== 'request' || evidence.length > needed.occurrences;
  if (foundBy === 'nomination' || author === 'person' || (isOften && conversations >= needed.conversations))
    return undefined;
  const seen = `Seen ${counted(evidence.length, 'time')} in ${counted(conversations, 'conversation')}`;
  return kind === 'request'
    ? `${seen}; a job needs more than ${needed.occurrences}, in at least ${needed.conversations}.`
    : `${seen}; it needs at least ${needed.conversations}.`;
}

/** A refusal holds until the evidence has doubled or the advice has changed. */
function refusalOf(
  { now }: Context,
  { id, evidence, revisedAt = 0 }: Lesson,
  verdicts: Verdict[],
): Pick<Candidate, 'refusal' | 'whyNot'> | undefined {
  const own = verdicts.filter(({ at, outcome }) => at >= revisedAt || outcome === 'written');
  const last = own.findLast(({ outcome }) => outcome !== 'failed');
  const then = last?.lessons.find((lesson) => lesson.id === id)?.conversations ?? 0;
  if (last && countConversations(evidence) < 2 * then) {
    const why = last.outcome === 'written' || last.outcome === 'revised' ? 'Writing it was undone.' : last.reason;
    return { refusal: 'refused', whyNot: `${why} It is tried again at ${2 * then} conversations.` };
  }
  const failures = own.slice(-FAILURES_ALLOWED).filter(({ outcome }) => outcome === 'failed');
  const latest = failures[FAILURES_ALLOWED - 1];
  if (!latest || now() >= latest.at + SET_ASIDE_MS) return undefined;
  const until = `It is set aside until ${isoDate(latest.at + SET_ASIDE_MS)}; harvest draft ${id} tries it now.`;
  return { refusal: 'set-aside', whyNot: `Writing it failed ${FAILURES_ALLOWED} times (${latest.reason}). ${until}` };
}

/** Its conversations, each weighing less with age. What was asked for goes ahead of the backlog. */
function worthOf({ now }: Context, { evidence, foundBy, author }: Lesson): number {
  const latest = new Map(evidence.map(({ conversation, at }) => [conversation, at]));
  let worth = foundBy === 'nomination' || author === 'person' ? 1000 : 0;
  for (const at of latest.values()) worth += Math.max(LEAST_WEIGHT, 0.5 ** Math.max(0, (now() - at) / HALF_LIFE_MS));
  return Math.round(worth * 100) / 100;
}
