import { UsageError } from '../../common/errors.js';
import { isoTime } from '../../common/time.js';
import { runDaemon } from '../../daemon/daemon.js';
import { Timetable } from '../../daemon/timetable.js';
import type { Context } from '../../store/context.js';
import { JOBS } from '../../store/schedule.js';
import type { Report } from '../action.js';
import { showEntry } from './logs.js';
import { when } from './times.js';

/** EX_TEMPFAIL, which the service files answer with a restart. */
const RESTART_ME = 75;

export async function daemon(context: Context): Promise<Report> {
  if (context.dryRun) return timetable(context);
  if (context.asOf !== undefined) throw new UsageError('The daemon runs on the real clock. Leave out --as-of.');
  // The terminal that started it may close first.
  process.stderr.on('error', () => {});
  const stoppedBy = await runDaemon(context, (entry) => context.reporter.say(showEntry(entry)));
  return { json: { stoppedBy }, text: () => '', exitCode: stoppedBy === 'upgrade' ? RESTART_ME : 0 };
}

function timetable({ paths, settings, now }: Context): Report {
  const next = new Timetable(paths.stateDir, now()).plan(settings.daemon, now(), 0);
  const at = (job: keyof typeof next): number => Math.max(next[job].at, now());
  return {
    json: { next: Object.fromEntries(JOBS.map((job) => [job, isoTime(at(job))])) },
    text: () => JOBS.map((job) => `Would ${job} at ${when(at(job), now(), settings.daemon.timezone)}.`).join('\n'),
  };
}
