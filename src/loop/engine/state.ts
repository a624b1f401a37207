import type { Plan } from '../plan/format.js';

/** When several hold at once, the first is reported. */
export const STOP_REASONS = ['goal', 'max_iterations', 'timeout', 'interrupt', 'budget', 'abort', 'pause'] as const;
export type StopReason = (typeof STOP_REASONS)[number];

export interface Stop {
  by: StopReason;
  why: string;
}

/** Everything needed to go on with a run. It is saved after every step. */
export interface RunState {
  round: number;
  elapsedMs: number;
  spentUsd: number;
  phases: PhaseState[];
  /** What this round has done so far. */
  steps: RoundStep[];
  /** Set once acceptance has failed in this round. */
  rejection?: string;
  stop?: Stop;
}

export interface PhaseState {
  id: string;
  /** `route` decides between going on and going back; `back` waits for the next round. */
  next: 'run' | 'gate' | 'route' | 'back' | 'done' | 'skipped';
  /** Tries begun in this round, and how many of them count against `retry`. */
  attempts: number;
  failures: number;
  /** Why the last try failed. */
  failure?: string;
  /** What its loop takes back to the next round. */
  carried?: string;
  /** The latest output, which outlasts its round so that the phase can improve on it. */
  output: string;
  /** Outputs of earlier rounds, under `accumulate`. */
  kept: string[];
  findings: string[];
  /** How often its loop has gone back. */
  returns: number;
}

export interface RoundStep {
  /** Absent for the goal's acceptance. */
  phase?: string;
  what: string;
  result: string;
  /** The end of its findings, when it failed. */
  why?: string;
  ms: number;
}

export interface RoundRecord {
  round: number;
  steps: RoundStep[];
  ending: string;
}

/** A new state, or a saved one fitted to a plan whose phases may have been edited since. */
export function stateFor(plan: Plan, saved?: RunState): RunState {
  const phases = plan.phases.map(({ id }): PhaseState => {
    const phase = saved?.phases.find((each) => each.id === id);
    if (!phase) return { id, next: 'run', attempts: 0, failures: 0, output: '', kept: [], findings: [], returns: 0 };
    return phase.next === 'back' && !plan.loops.some(({ from }) => from === id) ? { ...phase, next: 'route' } : phase;
  });
  return { round: 1, elapsedMs: 0, spentUsd: 0, steps: [], ...saved, phases, stop: undefined };
}

/** A run that was killed has no stop at all. */
export function canResume({ stop }: RunState): boolean {
  return !stop || stop.by === 'pause' || stop.by === 'interrupt';
}

export function isFinished({ next }: PhaseState): boolean {
  return next === 'done' || next === 'skipped';
}
