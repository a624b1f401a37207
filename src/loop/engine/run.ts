import { sum } from '../../common/collections.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { type DataChoice, formatDuration, type Plan } from '../plan/format.js';
import type { CallOutcome, Data, Ports } from './ports.js';
import {
  isFinished,
  type PhaseState,
  type RoundStep,
  type RunState,
  STOP_REASONS,
  type Stop,
  type StopReason,
} from './state.js';

// A step that ends sooner takes one line of progress, and not two.
const ANNOUNCE_AFTER_MS = 300;
const CAUSE_LINES = 4;
const CAUSE_LIMIT = 400;

/** A run in progress: its state, and the limits that every step answers to. */
export class ActiveRun {
  private readonly stops = new Map<StopReason, string>();
  private readonly ending = new AbortController();
  private startedAt = 0;
  private cancelTimer = (): void => {};
  private readonly allowances = new Map<Promise<CallOutcome>, number>();

  constructor(
    readonly plan: Plan,
    readonly state: RunState,
    readonly ports: Ports,
  ) {
    this.startClock(state.elapsedMs);
    ports.interrupt.addEventListener('abort', () => this.ending.abort(), { once: true });
  }

  /** Ends the calls in flight, on timeout or interrupt. Any other stop lets them finish. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  stop(by: StopReason, why: string): void {
    if (!this.stops.has(by)) this.stops.set(by, why);
  }

  /** The foremost reason to stop that holds now. While there is one, no step begins. */
  stopped(): Stop | undefined {
    if (this.elapsedMs() >= this.plan.limits.timeout) this.timeOut();
    if (this.ports.interrupt.aborted) this.stop('interrupt', 'The run was interrupted.');
    const by = STOP_REASONS.find((reason) => this.stops.has(reason));
    return by && { by, why: this.stops.get(by) ?? '' };
  }

  /**
   * Makes a model call within the dollar limit. Calls that may run together each get a share of what is left,
   * so that between them they cannot spend it twice.
   */
  async spend<Result extends CallOutcome>(call: (dollars: number) => Promise<Result>): Promise<Result | CallOutcome> {
    const { limits } = this.plan;
    const exhausted = `The limit of $${limits.dollars} is spent.`;
    while (this.unpromised() <= 0 && this.allowances.size > 0) await Promise.race(this.allowances.keys());
    if (this.unpromised() <= 0) this.stop('budget', exhausted);
    if (this.stopped()) return { status: 'cut', output: '', detail: 'The run stopped first.', costUsd: 0 };
    const dollars = this.unpromised() / Math.max(1, this.possibleCallers() - this.allowances.size);
    const pending = call(dollars);
    this.allowances.set(pending, dollars);
    const outcome = await pending;
    this.allowances.delete(pending);
    this.state.spentUsd += Math.max(0, outcome.costUsd);
    if (outcome.status === 'blocked') this.stop('pause', outcome.detail);
    if (outcome.status === 'failed' && this.state.spentUsd >= limits.dollars) this.stop('budget', exhausted);
    return outcome;
  }

  /** Waiting for the person's answer takes nothing from the time limit. */
  async ask(question: string): Promise<DataChoice | undefined> {
    const elapsedMs = this.elapsedMs();
    this.cancelTimer();
    const answer = await this.ports.askData(question);
    this.startClock(elapsedMs);
    return answer;
  }

  phase(id: string): PhaseState {
    return this.state.phases.find((phase) => phase.id === id) as PhaseState;
  }

  /** The outputs of these phases, as they are handed on. */
  inputs(ids: string[]): Data['inputs'] {
    return ids
      .map((id) => this.phase(id))
      .filter(({ next }) => next !== 'skipped')
      .map(({ id, kept, output }) => ({ from: id, text: joinOutputs([...kept, output]) }));
  }

  /** Announces a step, and gives the function that records its result. */
  begin(step: Pick<RoundStep, 'phase' | 'what'>): (result: string, findings?: string) => void {
    const { clock, say } = this.ports;
    const label = `[round ${this.state.round}] ${step.phase ?? 'goal'}: ${step.what}`;
    const begunAt = clock.now();
    const cancel = clock.after(ANNOUNCE_AFTER_MS, () => say(`${label} …`));
    return (result, findings) => {
      cancel();
      const why = findings ? this.cause(findings) : undefined;
      const ms = Math.round(clock.now() - begunAt);
      this.state.steps.push({ ...step, result, why, ms });
      say(`${label} ${result} (${formatDuration(ms)})${why ? `: ${why}` : ''}`);
    };
  }

  /** The end of some findings, short enough for a message. */
  cause(findings: string): string {
    const lines = this.ports.mask(findings).split('\n').map(oneLine).filter(Boolean).slice(-CAUSE_LINES);
    const joined = lines.map((line, index) =>
      index === lines.length - 1 || /[.!?:;,]$/.test(line) ? line : `${line};`,
    );
    return cut(joined.join(' '), CAUSE_LIMIT);
  }

  /** Writes a file in this round's folder of the trail. */
  record(path: string, content: string | object): void {
    this.ports.trail.write(`round-${this.state.round}/${path}`, content);
  }

  save(): void {
    this.state.elapsedMs = this.elapsedMs();
    this.ports.trail.save(this.state);
  }

  close(): void {
    this.cancelTimer();
    this.ending.abort();
  }

  private startClock(elapsedMs: number): void {
    const { clock } = this.ports;
    this.startedAt = clock.now() - elapsedMs;
    this.cancelTimer = clock.after(this.plan.limits.timeout - elapsedMs, () => this.timeOut());
  }

  private unpromised(): number {
    return this.plan.limits.dollars - this.state.spentUsd - sum(this.allowances.values());
  }

  private possibleCallers(): number {
    const { mode, max_parallel, phases, loops } = this.plan;
    if (mode === 'sequential') return 1;
    const callers = phases.filter(
      ({ id, command, gate }) =>
        !isFinished(this.phase(id)) &&
        (!command || gate?.criteria || loops.some((loop) => loop.from === id && loop.break?.criteria)),
    );
    return Math.min(max_parallel, callers.length);
  }

  private elapsedMs(): number {
    return this.ports.clock.now() - this.startedAt;
  }

  private timeOut(): void {
    this.stop('timeout', `The time limit of ${formatDuration(this.plan.limits.timeout)} was reached.`);
    this.ending.abort();
  }
}

/** One after another, each starting on a new line, and otherwise unchanged. */
export function joinOutputs(outputs: string[]): string {
  return outputs
    .map((text, index) => (index < outputs.length - 1 && text && !text.endsWith('\n') ? `${text}\n` : text))
    .join('');
}
