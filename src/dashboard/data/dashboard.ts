import { groupBy, sum } from '../../common/collections.js';
import { DAY_MS, isoDate } from '../../common/time.js';
import { pendingProposals } from '../../curate/proposals/pending.js';
import { takeStock } from '../../curate/stock.js';
import { readOutcomes } from '../../evaluate/outcomes/outcomes.js';
import type { Outcomes } from '../../evaluate/outcomes/types.js';
import { rankCandidates } from '../../learn/scan.js';
import type { Context } from '../../store/context.js';
import { recentRuns } from '../../store/runs.js';
import { spendByDay, spendByPurpose } from '../../store/spend.js';
import { Memory } from '../../write/memory.js';
import type { Dashboard, RepeatsDay } from '../types.js';
import { candidatesView } from './candidates.js';
import { benchView, failuresView } from './checks.js';
import { skillViews } from './skills.js';
import { shown, shownDiff } from './text.js';

const RUNS_SEARCHED = 1000;

/** From what is stored and the library's files. It calls no model. */
export async function dashboardData(context: Context): Promise<Dashboard> {
  const { db, paths, settings } = context;
  const now = context.now();
  const stock = takeStock(context);
  const { candidates } = await rankCandidates(context);
  const outcomes = await readOutcomes(context);
  const memory = new Memory(context);
  const bench = benchView(context);
  const lastRun = recentRuns(db, paths.library, RUNS_SEARCHED).find(({ startedAt }) => startedAt <= now);
  return {
    now,
    lastRun: lastRun && { ...lastRun, error: lastRun.error && shown(lastRun.error) },
    problems: stock.problems.map(({ message }) => shown(message)),
    repeats: { total: outcomes.total, days: daysOf(outcomes) },
    skills: skillViews(context, { stock, memory, outcomes, bench }),
    bench,
    failures: failuresView(context),
    candidates: candidatesView(context, candidates, { memory, skills: stock.skills, writer: settings.writer, now }),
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

function daysOf({ conversations }: Outcomes): RepeatsDay[] {
  return [...groupBy(conversations, ({ at }) => isoDate(at))].flatMap(([day, all]) =>
    [...groupBy(all, ({ project }) => project)].map(([project, own]) => ({
      day,
      project,
      conversations: own.length,
      repeats: sum(own.map(({ repeats }) => repeats)),
    })),
  );
}
