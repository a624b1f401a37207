import type { z } from 'zod';

export interface ModelRequest<Answer> {
  /** What the call is for, such as `draft` or `review`. Spend is recorded under it. */
  purpose: string;
  system: string;
  prompt: string;
  schema: z.ZodType<Answer>;
}

/** A model with no tools and a budget. */
export interface Model {
  readonly name: string;
  /** Throws `BudgetSpent` before sending anything that a limit forbids, and `ModelFailure` when the call fails. */
  ask<Answer>(request: ModelRequest<Answer>): Promise<Answer>;
  /** What the limits still allow. A stage checks this before work that needs several calls, such as draft and review. */
  remaining(): { calls: number; bytes: number };
  /** By this run. */
  spent(): { calls: number; costUsd: number };
}
