import { groupBy, sum } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import type { Lesson } from '../../common/lesson.js';
import { counted } from '../../common/text/cut.js';
import { digest as hash } from '../../common/text/hash.js';
import { DAY_MS, isoDate } from '../../common/time.js';
import { lessonsIn } from '../../library/lesson-lines.js';
import { lessonPlaces, retiredElsewhere } from '../../library/lesson-places.js';
import { readLibrary } from '../../library/library.js';
import { conversationsInScope, type Scoped } from '../../logs/scope.js';
import { BudgetSpent, ModelFailure } from '../../model/failure.js';
import { NotSent, outgoing } from '../../model/outgoing.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { getFact, setFact } from '../../store/facts.js';
import { deleteLessons, listLessons, saveLessons } from '../../store/lessons.js';
import { type SurveyMark, saveSurveyMarks, surveyMarks } from '../../store/survey.js';
import { candidatesOf } from '../candidates.js';
import type { Signal } from '../counting/count.js';
import { alreadyTold } from '../instructions.js';
import { bindingsFor } from '../profile/bindings.js';
import { learnIfPossible } from '../profile/learn/learn.js';
import { profilePrompt } from '../profile/prompt.js';
import { countProject, RECENT_CONVERSATIONS } from '../scan.js';
import { scrubber } from '../scrub.js';
import { accountsFor } from '../update.js';
import { checkAnswer, type Findings } from './citations.js';
import { digestOf, type Material } from './digest.js';
import { type Background, surveyRequest } from './request.js';

/** The model's reading of the logs, as `--json` shows it. */
export interface Survey {
  /** Episodes that were read; in a dry run, that would be. */
  episodes: number;
  /** With the number of sightings that each gained. */
  patterns: { name: string; sightings: number }[];
  dropped: Findings['dropped'];
  /** Conversations that wait for later nights. */
  waiting: number;
  /** Conversations whose requests failed every time, and the date on which they are tried again. */
  setAside?: { episodes: number; until: string };
}

/** Of what the limits leave. The rest is for writing and reviewing what the survey names. */
const SHARE_OF_LIMITS = 0.55;
const [LEAST_REQUEST, MOST_REQUEST] = [24_000, 72_000];
const CALLS_KEPT = 2;
const FAILURES_ALLOWED = 3;
const SET_ASIDE_MS = 30 * DAY_MS;
/** A signal is shown again each time that its conversations have grown by this factor. */
const GROWTH = 1.5;
const GROWTH_WHEN_KNOWN = 3;
const OLD_CONVERSATIONS = 100;
const SHOWN = 'survey-shown';

/** One request for each project that has something unread, the longest unread first, as far as the limits allow. */
export async function surveyLogs(
  context: Context,
  model: Model,
  only?: 'nominations',
): Promise<{ survey?: Survey; failure?: ModelFailure }> {
  const marks = surveyMarks(context.db);
  const isUnread = ({ id, endedAt }: Scoped): boolean =>
    (marks.get(id)?.until ?? 0) < Math.min(endedAt, context.asOf ?? Infinity);
  const liftsAt = ({ id }: Scoped): number => {
    const { failures = 0, at = 0 } = marks.get(id) ?? {};
    return failures >= FAILURES_ALLOWED ? at + SET_ASIDE_MS : 0;
  };
  const all = conversationsInScope(context, { forModel: true });
  const aside = all.filter((one) => isUnread(one) && liftsAt(one) > context.now());
  const due = new Set(all.filter((one) => isUnread(one) && !aside.includes(one)));
  const lastRead = (own: Scoped[]): number => own.reduce((last, { id }) => Math.max(last, marks.get(id)?.at ?? 0), 0);
  const projects = [...groupBy(all, ({ project }) => project).values()]
    .filter((own) => own.some((one) => due.has(one)))
    .sort((a, b) => lastRead(a) - lastRead(b) || (b.at(-1)?.endedAt ?? 0) - (a.at(-1)?.endedAt ?? 0));
  if (due.size + aside.length === 0) return {};

  const survey: Survey = { episodes: 0, patterns: [], dropped: [], waiting: due.size };
  if (aside.length > 0) survey.setAside = { episodes: aside.length, until: isoDate(Math.min(...aside.map(liftsAt))) };
  const kept = (1 - SHARE_OF_LIMITS) * model.remaining().bytes;
  let failure: ModelFailure | undefined;
  for (const [index, own] of projects.entries()) {
    const { calls, bytes } = model.remaining();
    const unread = own.filter((one) => due.has(one));
    const weights = projects.slice(index).map((each) => each.filter((one) => due.has(one)).length);
    const share = Math.max(LEAST_REQUEST, ((bytes - kept) * unread.length) / sum(weights));
    if (failure?.stopsRun || (index > 0 && (calls <= CALLS_KEPT || bytes - kept < LEAST_REQUEST / 2))) break;
    // A request that got no usable answer is halved.
    const tries = Math.max(...unread.map(({ id }) => (marks.get(id)?.failures ?? 0) % FAILURES_ALLOWED));
    const room = Math.min(MOST_REQUEST, share, bytes) / 2 ** tries;
    try {
      await surveyProject(context, model, { all: own, unread, marks, room, only }, survey);
    } catch (error) {
      if (error instanceof ModelFailure) failure = error.stopsRun ? error : (failure ?? error);
      else if (!(error instanceof BudgetSpent)) throw error;
    }
  }
  return { survey, failure };
}

interface Backlog {
  all: Scoped[];
  unread: Scoped[];
  marks: Map<string, SurveyMark>;
  /** For the whole request, in bytes. */
  room: number;
  only: 'nominations' | undefined;
}

async function surveyProject(
  context: Context,
  model: Model,
  { all, unread, marks, room, only }: Backlog,
  survey: Survey,
): Promise<void> {
  const { db, settings } = context;
  const recent = all.slice(-RECENT_CONVERSATIONS);
  const older = unread.filter((one) => !recent.includes(one)).slice(-OLD_CONVERSATIONS);
  const count = countProject(context, [...older, ...recent]);
  const { history } = count;
  const stored = listLessons(db);
  const places = lessonPlaces(context);
  const lessons = stored.filter(({ project }) => project === history.project);
  const isOpen = (lesson: Lesson): boolean =>
    lesson.foundBy !== 'survey' && lesson.author !== 'person' && !lesson.revisedAt && !places.has(lesson.id);
  const named = lessons.filter((lesson) => !isOpen(lesson));

  const unreadIds = new Set(unread.map(({ id }) => id));
  const shown = getFact<Record<string, number>>(db, SHOWN) ?? {};
  const keyOf = ({ key }: Signal): string => hash(`${history.project} ${key}`, 10);
  const signals = count.signals.flatMap((signal) => {
    const known = named.find((lesson) => accountsFor(lesson, signal));
    const isDue =
      signal.conversations >=
      (known && places.has(known.id) ? GROWTH_WHEN_KNOWN : GROWTH) * (shown[keyOf(signal)] ?? 0);
    const isWanted =
      signal.kind === 'nomination'
        ? !signal.isTaught && !known
        : !only && (signal.kind !== 'request' || signal.commands.length > 0 || !settings.mining.survey);
    // Two conversations are too few to go back for.
    const isLive =
      signal.kind !== 'failure' ||
      signal.conversations > 2 ||
      signal.sightings.some(({ conversation }) => unreadIds.has(conversation));
    return isDue && isWanted && isLive ? [{ signal, known: known?.id }] : [];
  });
  const isNew = ({ conversation, at }: Episode): boolean =>
    unreadIds.has(conversation) && at > (marks.get(conversation)?.until ?? 0);
  const cited = new Set(
    named.flatMap(({ evidence }) => evidence.flatMap(({ episode, quote }) => (quote ? episode : []))),
  );
  const episodes = settings.mining.survey && !only ? history.episodes : [];
  const fresh = episodes.filter(isNew);
  const uncited = episodes.filter((episode) => !isNew(episode) && !cited.has(episode.id));

  const scrub = scrubber(context);
  const background = await backgroundOf(context, history.project, named, fresh.length);
  const overhead = outgoing(surveyRequest('', background)).bytes;
  const digest = digestOf(
    {
      history,
      signals: signals.sort((a, b) => urgency(b) - urgency(a)),
      conversations: unread.length,
      unread: fresh,
      uncited,
    },
    Math.max(room - overhead, 4000),
  );
  const waiting = new Set(
    fresh.map(({ conversation }) => conversation).filter((id) => !digest.conversations.includes(id)),
  );
  const read = only ? [] : [...older, ...recent].filter(({ id }) => unreadIds.has(id) && !waiting.has(id));
  const markOf = ({ id, endedAt }: Scoped): SurveyMark => ({
    conversation: id,
    until: Math.min(endedAt, context.asOf ?? Infinity),
    failures: 0,
    at: context.now(),
  });
  const noteRead = (): void => {
    survey.episodes += fresh.filter(({ conversation }) => !waiting.has(conversation)).length;
    survey.waiting -= read.length;
  };
  if (digest.signals.size + digest.prompts.size === 0) {
    saveSurveyMarks(db, read.map(markOf));
    return noteRead();
  }

  if (!context.dryRun)
    context.reporter.say(
      `The model is reading ${counted(read.length, 'conversation')} of ${history.project ?? 'no known project'}.`,
    );
  const request = surveyRequest(digest.text, background);
  const answer = await model.ask({ ...request, prompt: scrub(request.prompt) }).catch((error: unknown) => {
    if (error instanceof NotSent) noteRead();
    if (error instanceof ModelFailure && !error.stopsRun) {
      const failed = read.map((one) => ({
        ...markOf(one),
        until: marks.get(one.id)?.until ?? 0,
        failures: (marks.get(one.id)?.failures ?? 0) + 1,
      }));
      saveSurveyMarks(db, failed);
    }
    throw error;
  });
  const ids = new Set(stored.map(({ id }) => id));
  const findings = checkAnswer(answer, digest, count, {
    lessons,
    isOpen,
    isRejected: ({ id }) => ['rejected', 'removed'].includes(places.get(id)?.state ?? ''),
    isTaken: (id) => ids.has(id),
    now: context.now(),
  });
  db.transaction(() => {
    deleteLessons(db, findings.superseded);
    saveLessons(db, findings.lessons);
    saveSurveyMarks(db, read.map(markOf));
    for (const signal of digest.signals.values()) shown[keyOf(signal)] = signal.conversations;
    setFact(db, SHOWN, shown);
  });
  if (settings.profile.fromConversations && findings.preferences.length > 0)
    learnIfPossible(context, { stated: findings.preferences });
  noteRead();
  survey.dropped.push(...findings.dropped);
  for (const { id, title, evidence, hold } of findings.lessons) {
    const sightings = evidence.length - (named.find((lesson) => lesson.id === id)?.evidence.length ?? 0);
    if (!hold && sightings > 0) survey.patterns.push({ name: title, sightings });
  }
}

/** What has no lesson yet goes first, and what failed goes before what was only printed. */
function urgency({ signal, known }: Material['signals'][number]): number {
  const isHarmless = signal.kind === 'failure' && signal.hits.every(({ step }) => step.outcome !== 'failed');
  return signal.conversations / (known ? 4 : 1) / (isHarmless ? 3 : 1);
}

async function backgroundOf(
  context: Context,
  project: string | null,
  named: Lesson[],
  episodes: number,
): Promise<Background> {
  const ids = new Set(named.map(({ id }) => id));
  const known = candidatesOf(context)
    .filter(({ id }) => ids.has(id))
    .map((lesson) => ({
      lesson,
      state:
        lesson.place?.state ??
        (lesson.ready ? 'ready' : lesson.conversations < 3 ? 'open' : `not published (${lesson.whyNot})`),
    }));
  const library = readLibrary(context);
  const otherLines = [
    ...library.skills.flatMap((skill) => lessonsIn(skill).lessons.map((line) => ({ ...line, project: skill.project }))),
    ...retiredElsewhere(context, library),
  ].filter((line) => !ids.has(line.id) && (line.project === null || line.project === project));
  // A small night should not pay for a long CLAUDE.md.
  const told = alreadyTold(context, project, episodes > 40 ? 9000 : 4000);
  return { known, otherLines, told, profile: profilePrompt(context, project, bindingsFor(context)) };
}
