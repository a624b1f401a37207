import { groupBy, tally } from '../common/collections.js';
import type { Conversation } from '../common/events.js';
import type { Lesson, Sighting } from '../common/lesson.js';
import { DAY_MS, isoDate } from '../common/time.js';
import type { Telling } from '../hooks/told.js';
import { type LessonPlace, lessonPlaces } from '../library/lesson-places.js';
import type { Context } from '../store/context.js';
import type { Delivery } from '../store/deliveries.js';
import { type Comparison, compare, MIN_CONVERSATIONS } from './outcomes/comparison.js';
import { firstInEach } from './outcomes/flags.js';
import type { OutcomeHistory } from './outcomes/history.js';

// A repeat is a conversation's first hit of a failure or correction that 3 earlier conversations had met.
// `status`, `why`, `replay` and the dashboard all count them here.

/** How a lesson reached a conversation: it denied the call, was told beforehand, or came with the error. */
export type Help = 'stopped' | 'forewarned' | 'hinted';

export interface Repeats {
  /** The latest conversations (`after`) against those of the 12 weeks before them. */
  total: Comparison;
  /** The last 7 days. `forewarned` and `hinted` are among the `repeats`; a mistake that was `stopped` did not happen. */
  week: Record<Help | 'conversations' | 'repeats', number>;
  /** Those that were repeated in the latest conversations, commonest first. */
  mistakes: Mistake[];
  /** Oldest first. */
  periods: Period[];
}

export interface Mistake extends Pick<Lesson, 'id' | 'title' | 'project'> {
  /** In the latest conversations. */
  repeats: number;
  lastAt: number;
  /** `withdrawn`: there is one, but the agent is not told it. */
  lesson: 'published' | 'waiting' | 'withdrawn' | 'none';
}

/** Whole days or weeks, as many as it takes to hold enough conversations for a rate. */
export interface Period {
  from: number;
  until: number;
  conversations: number;
  repeats: number;
}

const EARLIER_CONVERSATIONS = 3;
const [WEEK_MS, LATEST_MS, EARLIER_MS] = [7 * DAY_MS, 14 * DAY_MS, 84 * DAY_MS];
const MAX_DAYS_SHOWN_SINGLY = 28;
const MIN_IN_PERIOD = 4;

/** A failure or a correction. What the model passed over, such as a test that fails during the work, is neither. */
export function isMistake({ kind, hold }: Lesson): boolean {
  return (kind === 'pitfall' || kind === 'correction') && hold?.kind !== 'passed-over';
}

export function repeatsOf(lesson: Lesson): Sighting[] {
  return isMistake(lesson) ? firstInEach(lesson.evidence).slice(EARLIER_CONVERSATIONS) : [];
}

/** Of a lesson's deliveries in one conversation. What is said before a command only arrives with its output. */
export function helpOf(deliveries: Delivery[]): Help | undefined {
  if (deliveries.some(({ via }) => via === 'stop')) return 'stopped';
  if (deliveries.some(({ via }) => via !== 'command' && via !== 'output')) return 'forewarned';
  return deliveries.length > 0 ? 'hinted' : undefined;
}

/** Gives the figures of one project, or of all. */
export function repeatsReader(context: Context, history: OutcomeHistory): (project?: string) => Repeats {
  const places = lessonPlaces(context, history.library);
  const repeated = history.lessons.map((lesson) => ({ lesson, hits: repeatsOf(lesson) })).filter(({ hits }) => hits[0]);
  const counts = repeatCounts(history);
  return (project) => {
    const all = history.conversations.filter((one) => (project ?? one.project) === one.project);
    const [earlier, latest] = splitLatest(all);
    const isLatest = among(latest);
    const mistakes = repeated.flatMap(({ lesson, hits }) => {
      const { id, title, project } = lesson;
      const own = hits.filter(isLatest);
      const lastAt = own.at(-1)?.at;
      return lastAt
        ? { id, title, project, repeats: own.length, lastAt, lesson: stateOf(places.get(id), history.tellingOf(id)) }
        : [];
    });
    const hitIn = repeated.map(({ hits }) => hits.map(({ conversation }) => conversation));
    const total = compare(earlier, latest, hitIn);
    // Nothing is a repeat at first, so a steady mistake alone would make the early weeks rise.
    const metIn = repeated.map(({ lesson }) => firstInEach(lesson.evidence).map(({ conversation }) => conversation));
    if (total.trend === 'more' && compare(earlier, latest, metIn).trend !== 'more') total.trend = 'too-early';
    const thisWeek = all.filter(({ endedAt }) => endedAt > context.now() - WEEK_MS);
    return {
      total,
      week: weekOf(thisWeek, history),
      mistakes: mistakes.sort((a, b) => b.repeats - a.repeats || b.lastAt - a.lastAt),
      periods: periodsOf(all, counts),
    };
  };
}

/** By conversation. */
export function repeatCounts({ lessons }: OutcomeHistory): Map<string, number> {
  return new Map(tally(lessons.flatMap(repeatsOf).map(({ conversation }) => conversation)));
}

/** The latest are those of the last fortnight of work: at least 10, and beyond that at most half of all. */
function splitLatest(all: Conversation[]): [Conversation[], Conversation[]] {
  const last = all.at(-1)?.startedAt ?? 0;
  const inFortnight = all.filter(({ startedAt }) => startedAt > last - LATEST_MS).length;
  const count = Math.max(MIN_CONVERSATIONS, Math.min(inFortnight, Math.floor(all.length / 2)));
  const from = (all.at(-count)?.startedAt ?? 0) - EARLIER_MS;
  return [all.slice(0, -count).filter(({ startedAt }) => startedAt > from), all.slice(-count)];
}

function weekOf(conversations: Conversation[], { lessons, lines, deliveriesOf }: OutcomeHistory): Repeats['week'] {
  const week = { conversations: conversations.length, repeats: 0, stopped: 0, forewarned: 0, hinted: 0 };
  const isThisWeek = among(conversations);
  const repeats = new Map(lessons.map((lesson) => [lesson.id, repeatsOf(lesson).filter(isThisWeek)]));
  for (const id of new Set([...repeats.keys(), ...lines.keys()])) {
    const told = groupBy(deliveriesOf(id).filter(isThisWeek), ({ conversation }) => conversation);
    for (const { conversation } of repeats.get(id) ?? []) {
      const help = helpOf(told.get(conversation) ?? []);
      week.repeats++;
      // A call that was stopped and then run again has only been warned of.
      if (help) week[help === 'stopped' ? 'forewarned' : help]++;
      told.delete(conversation);
    }
    week.stopped += [...told.values()].filter((own) => helpOf(own) === 'stopped').length;
  }
  return week;
}

/** A stretch with few conversations joins its neighbour, so that one quiet conversation never reads as a cure. */
function periodsOf(all: Conversation[], counts: Map<string, number>): Period[] {
  const last = all.at(-1)?.startedAt ?? 0;
  const isWeekly = last - (all[0]?.startedAt ?? 0) > MAX_DAYS_SHOWN_SINGLY * DAY_MS;
  const dayOf = (at: number): number => Date.parse(isoDate(at));
  const startOf = (at: number): number => dayOf(at) - (isWeekly ? ((new Date(at).getUTCDay() + 6) % 7) * DAY_MS : 0);
  const periods: Period[] = [];
  let left = all.length;
  for (const [from, own] of groupBy(all, ({ startedAt }) => startOf(startedAt))) {
    let period = periods.at(-1);
    if (!period || Math.min(period.conversations, left) >= MIN_IN_PERIOD) {
      period = { from, until: from, conversations: 0, repeats: 0 };
      periods.push(period);
    }
    period.until = Math.min(from + (isWeekly ? WEEK_MS : DAY_MS), dayOf(last) + DAY_MS);
    period.conversations += own.length;
    for (const { id } of own) period.repeats += counts.get(id) ?? 0;
    left -= own.length;
  }
  return periods;
}

function stateOf(place?: LessonPlace, telling?: Telling): Mistake['lesson'] {
  if (!place || place.state === 'waiting') return place ? 'waiting' : 'none';
  return telling?.told || telling?.onError || place.state === 'promoted' ? 'published' : 'withdrawn';
}

function among(conversations: Conversation[]): (item: { conversation: string }) => boolean {
  const ids = new Set(conversations.map(({ id }) => id));
  return ({ conversation }) => ids.has(conversation);
}
