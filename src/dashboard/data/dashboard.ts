import { compareText, groupBy, sum, unique } from '../../common/collections.js';
import { DAY_MS, isoDate } from '../../common/time.js';
import { pendingProposals } from '../../curate/proposals/pending.js';
import { takeStock } from '../../curate/stock.js';
import { type OutcomeHistory, readHistory } from '../../evaluate/outcomes/history.js';
import { type LessonRecord, lessonRecords, skillOutcomes } from '../../evaluate/outcomes/outcomes.js';
import { repeatCounts, repeatsReader } from '../../evaluate/repeats.js';
import { scanLogs } from '../../learn/scan.js';
import { describeSkipped } from '../../runs/setup/skipped.js';
import { type Context, inScratch } from '../../store/context.js';
import { recentRuns } from '../../store/runs.js';
import { spendByDay, spendByPurpose } from '../../store/spend.js';
import type { Dashboard, LessonView, RepeatsDay } from '../types.js';
import { candidatesView } from './candidates.js';
import { benchView, failuresView } from './checks.js';
import { skillViews } from './skills.js';
import { shown, shownDiff } from './text.js';

const RUNS_SEARCHED = 1000;

/** From the logs, what is stored and the library's files. It calls no model. */
export async function dashboardData(context: Context): Promise<Dashboard> {
  const { db, paths, settings } = context;
  const now = context.now();
  const { read, candidates } = await scanLogs(context);
  // The history first, since reading it records the latest uses.
  const history = readHistory(context);
  const stock = takeStock(context);
  const records = lessonRecords(context, history);
  const outcomes = skillOutcomes(context, history, stock, records);
  const repeatsIn = repeatsReader(context, history);
  const projects = unique(history.conversations.map(({ project }) => project)).sort(compareText);
  const bench = benchView(context);
  const lastRun = recentRuns(db, paths.library, RUNS_SEARCHED).find(({ startedAt }) => startedAt <= now);
  return {
    now,
    lastRun: lastRun && { ...lastRun, error: lastRun.error && shown(lastRun.error) },
    problems: stock.problems.map(({ message }) => shown(message)),
    options: optionsOf(context),
    skipped: describeSkipped(read.skipped).map(shown),
    repeats: {
      ...repeatsIn(),
      days: daysOf(history),
      projects: projects.map((project) => ({ project, ...repeatsIn(project) })),
    },
    lessons: lessonViews(history, records),
    skills: skillViews(context, { stock, history, outcomes, bench }),
    bench,
    failures: failuresView(context),
    candidates: candidatesView(context, candidates),
    proposals: pendingProposals(context, stock).map(({ file, comparison, reason, ...proposal }) => ({
      ...proposal,
      reason: shown(reason),
      diff: shownDiff(file ?? comparison),
    })),
    cost: {
      limitUsd: settings.limits.dollars,
      days: spendByDay(db, 0, now),
      month: spendByPurpose(db, now - 30 * DAY_MS, now),
    },
  };
}

/** The page may be passed on, so a path in the home folder does not name it. */
function optionsOf({ paths, logs = [] }: Context): string {
  const quoted = (text: string): string => (/^[\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const word = (path: string): string =>
    path.startsWith(`${paths.home}/`) ? `~/${quoted(path.slice(paths.home.length + 1))}` : quoted(path);
  const library = paths.isDefaultLibrary ? [] : [` --library ${word(paths.library)}`];
  return [...library, ...logs.map((path) => ` --logs ${word(path)}`)].join('');
}

function lessonViews({ lines, tellingOf }: OutcomeHistory, records: Map<string, LessonRecord>): LessonView[] {
  return [...records].flatMap(([id, record]) => {
    const line = lines.get(id);
    if (!line) return [];
    const { skill, author } = line;
    const { stops = false, onError = false, why } = tellingOf(id) ?? { why: { text: 'its skill is hidden' } };
    const held = why && shown(why.text);
    const texts = JSON.stringify({ text: line.text, trigger: line.trigger, errors: line.errors });
    const { text, trigger, errors } = JSON.parse(texts, (_, value) =>
      typeof value === 'string' ? shown(value) : value,
    );
    return {
      id,
      project: skill.project,
      skill: skill.name,
      text,
      author,
      trigger,
      errors,
      stops,
      onError,
      held,
      record,
    };
  });
}

function daysOf(history: OutcomeHistory): RepeatsDay[] {
  const counts = repeatCounts(history);
  return [...groupBy(history.conversations, ({ startedAt }) => isoDate(startedAt))].flatMap(([day, all]) =>
    [...groupBy(all, ({ project }) => project)].map(([project, own]) => ({
      day,
      project,
      conversations: own.length,
      repeats: sum(own.map(({ id }) => counts.get(id) ?? 0)),
    })),
  );
}

/** As things stand now, new logs included. The work is done as a dry run, so that looking changes nothing. */
export function takeSnapshot(context: Context): Promise<Dashboard> {
  // The settings are read again, since the page may be served for days.
  return inScratch(context, dashboardData, { settings: undefined }).finally(() => context.reporter.progress(''));
}
