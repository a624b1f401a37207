import { digest } from '../../common/text/hash.js';
import { BudgetSpent } from '../../model/failure.js';
import { outgoing } from '../../model/outgoing.js';
import type { Model, ModelRequest } from '../../model/types.js';
import { getBenchAnswer, putBenchAnswer } from '../../store/bench.js';
import type { Context } from '../../store/context.js';

export type Ask = <Answer>(request: ModelRequest<Answer>) => Promise<Answer>;

/** The model behind a cache. A request holds the skill and the case, so a change to either, or to the model, asks anew. */
export function cachedAsk(context: Context, model: Pick<Model, 'name' | 'ask'>, fresh = false): Ask {
  const { effort, maxThinkingTokens } = context.settings.model;
  return async <Answer>(request: ModelRequest<Answer>): Promise<Answer> => {
    const key = digest(JSON.stringify([model.name, effort, maxThinkingTokens, outgoing(request)]), 32);
    const answer = (fresh ? undefined : getBenchAnswer<Answer>(context.db, key)) ?? (await model.ask(request));
    putBenchAnswer(context.db, key, answer, context.now());
    return answer;
  };
}

/** Only what the model has already answered. Any other case is left undecided. */
export function askedBefore(context: Context, modelName: string): Ask {
  return cachedAsk(context, { name: modelName, ask: () => Promise.reject(new BudgetSpent('It was not asked.')) });
}
