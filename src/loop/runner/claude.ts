import { callVariables, requireClaude } from '../../model/claude.js';
import { diagnose } from '../../model/diagnose.js';
import { extraUsageFault, noteExtraUsage } from '../../model/extra-usage.js';
import { parseResult } from '../../model/result.js';
import { supervise } from '../../model/supervise.js';
import type { Context } from '../../store/context.js';
import type { ModelCall, Outcome } from '../engine/ports.js';
import { endingOf } from './command.js';

interface Invocation {
  flags: string[];
  input: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Beyond this, a call is refused: cutting its data could hide the very part that matters. */
const MAX_INPUT_BYTES = 400_000;

/** What every `claude -p` of a loop has in common: its limits, and how its result is read. */
export async function callClaude(
  context: Context,
  { model, dollars, signal, timeoutMs }: ModelCall,
  { flags, input, cwd, env }: Invocation,
): Promise<Outcome & { structured?: unknown }> {
  if (Buffer.byteLength(input) > MAX_INPUT_BYTES) {
    const detail = 'Its input is over the limit of 400 KB for a model. Shorten the output that it is given.';
    return { status: 'failed', output: '', detail, costUsd: 0 };
  }
  const paid = await extraUsageFault(context);
  if (paid) return { status: 'blocked', output: '', detail: paid.message, costUsd: 0 };
  const { name, effort } = context.settings.model;
  const limits = [`--model=${model ?? name}`, '--effort', effort, '--max-budget-usd', String(dollars)];
  const common = ['-p', '--strict-mcp-config', '--output-format', 'stream-json', '--verbose'];
  const run = await supervise(requireClaude(context.env), [...common, ...limits, ...flags], {
    env: { ...env, ...callVariables(context.settings.model) },
    cwd,
    input,
    signal,
    timeoutMs,
  });
  await noteExtraUsage(context, run.stdout);
  const result = parseResult(run.stdout);
  const answer = { output: result?.result ?? '', costUsd: result?.total_cost_usd ?? 0 };
  if (run.stoppedBy)
    return { ...answer, status: run.stoppedBy === 'abort' ? 'cut' : 'failed', detail: endingOf(run, timeoutMs) };
  if (result?.subtype === 'error_max_budget_usd') {
    return {
      ...answer,
      status: 'failed',
      detail: `It spent the $${dollars.toFixed(2)} of limits.dollars that it was allowed.`,
    };
  }
  const failure = diagnose(context, run, result);
  if (failure) return { ...answer, status: failure.stopsRun ? 'blocked' : 'failed', detail: failure.message };
  return { ...answer, status: 'ok', detail: '', structured: result?.structured_output };
}
