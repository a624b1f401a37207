import { counted } from '../../common/text/cut.js';
import { type Gate, type Loop, type Phase, retriesOf } from '../plan/format.js';
import { type Check, findingsOf, runCheck } from './gate.js';
import type { Data } from './ports.js';
import type { ActiveRun } from './run.js';
import type { PhaseState } from './state.js';

/** Takes a phase as far as it goes in this round. State is saved after each step, so none is done twice. */
export async function advancePhase(run: ActiveRun, phase: Phase): Promise<void> {
  const state = run.phase(phase.id);
  // Even a stopping run follows a result to its end, since a limit that it reaches may outrank the other reason.
  do {
    if (state.next === 'run') await save(run, attempt(run, phase, state));
    if (state.next === 'gate') await save(run, passGate(run, phase, state));
    if (state.next === 'route') await save(run, route(run, phase, state));
  } while (state.next === 'run' && !run.stopped());
}

async function save(run: ActiveRun, step: Promise<void>): Promise<void> {
  await step;
  run.save();
}

async function attempt(run: ActiveRun, phase: Phase, state: PhaseState): Promise<void> {
  const { runner } = run.ports;
  const { command, skill, prompt, tools, model = run.plan.model } = phase;
  state.attempts++;
  const data: Data = {
    round: run.state.round,
    attempt: state.attempts,
    inputs: run.inputs(phase.needs),
    findings: [...state.findings, ...(state.failure ? [`The last try failed:\n${state.failure}`] : [])].join('\n\n'),
    previous: state.output,
  };
  run.save();
  run.record(`${folderOf(state)}input.json`, { command, skill, prompt, tools, ...data });
  const finish = run.begin({ phase: phase.id, what: state.attempts > 1 ? `try ${state.attempts}` : 'run' });
  const call = { data, signal: run.signal, timeoutMs: phase.timeout };
  const outcome = command
    ? await runner.command({ ...call, command })
    : await run.spend((dollars) => runner.work({ ...call, phase, model, dollars }));
  const { output, ...result } = outcome;
  run.record(`${folderOf(state)}output.txt`, output);
  run.record(`${folderOf(state)}result.json`, result);
  if (outcome.status === 'failed') finish('failed', findingsOf(outcome));
  else finish(outcome.status === 'ok' ? 'done' : 'stopped');
  if (outcome.status === 'cut' || outcome.status === 'blocked') return;
  state.output = output;
  state.failure = undefined;
  if (outcome.status === 'failed') fail(phase, state, findingsOf(outcome));
  else state.next = 'gate';
}

async function passGate(run: ActiveRun, phase: Phase, state: PhaseState): Promise<void> {
  const verdict = phase.gate
    ? await runCheck(run, checkOf(phase, state, 'gate', phase.gate))
    : { passed: true, findings: '' };
  if (verdict?.passed) state.next = 'route';
  else if (verdict) fail(phase, state, verdict.findings);
}

function fail(phase: Phase, state: PhaseState, findings: string): void {
  state.failure = findings || 'No reason was given.';
  state.failures++;
  state.next = state.failures > retriesOf(phase) ? 'route' : 'run';
}

async function route(run: ActiveRun, phase: Phase, state: PhaseState): Promise<void> {
  const loop = run.plan.loops.find(({ from }) => from === phase.id);
  const wish = loop ? await wishOf(run, loop, phase, state) : { back: false, findings: '' };
  if (!wish) return;
  if (loop && wish.back) goBack(run, loop, state, wish.findings);
  else if (!state.failure) state.next = 'done';
  else giveUp(run, phase, state, state.failure);
}

/** Whether the loop would go back, limits aside; nothing when the run stopped before that was known. */
async function wishOf(
  run: ActiveRun,
  loop: Loop,
  phase: Phase,
  state: PhaseState,
): Promise<{ back: boolean; findings: string } | undefined> {
  const { trigger } = loop;
  const onward = { back: false, findings: '' };
  const findings = [state.failure];
  if (trigger === 'failure' && !state.failure) return onward;
  // Repeating a fixed number of times is finished, not cut short, by its limit.
  if (trigger === 'always' && !loop.break && state.returns + 1 >= loop.max_iterations) return onward;
  if (typeof trigger === 'object') {
    const verdict = await runCheck(run, checkOf(phase, state, 'trigger', trigger));
    if (!verdict?.passed) return verdict && onward;
    findings.push(verdict.findings);
  }
  if (loop.break) {
    const verdict = await runCheck(run, checkOf(phase, state, 'break', loop.break));
    if (!verdict || verdict.passed) return verdict && onward;
    findings.push(verdict.findings);
  }
  return { back: true, findings: findings.filter(Boolean).join('\n') || state.output };
}

function goBack(run: ActiveRun, loop: Loop, state: PhaseState, findings: string): void {
  if (state.returns + 1 >= loop.max_iterations) {
    const rounds = counted(loop.max_iterations, 'round');
    run.stop('max_iterations', `The loop from "${loop.from}" has had its ${rounds}. ${run.cause(findings)}`);
  } else {
    state.next = 'back';
    state.carried = findings;
  }
}

function giveUp(run: ActiveRun, phase: Phase, state: PhaseState, failure: string): void {
  const why = `"${phase.id}" failed. ${run.cause(failure)}`;
  if (phase.on_failure === 'skip') {
    state.next = 'skipped';
    run.begin({ phase: phase.id, what: 'on_failure' })('skipped');
  } else if (phase.on_failure === 'pause') {
    // Whoever resumes has presumably mended something, so the phase gets its tries afresh.
    state.next = 'run';
    state.failures = 0;
    run.stop('pause', why);
  } else run.stop('abort', why);
}

function checkOf(phase: Phase, state: PhaseState, what: Check['what'], gate: Gate): Check {
  const inputs = [{ from: phase.id, text: state.output }];
  return {
    gate,
    what,
    phase: phase.id,
    folder: folderOf(state),
    inputs,
    attempt: state.attempts,
    timeoutMs: phase.timeout,
  };
}

function folderOf({ id, attempts }: PhaseState): string {
  return `${id}/try-${attempts}/`;
}
