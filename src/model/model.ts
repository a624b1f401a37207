import { z } from 'zod';
import type { Context } from '../store/context.js';
import { accountFault, payingAccount } from './account.js';
import { Budget, type BudgetOptions } from './budget.js';
import { callVariables, claudeEnvironment, leanFlags, requireClaude } from './claude.js';
import { diagnose, failure } from './diagnose.js';
import { extraUsageFault, noteExtraUsage } from './extra-usage.js';
import { BudgetSpent, ModelFailure } from './failure.js';
import { type Outgoing, outgoing } from './outgoing.js';
import { parseResult, usageOf } from './result.js';
import { runClaude, type Supervised } from './supervise.js';
import type { Model, ModelRequest } from './types.js';

export interface ModelOptions extends BudgetOptions {
  signal?: AbortSignal;
}

/** The one door to `claude -p`. Make one for each run; nothing starts until the first `ask`. */
export function createModel(context: Context, options: ModelOptions = {}): Model {
  const budget = new Budget(context, options);
  let last: ModelFailure | undefined;
  return {
    name: context.settings.model.name,
    remaining: () => budget.remaining(),
    spent: () => budget.spent(),
    async ask<Answer>(request: ModelRequest<Answer>): Promise<Answer> {
      if (context.dryRun) throw new BudgetSpent('A dry run sends nothing to the model.');
      if (last?.stopsRun) throw last;
      try {
        const answer = await call(context, request, budget, options.signal);
        last = undefined;
        return answer;
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error;
        // A claude that hangs on every call would otherwise keep the run going for hours.
        const hangs = error.kind === 'timeout' && last?.kind === 'timeout';
        last = hangs ? new ModelFailure(error.kind, error.message, { stopsRun: true }) : error;
        throw last;
      }
    },
  };
}

async function call<Answer>(
  context: Context,
  request: ModelRequest<Answer>,
  budget: Budget,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  if (signal?.aborted) throw failure('interrupted');
  const claude = requireClaude(context.env);
  const checksAccount = context.env.HARVEST_ACCOUNT && budget.spent().calls === 0;
  const fault =
    (checksAccount && accountFault(context, await payingAccount(context))) || (await extraUsageFault(context));
  if (fault) throw fault;
  const sent = outgoing(request);
  const reservation = budget.reserve(request.purpose, sent.bytes);
  if (budget.spent().calls === 1 && context.settings.model.useApiKey && context.env.ANTHROPIC_API_KEY) {
    context.reporter.say('Model calls are billed to ANTHROPIC_API_KEY, because model.useApiKey is true.');
  }

  const run = await runLean(context, claude, sent, signal);
  const result = parseResult(run.stdout);
  const usage = result && usageOf(result);
  const failed = diagnose(context, run, result);
  // A call that was turned away costs nothing, and a retry after the cause is mended needs the allowance.
  if (failed?.stopsRun && !run.stoppedBy && !usage?.tokens) reservation.cancel();
  else if (usage) reservation.complete(usage);
  await noteExtraUsage(context, run.stdout);
  if (failed) throw failed;

  if (result?.structured_output == null) throw failure('no-answer', result?.result);
  const answer = request.schema.safeParse(result.structured_output);
  if (!answer.success) throw failure('bad-answer', z.prettifyError(answer.error));
  return answer.data;
}

function runLean(context: Context, claude: string, sent: Outgoing, signal?: AbortSignal): Promise<Supervised> {
  const settings = context.settings.model;
  const flags = [
    ...['-p', '--strict-mcp-config', ...leanFlags(settings), '--output-format', 'stream-json', '--verbose'],
    ...['--model', settings.name, '--effort', settings.effort],
    ...['--system-prompt', sent.system, '--json-schema', sent.schema],
  ];
  const env = { ...claudeEnvironment(context.env, settings), ...callVariables(settings) };
  return runClaude(claude, flags, { env, input: sent.prompt, timeoutMs: settings.timeoutSeconds * 1000, signal });
}
