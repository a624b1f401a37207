import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HarvestError, UsageError } from '../common/errors.js';
import { statePath } from '../common/paths.js';
import { redact } from '../common/redact/redact.js';
import type { Context } from '../store/context.js';
import { lockHolder, tryLock } from '../store/lock.js';
import type { Ports, Timer } from './engine/ports.js';
import { runRounds } from './engine/rounds.js';
import { canResume, type RunState, type Stop, stateFor } from './engine/state.js';
import { type LoopFile, loadLoop } from './plan/load.js';
import { createRunner } from './runner/runner.js';
import { listTrails, makeTrailFolder, openTrail, readSavedRun, summaryOf, trailsFolder } from './trail.js';

/** The person at the terminal. */
export type Operator = Pick<Ports, 'interrupt' | 'askData'>;

export interface LoopRun {
  loop: LoopFile;
  state: RunState;
  /** Absent until the run starts. */
  trail?: string;
}

export interface LoopResult extends Required<LoopRun> {
  stop: Stop;
}

// Not `context.now`, which `--as-of` stands still.
const CLOCK: Timer = {
  now: () => performance.now(),
  after(ms: number, act: () => void): () => void {
    const timer = setTimeout(act, Math.max(0, ms));
    return () => clearTimeout(timer);
  },
};

export function newRun(context: Context, file: string, cwd: string): LoopRun {
  const loop = loadLoop(context, file, cwd);
  return { loop, state: stateFor(loop.plan) };
}

/** The run of this name or trail, or else the latest that is unfinished and not running. */
export function unfinishedRun(context: Context, name: string | undefined, acceptChanges: boolean): LoopRun {
  const trail = name ? namedTrail(context, name) : latestUnfinished(context);
  const { file, cwd, digest, state, masked } = readSavedRun(trail);
  if (!canResume(state)) {
    throw new HarvestError(
      `${basename(trail)} has ended (${state.stop?.by}). Start again with: harvest loop run ${file}`,
    );
  }
  if (!existsSync(cwd)) throw new HarvestError(`The run worked in ${cwd}, which is gone. Put it back, or start again.`);
  const loop = loadLoop(context, file, cwd);
  // A phase that may edit files could have raised its own limits.
  if (loop.digest !== digest && !acceptChanges) {
    throw new UsageError(`${file} has changed since the run began. If the changes are yours, add --accept-changes.`);
  }
  if (masked.length > 0) {
    context.reporter.say(
      `The output of ${masked.join(', ')} held a secret or e-mail address, and goes on with that masked.`,
    );
  }
  return { loop, state: stateFor(loop.plan, state), trail };
}

/** Takes a run to its next stop. */
export async function drive(context: Context, run: LoopRun, operator: Operator): Promise<LoopResult> {
  const { loop, state } = run;
  const runnerIn = createRunner(context, loop);
  const folder = run.trail ?? makeTrailFolder(context.paths.stateDir, loop.name, new Date());
  const work = workFolder(context, folder);
  const lock = tryLock(work, 'run');
  if (!lock) throw new HarvestError(`${basename(folder)} is still running, in ${lockHolder(work, 'run')}.`);
  try {
    const trail = openTrail(folder, loop);
    const say = (line: string): void => context.reporter.say(line);
    trail.save(state);
    rmSync(join(folder, 'summary.md'), { force: true });
    say(`Trail: ${folder}`);
    const stop = await runRounds(loop.plan, state, {
      ...operator,
      runner: runnerIn(work),
      trail,
      clock: CLOCK,
      mask: redact,
      say,
    });
    trail.write('summary.md', summaryOf(loop, state, stop, folder));
    return { loop, state, stop, trail: folder };
  } finally {
    lock.release();
    if (!canResume(state)) rmSync(work, { recursive: true, force: true });
  }
}

/** Holds the lock and what phases write for themselves. It is not redacted, so it lies outside the trail and goes when the run ends. */
function workFolder({ paths }: Context, trail: string): string {
  return statePath(paths.stateDir, 'loop-work', basename(trail));
}

function namedTrail({ paths }: Context, name: string): string {
  const trail = listTrails(paths.stateDir).find((folder) => basename(folder) === basename(name));
  if (!trail)
    throw new UsageError(
      `No run is called "${name}". Give one of the folders in ${trailsFolder(paths.stateDir)}, or no name.`,
    );
  return trail;
}

function latestUnfinished(context: Context): string {
  const trail = listTrails(context.paths.stateDir).find((folder) => {
    const work = workFolder(context, folder);
    return existsSync(work) && !lockHolder(work, 'run') && canResume(readSavedRun(folder).state);
  });
  if (!trail) throw new HarvestError('No loop is waiting to be resumed. Start one with: harvest loop run FILE');
  return trail;
}
