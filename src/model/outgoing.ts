import { z } from 'zod';
import { sum } from '../common/collections.js';
import { redact } from '../common/redact/redact.js';
import { BudgetSpent } from './failure.js';
import type { Model, ModelRequest } from './types.js';

export interface Outgoing {
  system: string;
  prompt: string;
  /** JSON Schema, as text. */
  schema: string;
  /** What the request takes from `limits.kilobytes`. */
  bytes: number;
}

export type Unsent = Outgoing & { purpose: string };

/** A request was noted and not sent. To a stage it is one more limit. */
export class NotSent extends BudgetSpent {}

/** Exactly what `claude` is given for a request, and so what a dry run shows. */
export function outgoing(request: ModelRequest<unknown>): Outgoing {
  const system = redact(request.system.toWellFormed());
  const prompt = redact(request.prompt.toWellFormed());
  // Claude Code refuses zod's default, draft 2020-12.
  const schema = JSON.stringify(z.toJSONSchema(request.schema, { target: 'draft-7', io: 'input' }));
  return { system, prompt, schema, bytes: Buffer.byteLength(system + prompt + schema) };
}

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
