import type { Context } from '../../context.js';
import { outgoing } from '../../model/outgoing.js';
import type { Model, ModelRequest } from '../../model/types.js';
import { getBenchAnswer, putBenchAnswer } from '../../store/bench.js';
import { digest } from '../../text/hash.js';

export type Ask = <Answer>(request: ModelRequest<Answer>) => Promise<Answer>;

/** The model behind a cache. A request holds the skill and the case, so a change to either, or to the model, asks anew. */
export function cachedAsk(context: Context, model: Model, fresh = false): Ask {
  const { effort, maxThinkingTokens } = context.settings.model;
  return async <Answer>(request: ModelRequest<Answer>): Promise<Answer> => {
    const key = digest(JSON.stringify([model.name, effort, maxThinkingTokens, outgoing(request)]), 32);
    const answer = (fresh ? undefined : getBenchAnswer<Answer>(context.db, key)) ?? (await model.ask(request));
    putBenchAnswer(context.db, key, answer, context.now());
    return answer;
  };
}
