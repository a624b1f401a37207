import { z } from 'zod';
import { redact } from '../common/redact/redact.js';
import type { ModelRequest } from './types.js';

export interface Outgoing {
  system: string;
  prompt: string;
  /** JSON Schema, as text. */
  schema: string;
  /** What the request takes from `limits.kilobytes`. */
  bytes: number;
}

/** Exactly what `claude` is given for a request, and so what a dry run shows. */
export function outgoing(request: ModelRequest<unknown>): Outgoing {
  const system = redact(request.system.toWellFormed());
  const prompt = redact(request.prompt.toWellFormed());
  // Claude Code refuses zod's default, draft 2020-12.
  const schema = JSON.stringify(z.toJSONSchema(request.schema, { target: 'draft-7', io: 'input' }));
  return { system, prompt, schema, bytes: Buffer.byteLength(system + prompt + schema) };
}
