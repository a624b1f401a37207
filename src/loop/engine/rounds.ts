import { counted } from '../../common/text/cut.js';
import type { DataChoice, Loop, Plan } from '../plan/format.js';
import { downstream, finalPhases, waitsFor } from '../plan/order.js';
import { runCheck } from './gate.js';
import { advancePhase } from './phase.js';
import type { Ports } from './ports.js';
import { ActiveRun } from './run.js';
import { isFinished, type RoundRecord, type RunState, type Stop } from './state.js';

/** A reason for a new round. */
interface Return {
  /** A phase, or nothing for the goal. */
  from?: string;
  /** A phase, or nothing for the beginning. */
  to?: string;
  data: Loop['data'];
  findings: string;
}

/** Runs a plan from `state`, which it updates, until there is a reason to stop. */
export async function runRounds(plan: Plan, state: RunState, ports: Ports): Promise<Stop> {
  const run = new ActiveRun(plan, state, ports);
  try {
    let stop = run.stopped();
    while (!stop) {
      await runPhases(run);
      if (state.phases.every(isFinished)) await checkGoal(run);
      await beginNextRound(run);
      stop = run.stopped();
    }
    state.stop = stop;
    endRound(run, stop.why);
    run.save();
    return stop;
  } finally {
    run.close();
  }
}

/** Once a loop wants to go back, no phase starts, and those under way finish first. */
async function runPhases(run: ActiveRun): Promise<void> {
  const { plan, state } = run;
  const running = new Map<string, Promise<unknown>>();
  do {
    for (const [index, phase] of plan.phases.entries()) {
      if (running.size >= plan.max_parallel || state.phases.some(({ next }) => next === 'back') || run.stopped()) break;
      if (running.has(phase.id) || isFinished(run.phase(phase.id))) continue;
      if (!waitsFor(plan, index).every((id) => isFinished(run.phase(id)))) continue;
      running.set(
        phase.id,
        advancePhase(run, phase).then(() => running.delete(phase.id)),
      );
    }
  } while (running.size > 0 && (await Promise.race(running.values())));
}

async function checkGoal(run: ActiveRun): Promise<void> {
  const { plan, state } = run;
  if (state.rejection !== undefined) return;
  const inputs = run.inputs(plan.goal.needs ?? finalPhases(plan));
  const verdict = await runCheck(run, {
    gate: plan.goal.acceptance,
    what: 'acceptance',
    folder: '',
    inputs,
    attempt: 1,
  });
  if (verdict?.passed) return run.stop('goal', 'The goal is met.');
  state.rejection = verdict?.findings;
  run.save();
}

async function beginNextRound(run: ActiveRun): Promise<void> {
  const { plan, state } = run;
  const returns = returnsOf(run);
  if (returns.length === 0) return;
  if (state.round >= plan.goal.max_iterations) {
    const rounds = counted(state.round, 'round');
    return run.stop('max_iterations', `The goal is not met after ${rounds}. ${run.cause(returns[0]?.findings ?? '')}`);
  }
  if (run.stopped()) return;
  const ending = `Back ${returns.map(({ from, to }) => `from ${from ?? 'the goal'} to ${to ?? 'the beginning'}`).join(', and ')}.`;
  const question = `${ending} Should the next round overwrite the outputs and findings so far, or accumulate them?`;
  const asks = returns.some(({ data }) => data === 'ask');
  const answer = asks ? await run.ask(question) : undefined;
  if (asks && !answer)
    return run.stop('pause', `${question} Resume in a terminal, or with --data overwrite or --data accumulate.`);
  if (run.stopped()) return;
  endRound(run, ending);
  run.ports.say(`[round ${state.round}] ${ending}`);
  reopenPhases(run, returns, answer);
  Object.assign(state, { round: state.round + 1, steps: [], rejection: undefined });
  run.save();
}

function returnsOf(run: ActiveRun): Return[] {
  const { goal, loops } = run.plan;
  const { rejection } = run.state;
  if (rejection !== undefined) return [{ to: goal.back_to, data: goal.data, findings: rejection }];
  return loops
    .filter(({ from }) => run.phase(from).next === 'back')
    .map(({ from, back_to, data }) => ({ from, to: back_to, data, findings: run.phase(from).carried ?? '' }));
}

function reopenPhases(run: ActiveRun, returns: Return[], answer: DataChoice | undefined): void {
  const { plan, state } = run;
  const reaches = returns.map(({ to }) => (to ? downstream(plan, to) : undefined));
  for (const phase of state.phases) {
    const reasons = returns.filter((_, index) => reaches[index]?.has(phase.id) ?? true);
    if (reasons.length === 0) continue;
    const keeps = reasons.some(({ data }) => (data === 'ask' ? answer : data) === 'accumulate');
    const findings = reasons.map(
      (reason) => `From ${reason.from ?? 'the goal'}, in round ${state.round}:\n${reason.findings}`,
    );
    if (phase.next === 'back') phase.returns++;
    phase.kept = keeps ? [...phase.kept, ...(phase.attempts > 0 ? [phase.output] : [])] : [];
    phase.findings = keeps ? [...phase.findings, ...findings] : findings;
    Object.assign(phase, { next: 'run', attempts: 0, failures: 0, failure: undefined, carried: undefined });
  }
}

function endRound(run: ActiveRun, ending: string): void {
  const { round, steps } = run.state;
  run.record('round.json', { round, steps, ending } satisfies RoundRecord);
}
