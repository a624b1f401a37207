import { tally, unique } from '../../common/collections.js';
import { counted } from '../../common/text/cut.js';
import { DAY_MS } from '../../common/time.js';
import { pendingProposals } from '../../curate/proposals/pending.js';
import { readLibrary, type Status as SkillStatus } from '../../library/library.js';
import { lastSkipped, lastUnread } from '../../logs/ingest.js';
import type { Skipped } from '../../logs/watermark.js';
import { type Account, accountFault, payingAccount } from '../../model/account.js';
import { findClaude, NO_CLAUDE } from '../../model/claude.js';
import type { Context } from '../../store/context.js';
import { countSessions, listConversations, listProjects } from '../../store/conversations.js';
import { lockHolder } from '../../store/lock.js';
import { type RunSummary, recentRuns } from '../../store/runs.js';
import * as schedule from '../../store/schedule.js';
import { limitedSpend, type Spend, totalSpend } from '../../store/spend.js';
import { checkDelivery } from './doctor/delivery.js';
import { NO_ACCOUNT } from './doctor/service.js';
import { type Installed, installedService, lostPaths, serviceEnvironment } from './service/installed.js';

export interface Overview {
  /** Empty when all is well. */
  problems: string[];
  /** Absent unless it is running. */
  daemon?: Partial<schedule.DaemonRecord>;
  service?: Installed;
  pause?: schedule.Pause;
  runs: Record<schedule.ScheduledJob, schedule.RunRecord>;
  lastHarvest?: RunSummary;
  read: { conversations: number; projects: number; skipped: Skipped[]; unread: string[] };
  library: Record<SkillStatus, number>;
  proposals: number;
  month: Spend;
  weekTokens: number;
  /** Absent when no model is used. */
  account?: Account;
}

export async function gatherStatus(context: Context): Promise<Overview> {
  const { db, paths, settings } = context;
  const now = context.now();
  const service = installedService(paths.stateDir);
  // Nights are paid for by whoever the service is logged in as.
  const env = service ? serviceEnvironment(service, context.env) : context.env;
  const today = new Date(now);
  const library = readLibrary(context);
  const skills = library.skills.filter(({ builtIn }) => !builtIn);
  const status = {
    daemon: lockHolder(paths.stateDir, 'daemon') ? (schedule.lastDaemon(paths.stateDir) ?? {}) : undefined,
    service,
    pause: schedule.currentPause(paths.stateDir, now),
    runs: { harvest: schedule.lastRunShown(context, 'harvest'), curate: schedule.lastRunShown(context, 'curate') },
    lastHarvest:
      recentRuns(db, paths.library, 100).find(({ startedAt, result, error }) => startedAt <= now && result && !error)
        ?.result ?? undefined,
    read: {
      conversations: countSessions(listConversations(db, now)),
      projects: listProjects(db).length,
      skipped: lastSkipped(context),
      unread: lastUnread(context),
    },
    library: { active: 0, stale: 0, draft: 0, archived: 0, ...Object.fromEntries(tally(skills.map((s) => s.status))) },
    proposals: pendingProposals(context, library).filter(({ kind }) => kind !== 'draft').length,
    month: totalSpend(db, new Date(today.getFullYear(), today.getMonth()).getTime(), now),
    weekTokens: limitedSpend(db, now - 7 * DAY_MS, now).tokens,
    account: settings.writer === 'claude' && findClaude(env) ? await payingAccount({ env, settings }) : undefined,
  };
  const failed = (await checkDelivery(context, library)).filter(({ ok }) => !ok);
  const problems = [
    ...problemsOf(status),
    ...(settings.writer === 'claude' ? accountProblems({ env, settings }, status) : []),
    ...failed.map(({ name, detail }) => `${name}: ${detail}`),
  ];
  return { ...status, problems: unique(problems) };
}

function problemsOf({ daemon, service, runs, read }: Omit<Overview, 'problems'>): string[] {
  const problems = [...(daemon?.problems ?? [])];
  if (service && !daemon) problems.push('The service is installed, but the daemon is not running.');
  const lost = service ? lostPaths(service) : [];
  if (lost.length > 0)
    problems.push(`The service names what is gone: ${lost.join(', ')}. Run: harvest service install`);
  for (const job of schedule.JOBS) {
    const { failures } = runs[job];
    if (failures > 0)
      problems.push(`The last ${failures > 1 ? counted(failures, `${job} run`) : `${job} run`} failed.`);
  }
  if (read.conversations === 0 && read.skipped.length > 0) problems.push('Every conversation is left out.');
  return problems;
}

function accountProblems(
  circumstances: Pick<Context, 'env' | 'settings'>,
  { service, account }: Omit<Overview, 'problems'>,
): string[] {
  if (!account) return service || circumstances.env.HARVEST_CLAUDE_BIN ? [NO_CLAUDE] : [];
  if (account.kind === 'none' || account.kind === 'unknown') return [account.description];
  if (service && !service.env.HARVEST_ACCOUNT) return [`${NO_ACCOUNT} Run: harvest service install`];
  const fault = accountFault(circumstances, account);
  return fault ? [fault.message] : [];
}
