import { basename, join } from 'node:path';
import { canResume, isFinished, type Stop } from '../../loop/engine/state.js';
import { drawPlan } from '../../loop/plan/draw.js';
import type { DataChoice } from '../../loop/plan/format.js';
import { type LoopFile, loadLoop } from '../../loop/plan/load.js';
import { waitsFor } from '../../loop/plan/order.js';
import { drive, type LoopResult, type LoopRun, newRun, unfinishedRun } from '../../loop/runs.js';
import { effortOf } from '../../loop/trail.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';

interface Options {
  data?: DataChoice;
  acceptChanges?: boolean;
}

const ENDINGS: Partial<Record<Stop['by'], string>> = {
  goal: 'goal met',
  interrupt: 'interrupted',
  abort: 'aborted',
  pause: 'paused',
};
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export function run(context: Context, { args: [file = ''], options }: Input<Options>): Promise<Report> {
  return proceed(context, newRun(context, file, process.cwd()), options);
}

export function resume(context: Context, { args: [name], options }: Input<Options>): Promise<Report> {
  return proceed(context, unfinishedRun(context, name, options.acceptChanges ?? false), options);
}

async function proceed(context: Context, run: LoopRun, { data }: Options): Promise<Report> {
  if (context.dryRun) {
    const left = run.state.phases.filter((phase) => !isFinished(phase)).map(({ id }) => id);
    context.reporter.say(
      `Dry run: nothing is started. Still to do in round ${run.state.round}: ${[...left, 'acceptance'].join(', ')}.`,
    );
    return planReport(run.loop);
  }
  const interrupt = new AbortController();
  const onSignal = (): void => interrupt.abort();
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    const askData = async (question: string): Promise<DataChoice | undefined> => data ?? ask(question, interrupt);
    return resultReport(await drive(context, run, { interrupt: interrupt.signal, askData }));
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}

async function ask(message: string, interrupt: AbortController): Promise<DataChoice | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const { select, isCancel } = await import('@clack/prompts');
  const answer = await select<DataChoice>({
    message,
    options: [
      { value: 'overwrite', hint: 'only the latest is passed on' },
      { value: 'accumulate', hint: 'every round so far is passed on' },
    ],
    output: process.stderr,
    signal: interrupt.signal,
  });
  if (!isCancel(answer)) return answer;
  interrupt.abort();
  return undefined;
}

function resultReport({ loop, state, stop, trail }: LoopResult): Report {
  const resumable = canResume(state);
  return {
    json: {
      stoppedBy: stop.by,
      reason: stop.why,
      iterations: state.round,
      trail,
      resumable,
      costUsd: state.spentUsd,
      seconds: Math.round(state.elapsedMs) / 1000,
    },
    text: () =>
      [
        `${loop.name}: ${ENDINGS[stop.by] ?? `stopped by ${stop.by}`} after ${effortOf(state)}.`,
        ...(stop.by === 'goal' ? [] : [stop.why]),
        `Report: ${join(trail, 'summary.md')}`,
        ...(resumable ? [`Go on with: harvest loop resume ${basename(trail)}`] : []),
      ].join('\n'),
    exitCode: stop.by === 'goal' ? 0 : 1,
  };
}

export function check(context: Context, { args: [file = ''] }: Input<object>): Report {
  return planReport(loadLoop(context, file, process.cwd()));
}

function planReport({ name, path, plan, skills }: LoopFile): Report {
  const drawing = drawPlan(name, plan);
  const phases = plan.phases.map(({ id, skill }, index) => ({
    id,
    waitsFor: waitsFor(plan, index),
    skill: skill && skills.get(skill)?.path,
  }));
  return { json: { ok: true, name, file: path, mode: plan.mode, phases, plan: drawing }, text: () => drawing };
}
