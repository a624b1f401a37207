import { z } from 'zod';
import { promptFile } from '../../common/files.js';
import { callVariables, claudeEnvironment, leanFlags, requireClaude } from '../../model/claude.js';
import { diagnose } from '../../model/diagnose.js';
import { extraUsageFault, noteExtraUsage } from '../../model/extra-usage.js';
import { outgoing } from '../../model/outgoing.js';
import { parseResult } from '../../model/result.js';
import { supervise } from '../../model/supervise.js';
import type { Context } from '../../store/context.js';
import type { CallOutcome, JudgeCall, JudgeOutcome, ModelCall } from '../engine/ports.js';
import { endingOf } from './command.js';
import type { Site } from './runner.js';

interface Invocation {
  flags: string[];
  input: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Beyond this, a call is refused: cutting its data could hide the very part that matters. */
const MAX_INPUT_BYTES = 400_000;

// Evidence comes first, so that the verdict is written after it.
const judgement = z.object({
  evidence: z.array(z.object({ quote: z.string(), shows: z.string() })),
  findings: z.string(),
  pass: z.boolean(),
});

/** What every `claude -p` of a loop has in common: its limits, and how its result is read. */
export async function callClaude(
  context: Context,
  { model, dollars, signal, timeoutMs }: ModelCall,
  { flags, input, cwd, env }: Invocation,
): Promise<CallOutcome & { structured?: unknown }> {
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

/** A call in an empty folder with no tools, skills or CLAUDE.md, so that it knows only the output and the criteria. */
export async function runJudge({ context, temporary }: Site, call: JudgeCall): Promise<JudgeOutcome> {
  const { system, schema } = outgoing({
    purpose: 'judge',
    system: promptFile('loop-judge'),
    prompt: '',
    schema: judgement,
  });
  const { structured, ...outcome } = await callClaude(context, call, {
    flags: [...leanFlags(context.settings.model), ...['--system-prompt', system, '--json-schema', schema]],
    input: JSON.stringify({ criteria: call.criteria, output: call.output }, null, 2),
    cwd: temporary,
    env: claudeEnvironment(context.env, context.settings.model),
  });
  if (outcome.status !== 'ok') return outcome;
  const { data } = judgement.safeParse(structured);
  return data
    ? { ...outcome, judgement: data }
    : { ...outcome, status: 'failed', detail: 'It did not answer in the form asked for.' };
}
