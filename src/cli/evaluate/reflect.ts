import { UsageError } from '../../common/errors.js';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { benchModel } from '../../evaluate/bench/bench.js';
import {
  type ByHandOptions,
  type ReviewedByHand,
  reflectByHand,
  withNamedLog,
} from '../../evaluate/reflect/by-hand.js';
import { failureHistory } from '../../evaluate/reflect/history.js';
import { NotSent, rehearse, type Unsent } from '../../model/outgoing.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { requestTexts } from '../harvest/results.js';
import { table } from '../table.js';
import { describeFailure } from './failures.js';

export async function reflect(context: Context, { args, options }: Input<ByHandOptions>): Promise<Report> {
  const typed = args[0]?.trim();
  if (!typed && (args.length > 0 || options.patch || options.fresh)) {
    throw new UsageError('Name a conversation, as in: harvest reflect last');
  }
  if (!typed) return listOfFailures(context);
  const unsent: Unsent[] = [];
  const model = context.dryRun ? rehearse(benchModel(context), unsent) : benchModel(context);
  const reviewed = await reflectByHand(withNamedLog(context, typed), typed, model, options).catch((error) => {
    if (error instanceof NotSent) return undefined;
    throw error;
  });
  if (!reviewed || unsent.length > 0) {
    return {
      json: { requests: unsent },
      text: () => [...requestTexts(unsent), 'Dry run: nothing was sent or changed.'].join('\n\n'),
    };
  }

  const { review, failures, postponed, failure } = reviewed;
  for (const { reason } of postponed) context.reporter.say(`A patch is still due. ${reason}`);
  if (failure) context.reporter.say(`harvest: ${failure.message}`);
  const { conversation, summary, trace } = review;
  const { calls, costUsd } = model.spent();
  return {
    json: { conversation, summary, trace, failures, model: { calls, costUsd }, error: failure?.message },
    text: () =>
      [...describeReview(reviewed, options), `${counted(calls, 'model call')}, $${costUsd.toFixed(2)}.`].join('\n\n'),
    exitCode: failure ? 1 : 0,
  };
}

function describeReview({ review, failures, isStored }: ReviewedByHand, { patch }: ByHandOptions): string[] {
  const { conversation, summary, trace, at } = review;
  const isAnyOpen = failures.some(({ state }) => state === 'open');
  return [
    `${conversation}: ${summary}`,
    isStored ? `As reviewed on ${isoDate(at)}; it has not changed since. --fresh asks again.` : '',
    trace.length > 0
      ? table(
          ['Skill', 'Effect'],
          trace.map(({ skill, effect }) => [skill, effect]),
        )
      : 'No skill was used.',
    ...(failures.length > 0 ? failures.map(describeFailure) : ['No failure was found.']),
    isAnyOpen && !patch ? `The nightly run tries a patch. To try now: harvest reflect ${conversation} --patch` : '',
  ].filter(Boolean);
}

function listOfFailures(context: Context): Report {
  const history = failureHistory(context);
  const rows = history.failures.map(({ happenedAt, skill, type, state, summary }) => [
    isoDate(happenedAt),
    skill ?? '-',
    type,
    state,
    summary,
  ]);
  return {
    json: history,
    text: () =>
      rows.length > 0
        ? table(['Date', 'Skill', 'Type', 'State', 'What went wrong'], rows)
        : 'No failure has been found yet. harvest reflect last reviews your latest conversation.',
  };
}
