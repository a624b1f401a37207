import type { DataChoice, Phase } from '../plan/format.js';
import type { RunState } from './state.js';

/** All that the engine knows of the world. */
export interface Ports {
  runner: Runner;
  trail: Trail;
  clock: Timer;
  interrupt: AbortSignal;
  /** Answers `data: ask`, or gives nothing when nobody can be asked. */
  askData(question: string): Promise<DataChoice | undefined>;
  /** Hides secrets. */
  mask(text: string): string;
  say(line: string): void;
}

export interface Runner {
  command(call: CommandCall): Promise<CallOutcome>;
  work(call: WorkCall): Promise<CallOutcome>;
  judge(call: JudgeCall): Promise<JudgeOutcome>;
}

export type CommandCall = Call & { command: string; data: Data };
export type WorkCall = ModelCall & { phase: Phase; data: Data };
export type JudgeCall = ModelCall & { criteria: string; output: string };

interface Call {
  /** Ends the call, as `cut`. */
  signal: AbortSignal;
  /** Ends the call, as `failed`. */
  timeoutMs: number | undefined;
}

export interface ModelCall extends Call {
  model: string | undefined;
  dollars: number;
}

/** What a phase or a check is given. None of it is ever part of a command line. */
export interface Data {
  round: number;
  attempt: number;
  /** The output of each phase that it needs. */
  inputs: { from: string; text: string }[];
  /** Why this is being done again. */
  findings: string;
  /** Its own last output. */
  previous: string;
}

export interface CallOutcome {
  /** `blocked`: nothing can work until the person acts, as when a login has expired. */
  status: 'ok' | 'failed' | 'cut' | 'blocked';
  output: string;
  /** Exit status, stderr, or the cause of a failure. */
  detail: string;
  costUsd: number;
}

export interface JudgeOutcome extends CallOutcome {
  judgement?: { evidence: { quote: string; shows: string }[]; findings: string; pass: boolean };
}

export interface Trail {
  /** A path inside the trail, and text or a value to store as JSON. */
  write(path: string, content: string | object): void;
  /** What `loop resume` starts from. */
  save(state: RunState): void;
}

export interface Timer {
  now(): number;
  /** Gives a function that cancels the timer. */
  after(ms: number, act: () => void): () => void;
}
