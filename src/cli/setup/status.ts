import colors from 'picocolors';
import { counted, oneLine } from '../../common/text/cut.js';
import { isoTime } from '../../common/time.js';
import { describeUnread } from '../../logs/ingest.js';
import { describeSkipped } from '../../runs/setup/skipped.js';
import { gatherStatus, type Overview } from '../../runs/setup/status.js';
import type { Context } from '../../store/context.js';
import { type DaemonRecord, JOBS, type ScheduledJob } from '../../store/schedule.js';
import type { Report } from '../action.js';
import { when } from '../daemon/times.js';
import { repeatsStatus } from '../insight/outcomes.js';

/** One subject of the screen: its fields under `--json`, and its lines by label. */
interface Section {
  json: object;
  rows: Record<string, string[]>;
}

const SECTIONS: ((status: Overview, context: Context) => Section)[] = [daemon, runs, logs, library, spend];

const WAITS_FOR: Record<DaemonRecord['next'][ScheduledJob]['waitsFor'], string> = {
  schedule: '',
  quiet: ', if the logs stay quiet',
  retry: ', to try again',
  quota: ', when the quota resets',
};

export async function status(context: Context): Promise<Report> {
  const gathered = await gatherStatus(context);
  const sections = [
    await repeatsStatus(context),
    ...SECTIONS.map((section) => section(gathered, context)),
    health(gathered),
  ];
  const rows = sections.flatMap((section) => Object.entries(section.rows));
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  const lines = rows.flatMap(([label, texts]) =>
    texts.map((text, index) => colors.bold((index === 0 ? label : '').padEnd(width)) + text),
  );
  return { json: Object.assign({}, ...sections.map(({ json }) => json)), text: () => lines.join('\n') };
}

function daemon({ daemon, service, pause }: Overview, context: Context): Section {
  const by = service ? `as a ${service.manager} service` : 'by hand';
  const since = daemon?.startedAt ? ` since ${shown(daemon.startedAt, context)}` : '';
  const stopped = service ? 'not running' : 'not running; "harvest service install" starts it, now and at each login';
  const paused = pause && `paused until ${pause.until ? shown(pause.until, context) : '"harvest resume"'}`;
  return {
    json: {
      running: daemon !== undefined,
      pid: daemon?.pid ?? null,
      service: service?.manager ?? null,
      paused: pause !== undefined,
      pausedUntil: iso(pause?.until),
    },
    rows: { Daemon: [daemon ? `running ${by}${since}` : stopped, ...(paused ? [colors.yellow(paused)] : [])] },
  };
}

function runs(status: Overview, context: Context): Section {
  const json = JOBS.map((job) => {
    const { succeededAt, failedAt, error = null, failures } = status.runs[job];
    const next = status.daemon?.next?.[job];
    const times = { lastSuccess: iso(succeededAt), lastFailure: iso(failedAt), next: iso(next?.at) };
    return [job, { ...times, lastError: error, failures, waitsFor: next?.waitsFor ?? null }];
  });
  return {
    json: Object.fromEntries(json),
    rows: { Harvest: runLines('harvest', status, context), Curate: runLines('curate', status, context) },
  };
}

function runLines(job: ScheduledJob, { runs, daemon, pause, lastHarvest }: Overview, context: Context): string[] {
  const { succeededAt, failedAt, error = '', failures } = runs[job];
  const { published, waiting, refused } = lastHarvest ?? { published: [], waiting: [], refused: [] };
  const made = `: ${published.length} published, ${waiting.length} waiting, ${refused.length} refused`;
  const success = succeededAt && `last success ${shown(succeededAt, context)}${job === 'harvest' ? made : ''}`;
  const lines = [success || (failedAt ? 'no success yet' : 'no run yet')];
  if (failedAt) {
    const paint = failures > 0 ? colors.red : colors.dim;
    lines.push(paint(`last error ${shown(failedAt, context)}: ${oneLine(error)}`));
  }
  const next = daemon?.next?.[job];
  if (daemon?.running === job) lines.push('running now');
  else if (next && !pause)
    lines.push(`next ${shown(Math.max(next.at, context.now()), context)}${WAITS_FOR[next.waitsFor]}`);
  return lines;
}

function logs({ read }: Overview): Section {
  const stored = `${counted(read.conversations, 'conversation')} read, in ${counted(read.projects, 'project')}`;
  const isNew = read.conversations + read.skipped.length === 0;
  return {
    json: { logs: read },
    rows: {
      Logs: [
        isNew ? 'none read yet; "harvest init" is the place to start' : stored,
        ...describeSkipped(read.skipped),
        ...describeUnread(read.unread),
      ],
    },
  };
}

function library({ library, proposals }: Overview, { paths }: Context): Section {
  const { active, stale, archived, draft: drafts } = library;
  const kinds = [drafts > 0 && counted(drafts, 'draft'), proposals > 0 && counted(proposals, 'proposal')];
  const waiting = `${kinds.filter(Boolean).join(' and ')}: harvest review`;
  return {
    json: { library: { path: paths.library, active, stale, archived }, waiting: { drafts, proposals } },
    rows: {
      Library: [`${active} active, ${stale} stale, ${archived} archived, in ${paths.library}`],
      Waiting: [drafts + proposals > 0 ? waiting : 'nothing'],
    },
  };
}

function spend({ month, weekTokens, account }: Overview, { settings }: Context): Section {
  const { calls, tokens, costUsd } = month;
  const limit = settings.limits.weeklyTokens;
  const offline = `${settings.writer === 'offline' ? 'The writer is offline' : 'There is no claude'}, so no model is called.`;
  return {
    json: { month: { calls, tokens, costUsd }, week: { tokens: weekTokens, limit }, account: account ?? null },
    rows: {
      'This month': [
        `${counted(calls, 'model call')}, ${counted(tokens, 'token')}, $${costUsd.toFixed(2)} at API prices`,
        `${weekTokens.toLocaleString('en')} of the week's ${counted(limit, 'token')} used`,
        account?.description ?? offline,
      ],
    },
  };
}

function health({ problems }: Overview): Section {
  const lines = [...problems.map((problem) => colors.red(oneLine(problem))), 'For causes and cures: harvest doctor'];
  return {
    json: { healthy: problems.length === 0, problems },
    rows: problems.length > 0 ? { 'Not healthy': lines } : { Health: ['nothing is wrong'] },
  };
}

function shown(at: number, { now, settings }: Context): string {
  return when(at, now(), settings.daemon.timezone);
}

function iso(at: number | undefined): string | null {
  return at === undefined ? null : isoTime(at);
}
