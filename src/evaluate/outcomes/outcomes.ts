import { groupBy, sum } from '../../common/collections.js';
import { type Backtest, countConversations, type Lesson, type LessonKind } from '../../common/lesson.js';
import { type Stock, takeStock } from '../../curate/stock.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { isPublished } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { publishedTexts, recordedUses, writingCosts } from '../../store/outcomes.js';
import { isMistake } from '../repeats.js';
import { type Comparison, compare, surprise } from './comparison.js';
import { type Flag, firstInEach, flagsOf, loadsOf, situationsOf } from './flags.js';
import { lessonsBySkill, type OutcomeHistory, readHistory } from './history.js';

/** What became of a published lesson. The counts are of conversations. */
export interface LessonRecord {
  /** When it was first published. A revision or a merge does not change it. */
  publishedAt?: number;
  /** Absent when it was run with another trigger than the line now has. */
  backtest?: Backtest;
  told: number;
  stopped: number;
  failedSince: number;
  /** For a failure or correction: the conversations that met it before it was published, and after. */
  comparison?: Comparison;
}

export interface SkillOutcome {
  name: string;
  kind: 'job' | 'lessons';
  project: string | null;
  publishedAt: number;
  /** Conversations since then in which its situation came up, and those of them in which it was loaded. */
  situations: { cameUp: number; loaded: number };
  /** Conversations since then in which it was loaded, whatever for. Hints are not loads. */
  loads: number;
  /** Over the failures and corrections that it had before the next conversation began. Absent when there are none. */
  repeats?: Comparison;
  /** The same for each failure or correction, whenever it was added. */
  lessons: (Comparison & { id: string; kind: LessonKind; title: string; record: LessonRecord })[];
  /** Conversations that began with some of its lines, and those in which the agent followed one. */
  handedOver: { conversations: number; followed: number };
  hints: HintOutcome;
  /** Model calls that wrote and revised it, and what it adds to a conversation. */
  cost: { calls: number; costUsd: number; listedCharacters: number; handedOverCharacters: number };
  flags: Flag[];
}

export interface HintOutcome {
  given: number;
  /** `atOnce`: the very next step ran the cure. */
  hinted: { failures: number; atOnce: number };
  /** From the same errors, where no hint was given. */
  unaided: { failures: number; atOnce: number };
  verdict: 'too-early' | 'quicker' | 'no-quicker';
}

const MIN_HINTS = 5;

/** By id, for every line of a published skill. */
export function lessonRecords(
  context: Context,
  history: OutcomeHistory = readHistory(context),
): Map<string, LessonRecord> {
  const dates = firstPublished(context);
  const stored = new Map(history.lessons.map((lesson) => [lesson.id, lesson]));
  return new Map(
    [...history.lines].map(([id, { skill, trigger }]) => {
      const [lesson, deliveries] = [stored.get(id), history.deliveriesOf(id)];
      const publishedAt = dates.get(id) ?? skill.record?.publishedAt;
      const comparison = lesson && publishedAt ? compareAround(publishedAt, [lesson], history) : undefined;
      const stopped = countConversations(deliveries.filter(({ via }) => via === 'stop'));
      const counts = { told: countConversations(deliveries), stopped, failedSince: comparison?.after.hits ?? 0 };
      const isTested = JSON.stringify(lesson?.backtest?.trigger) === JSON.stringify(trigger);
      return [id, { publishedAt, backtest: isTested ? lesson?.backtest : undefined, ...counts, comparison }];
    }),
  );
}

/** What became of a published skill that was written here. It calls no model and changes no file. */
export function outcomeOf(context: Context, name: string): SkillOutcome | undefined {
  const stock = takeStock(context);
  const history = readHistory(context, stock);
  return skillOutcomes(context, history, stock).find((outcome) => outcome.name === name);
}

export function skillOutcomes(
  context: Context,
  history: OutcomeHistory,
  stock: Stock,
  records: Map<string, LessonRecord> = lessonRecords(context, history),
): SkillOutcome[] {
  const { db, paths } = context;
  const flags = groupBy(flagsOf(context, history, stock), ({ skill }) => skill);
  const stated = lessonsBySkill(history);
  const linesOf = groupBy(history.lines.values(), ({ skill }) => skill.name);
  const costs = writingCosts(db, paths.library);
  const uses = groupBy(recordedUses(db, paths.library, context.now()), ({ skill, via }) => `${skill} ${via}`);
  return stock.skills.flatMap((skill): SkillOutcome | [] => {
    const { name, project, hidden, description, record: { publishedAt = Infinity } = {} } = skill;
    if (!isPublished(skill) || skill.problem || publishedAt > context.now()) return [];
    const lessons = stated.get(name) ?? [];
    const loadedIn = new Set(loadsOf(skill, stock).map(({ conversation }) => conversation));
    const situations = situationsOf(skill, lessons, history);
    const nextStart = history.conversations.find(({ startedAt }) => startedAt > publishedAt)?.startedAt ?? Infinity;
    const firstLessons = lessons.filter(({ id }) => (records.get(id)?.publishedAt ?? 0) < nextStart);
    const handed = (linesOf.get(name) ?? []).flatMap(({ id, text }) =>
      history.deliveriesOf(id).flatMap(({ via, conversation }) => (via === 'start' ? { conversation, text } : [])),
    );
    const starts = countConversations(handed);
    return {
      name,
      kind: skill.kind === 'lessons' ? 'lessons' : 'job',
      project,
      publishedAt,
      situations: {
        cameUp: situations.length,
        loaded: situations.filter(({ conversation }) => loadedIn.has(conversation)).length,
      },
      loads: loadedIn.size,
      repeats: compareAround(publishedAt, firstLessons, history),
      lessons: lessons.flatMap(({ id, kind, title }) => {
        const record = records.get(id);
        return record?.comparison ? { id, kind, title, ...record.comparison, record } : [];
      }),
      handedOver: { conversations: starts, followed: uses.get(`${name} followed`)?.length ?? 0 },
      hints: hintsOf(lessons, history),
      cost: {
        ...(costs.get(name) ?? { calls: 0, costUsd: 0 }),
        listedCharacters: hidden ? 0 : name.length + description.length,
        handedOverCharacters: Math.round(sum(handed.map(({ text }) => text.length)) / (starts || 1)),
      },
      flags: flags.get(name) ?? [],
    };
  });
}

/** By lesson id. A line that was only given its tag has been published for as long as its skill. */
function firstPublished({ db, paths }: Context): Map<string, number> {
  const dates = new Map<string, number>();
  for (const { at, before, text } of publishedTexts(db, paths.library)) {
    const ids = [...text.matchAll(/<!-- lesson ([\w-]+)/g)].flatMap(([, id = '']) => (dates.has(id) ? [] : id));
    const isTagging = ids.length > 0 && withoutTags(before?.written ?? '') === withoutTags(text);
    for (const id of ids) dates.set(id, isTagging ? (before?.publishedAt ?? at) : at);
  }
  return dates;
}

/** In the projects that have met them. A conversation that was open at the time could not be told, so it is before. */
function compareAround(time: number, lessons: Lesson[], { conversations }: OutcomeHistory): Comparison | undefined {
  const hits = lessons.filter(isMistake).map(({ evidence }) => firstInEach(evidence).map((one) => one.conversation));
  const hit = new Set(hits.flat());
  if (hit.size === 0) return undefined;
  const projects = new Set(conversations.flatMap(({ id, project }) => (hit.has(id) ? project : [])));
  const own = conversations.filter(({ project }) => projects.has(project));
  const sides = groupBy(own, ({ startedAt }) => startedAt > time);
  return compare(sides.get(false) ?? [], sides.get(true) ?? [], hits);
}

function hintsOf(lessons: Lesson[], { deliveriesOf, observationsOf }: OutcomeHistory): HintOutcome {
  const rows = lessons.flatMap(({ id }) => {
    const given = new Set(deliveriesOf(id).flatMap(({ via, conversation }) => (via === 'output' ? conversation : [])));
    const count = (kind: 'failed' | 'recovered', isHinted: boolean): number =>
      observationsOf(id, kind).filter(({ conversation }) => given.has(conversation) === isHinted).length;
    const [hits, of] = [count('recovered', true), count('failed', true)];
    const [otherHits, otherOf] = [count('recovered', false), count('failed', false)];
    return given.size > 0 ? { given: given.size, hits, of, otherHits, otherOf } : [];
  });
  const total = (key: keyof (typeof rows)[number]): number => sum(rows.map((row) => row[key]));
  return {
    given: total('given'),
    hinted: { failures: total('of'), atOnce: total('hits') },
    unaided: { failures: total('otherOf'), atOnce: total('otherHits') },
    verdict: total('of') < MIN_HINTS ? 'too-early' : surprise(rows) > 0 ? 'quicker' : 'no-quicker',
  };
}
