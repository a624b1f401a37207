import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import { codeOf, HarvestError, messageOf } from '../common/errors.js';
import { packageFile } from '../common/files.js';
import { findClaude, NO_CLAUDE } from '../model/claude.js';
import type { Context } from '../store/context.js';
import { lockHolder, tryLock } from '../store/lock.js';
import { currentPause, type DaemonRecord, JOBS, type ScheduledJob, saveDaemon } from '../store/schedule.js';
import { loadSettings } from '../store/settings/load.js';
import type { Settings } from '../store/settings/schema.js';
import { type Child, startChild, type TaskName, type TaskResult } from './child.js';
import { type LogEntry, openLog } from './log.js';
import { Pace } from './pace.js';
import { stampOf, watchForUpgrade } from './stamp.js';
import { Timetable } from './timetable.js';
import { LogWatcher } from './watcher.js';

const TICK_MS = 2000;

type Subject = 'settings' | 'claude' | 'reading' | 'watching' | 'state' | 'upgrade';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

/** Troubles that last. Each is logged when it begins or changes, not every few seconds. */
class Problems {
  readonly #logger: Logger;
  readonly #current = new Map<Subject, string>();

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** No message means that the trouble is over. */
  set(subject: Subject, message: string | undefined): void {
    if (message === this.#current.get(subject)) return;
    if (message === undefined) this.#current.delete(subject);
    else {
      this.#current.set(subject, message);
      this.#logger.error(message);
    }
  }

  list(): string[] {
    return [...this.#current.values()];
  }
}

/** Looks at the clock and a few files every tick, and starts a child for whatever is due. It does no work itself. */
export class Daemon {
  readonly #context: Context;
  readonly #logger: Logger;
  readonly #stopped: AbortSignal;
  readonly #problems: Problems;
  readonly #timetable: Timetable;
  readonly #watcher: LogWatcher;
  readonly #pace = new Pace();
  readonly #startedAt = Date.now();
  /** Reading has a lane of its own, so that it goes on during a long night. */
  readonly #lanes = new Map<'reading' | 'working', { child: Child; done: Promise<void> }>();
  /** No file has these, so both are looked at on starting. That also replaces the hooks after an upgrade. */
  readonly #stamps = { settings: '', proposals: '' };
  #settings: Settings;
  #proposalsFile: string;
  /** Unknown until the first read. */
  #activeAt: number | undefined;
  #saved = '';
  #wake = new AbortController();

  constructor(context: Context, logger: Logger, stopped: AbortSignal) {
    this.#context = context;
    this.#logger = logger;
    this.#stopped = stopped;
    this.#settings = context.settings;
    this.#proposalsFile = context.paths.proposals;
    this.#problems = new Problems(logger);
    this.#timetable = new Timetable(context.paths.stateDir, this.#startedAt);
    this.#watcher = new LogWatcher({
      onActivity: () => {
        this.#activeAt = Date.now();
        this.#pace.noteChange(performance.now());
      },
      onNewFolder: () => this.#pace.noteChange(performance.now()),
      onError: (message) => this.#problems.set('watching', `${message}. New lines there wait for the next sweep.`),
    });
    stopped.addEventListener('abort', () => this.#wake.abort());
  }

  /** Ends when stopped, or after an upgrade if something will start it again. */
  async run(willBeRestarted: boolean): Promise<'signal' | 'upgrade'> {
    const isUpgraded = watchForUpgrade(packageFile('package.json'));
    try {
      while (!this.#stopped.aborted) {
        this.#wake = new AbortController();
        if (isUpgraded(performance.now())) {
          if (willBeRestarted && !this.#lanes.has('working')) return 'upgrade';
          if (!willBeRestarted)
            this.#problems.set('upgrade', 'skill-harvester or node was replaced. Restart the daemon.');
        }
        const wait = await this.#tick();
        await sleep(wait, undefined, { signal: this.#wake.signal }).catch(() => {});
      }
      return 'signal';
    } finally {
      for (const { child } of this.#lanes.values()) child.stop();
      await Promise.all([...this.#lanes.values()].map(({ done }) => done));
      await this.#watcher.close();
      this.#guardingState(() => this.#timetable.save());
    }
  }

  /** Gives the time to wait before the next tick. */
  async #tick(): Promise<number> {
    await this.#reloadSettings();
    const lacksClaude = this.#settings.writer === 'claude' && !findClaude(this.#context.env);
    this.#problems.set('claude', lacksClaude ? NO_CLAUDE : undefined);
    this.#watcher.poll();
    const untilRead = this.#pace.nextRead(this.#settings.daemon) - performance.now();
    if (untilRead <= 0 && !this.#lanes.has('reading')) this.#read();
    let waits = [untilRead];
    this.#guardingState(() => {
      const now = Date.now();
      const next = this.#timetable.plan(this.#settings.daemon, now, this.#activeAt ?? now);
      waits = [untilRead, ...JOBS.map((job) => next[job].at - now)];
      this.#work(JOBS.filter((job) => next[job].at <= now).sort((a, b) => next[a].at - next[b].at)[0]);
      this.#save(next);
    });
    return Math.min(TICK_MS, ...waits.filter((wait) => wait > 0));
  }

  #read(): void {
    this.#pace.startRead(performance.now());
    this.#start('reading', 'read', async ({ error, notice, survey, timeZone, hasNomination, proposalsFile }) => {
      if (hasNomination) this.#pace.settleNow();
      this.#pace.endRead(performance.now(), error === undefined);
      this.#problems.set('reading', error ? `Cannot read the logs: ${error}` : notice);
      this.#activeAt = Math.max(this.#activeAt ?? 0, survey?.activeAt ?? 0);
      this.#proposalsFile = proposalsFile ?? this.#proposalsFile;
      if (timeZone) this.#timetable.machineZone = timeZone;
      if (survey) await this.#watcher.follow(survey, this.#stopped);
    });
  }

  #work(due: ScheduledJob | undefined): void {
    const { stateDir } = this.#context.paths;
    const isPaused = currentPause(stateDir, Date.now()) !== undefined;
    if (isPaused && this.#runningJob()) this.#lanes.get('working')?.child.stop();
    if (this.#lanes.has('working')) return;

    const stamp = stampOf([this.#proposalsFile]);
    if (stamp !== this.#stamps.proposals) {
      this.#stamps.proposals = stamp;
      this.#start('working', 'proposals');
    } else if (isPaused) return;
    // A run by hand that holds the lock may settle what is owed.
    else if (due && !lockHolder(stateDir, 'run')) {
      this.#logger.info({ task: due }, 'Started.');
      this.#start('working', due, (result) => this.#timetable.note(due, result, Date.now()));
    } else if (this.#pace.takeSettled(performance.now())) this.#start('working', 'settle');
  }

  #start(lane: 'reading' | 'working', task: TaskName, then?: (result: TaskResult) => void | Promise<void>): void {
    const { env, logs, paths } = this.#context;
    const logger = this.#logger.child({ task });
    const request = { task, settings: this.#settings, logs, library: paths.library };
    // Reads come every few seconds, and would repeat their notices each time.
    const child = startChild(request, env, (message) =>
      task === 'read' || task === 'settle' ? undefined : logger.info(message),
    );
    const done = child.ended.then(async (result) => {
      if (result?.summary) logger.info(result.summary);
      if (result?.error && task !== 'read') logger.error(result.error);
      if (result) await then?.(result);
      else if (this.#runningJob() === task) logger.info('Stopped before its end. It is still owed.');
      this.#lanes.delete(lane);
      this.#wake.abort();
    });
    this.#lanes.set(lane, { child, done });
  }

  async #reloadSettings(): Promise<void> {
    const { configFile } = this.#context.paths;
    const stamp = stampOf([configFile]);
    if (stamp === this.#stamps.settings) return;
    this.#stamps.settings = stamp;
    try {
      const settings = await loadSettings(configFile);
      this.#problems.set('settings', undefined);
      if (JSON.stringify(settings) === JSON.stringify(this.#settings)) return;
      this.#settings = settings;
      this.#logger.info('Settings changed.');
      this.#pace.noteChange(performance.now());
    } catch (error) {
      this.#problems.set('settings', `Keeping the old settings. ${messageOf(error)}`);
    }
  }

  #save(next: DaemonRecord['next']): void {
    const record: DaemonRecord = {
      firstStartedAt: this.#timetable.firstStartedAt,
      startedAt: this.#startedAt,
      pid: process.pid,
      running: this.#runningJob(),
      next,
      problems: this.#problems.list(),
    };
    this.#timetable.save();
    const text = JSON.stringify(record);
    if (text !== this.#saved) saveDaemon(this.#context.paths.stateDir, record);
    this.#saved = text;
  }

  #runningJob(): ScheduledJob | undefined {
    return JOBS.find((job) => job === this.#lanes.get('working')?.child.task);
  }

  /** A full disk passes, and the daemon must be there when it has. */
  #guardingState(work: () => void): void {
    try {
      work();
      this.#problems.set('state', undefined);
    } catch (error) {
      const cause = codeOf(error) || messageOf(error);
      this.#problems.set('state', `Cannot use ${this.#context.paths.stateDir} (${cause}). Check its disk space.`);
    }
  }
}

/** Runs the daemon until a signal or an upgrade ends it. Outside a service, `echo` is given its log. */
export async function runDaemon(context: Context, echo: (entry: LogEntry) => void): Promise<'signal' | 'upgrade'> {
  const { stateDir, logDir } = context.paths;
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  // Listing a large folder once would otherwise grow the young heap by 30 MB for good.
  setFlagsFromString('--semi-space-growth-factor=1');

  const lock = tryLock(stateDir, 'daemon');
  if (!lock) {
    const holder = lockHolder(stateDir, 'daemon') ?? 'another harvest';
    throw new HarvestError(`A daemon is already running: ${holder}. One is enough; "harvest status" shows its work.`);
  }
  const isService = context.env.HARVEST_SERVICE !== undefined;
  const { logger, close } = openLog(logDir, isService ? undefined : echo);
  try {
    const { harvest, curate } = context.settings.daemon;
    logger.info(`Daemon started (process ${process.pid}). It harvests at "${harvest}" and curates at "${curate}".`);
    const cause = await new Daemon(context, logger, stop.signal).run(isService);
    logger.info(cause === 'upgrade' ? 'skill-harvester or node was replaced. Restarting.' : 'Daemon stopped.');
    return cause;
  } finally {
    await close();
    lock.release();
  }
}
