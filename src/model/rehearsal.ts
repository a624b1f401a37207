import { sum } from '../common/collections.js';
import { BudgetSpent } from './failure.js';
import { type Outgoing, outgoing } from './outgoing.js';
import type { Model, ModelRequest } from './types.js';

export type Unsent = Outgoing & { purpose: string };

/** A request was noted and not sent. To a stage it is one more limit. */
export class NotSent extends BudgetSpent {}

/** A model for a dry run, which keeps each request in `unsent` and counts it against the limits. */
export function rehearse(model: Model, unsent: Unsent[]): Model {
  return {
    name: model.name,
    spent: () => model.spent(),
    remaining(): { calls: number; bytes: number } {
      const { calls, bytes } = model.remaining();
      return { calls: calls - unsent.length, bytes: bytes - sum(unsent.map((request) => request.bytes)) };
    },
    async ask<Answer>(request: ModelRequest<Answer>): Promise<Answer> {
      unsent.push({ purpose: request.purpose, ...outgoing(request) });
      throw new NotSent('A dry run sends nothing.');
    },
  };
}
