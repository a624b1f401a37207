import { rmSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, orNothing } from '../common/errors.js';
import { parseJson, readTextIfPresent, writePrivate } from '../common/files.js';
import { statePath } from '../common/paths.js';
import type { Context } from './context.js';

// These are small files and not tables, so that the daemon needs no database and a shell hook can read them.

export const JOBS = ['harvest', 'curate'] as const;
export type ScheduledJob = (typeof JOBS)[number];

const runRecord = z.object({
  succeededAt: z.number().optional(),
  /** The latest failure, kept after a success too. */
  failedAt: z.number().optional(),
  error: z.string().optional(),
  /** Failures since the last success. */
  failures: z.int().min(0).default(0),
  /** When the quota that stopped the last run comes back. */
  resetsAt: z.number().optional(),
});

const daemonRecord = z.object({
  /** The very first start: no run before it counts as missed. */
  firstStartedAt: z.number(),
  startedAt: z.number(),
  pid: z.int(),
  running: z.enum(JOBS).optional(),
  next: z.record(z.enum(JOBS), z.object({ at: z.number(), waitsFor: z.enum(['schedule', 'quiet', 'retry', 'quota']) })),
  /** Why the daemon is using older settings, or cannot read the logs. */
  problems: z.array(z.string()),
});

const pauseRecord = z.object({ until: z.number().optional() });

export type RunRecord = z.infer<typeof runRecord>;
export type DaemonRecord = z.infer<typeof daemonRecord>;
export type Pause = z.infer<typeof pauseRecord>;

/** How a run ended. It succeeded unless it has an `error`. */
export interface RunEnd {
  error?: string | undefined;
  failure?: { resetsAt?: number | undefined } | undefined;
}

/** Notes how a run started by hand ends, so that the schedule and `harvest status` count it. */
export async function recordingRun<Result extends object>(
  context: Context,
  job: ScheduledJob,
  run: () => Promise<Result>,
): Promise<Result> {
  if (context.dryRun) return run();
  const { stateDir } = context.paths;
  // A run under `--as-of` must not move the real schedule.
  const name = context.asOf === undefined ? job : backdated(job);
  const note = (end: RunEnd): void => save(stateDir, name, afterRun(lastRun(stateDir, name), end, context.now()));
  const result = await run().catch((error: unknown) => {
    // A disk that failed the run fails the note too, and the first error is the one to show.
    orNothing(() => note({ error: messageOf(error) }));
    throw error;
  });
  note(result);
  return result;
}

export function afterRun(record: RunRecord, { error, failure }: RunEnd, at: number): RunRecord {
  if (error === undefined) return { ...record, succeededAt: at, failures: 0, resetsAt: undefined };
  return { ...record, failedAt: at, error, failures: record.failures + 1, resetsAt: failure?.resetsAt };
}

/** The last run for `harvest status`. Under `--as-of`, backdated runs count too, and later ones are hidden. */
export function lastRunShown({ paths: { stateDir }, asOf }: Context, job: ScheduledJob): RunRecord {
  if (asOf === undefined) return lastRun(stateDir, job);
  const endOf = ({ succeededAt = 0, failedAt = 0 }: RunRecord): number => Math.max(succeededAt, failedAt);
  const records = [job, backdated(job)].map((name) => lastRun(stateDir, name)).filter((one) => endOf(one) <= asOf);
  return records.sort((a, b) => endOf(b) - endOf(a))[0] ?? { failures: 0 };
}

export function saveRun(stateDir: string, job: ScheduledJob, record: RunRecord): void {
  save(stateDir, job, record);
}

export function lastDaemon(stateDir: string): DaemonRecord | undefined {
  return load(stateDir, 'daemon', daemonRecord, undefined);
}

export function saveDaemon(stateDir: string, record: DaemonRecord): void {
  save(stateDir, 'daemon', record);
}

export function currentPause(stateDir: string, now: number): Pause | undefined {
  const pause = load(stateDir, 'pause', pauseRecord, {});
  return pause && (pause.until ?? Infinity) > now ? pause : undefined;
}

export function pauseFile(stateDir: string): string {
  return fileOf(stateDir, 'pause');
}

export function savePause(stateDir: string, pause: Pause | undefined): void {
  if (pause) save(stateDir, 'pause', pause);
  else rmSync(fileOf(stateDir, 'pause'), { force: true });
}

function backdated(job: ScheduledJob): string {
  return `${job}-as-of`;
}

/** `name` is a job's. */
export function lastRun(stateDir: string, name: string): RunRecord {
  return load(stateDir, name, runRecord, { failures: 0 }) ?? { failures: 0 };
}

/** A damaged file must not stop the nights: losing a record costs one early run, and a damaged pause still holds. */
function load<Value>(stateDir: string, name: string, schema: z.ZodType<Value>, ifDamaged?: Value): Value | undefined {
  const text = readTextIfPresent(fileOf(stateDir, name));
  return text === undefined ? undefined : (schema.safeParse(parseJson(text)).data ?? ifDamaged);
}

function save(stateDir: string, name: string, value: object): void {
  writePrivate(fileOf(stateDir, name), `${JSON.stringify(value, null, 2)}\n`);
}

function fileOf(stateDir: string, name: string): string {
  return statePath(stateDir, 'schedule', `${name}.json`);
}
