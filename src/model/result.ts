import { z } from 'zod';
import { sum } from '../common/collections.js';
import { parseJson } from '../common/files.js';

const count = z.number().nonnegative().catch(0);
const text = z.string().optional().catch(undefined);

// Lenient, since the fields differ between versions and between failures.
const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean().catch(false),
  subtype: text,
  result: text,
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  terminal_reason: text,
  api_error: text,
  api_error_status: z.number().optional().catch(undefined),
  total_cost_usd: count,
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
    })
    .optional()
    .catch(undefined),
});

export type ClaudeResult = z.infer<typeof resultSchema>;

export interface Usage {
  costUsd: number;
  tokens: number;
}

/** The result in the output of `claude -p`: one object, an array under the `verbose` setting, or a value a line. */
export function parseResult(stdout: string): ClaudeResult | undefined {
  const whole = parseJson(stdout);
  const values = (whole === undefined ? stdout.split('\n').map(parseJson) : [whole]).flat();
  return resultSchema.safeParse(values.findLast((value) => (value as ClaudeResult | null)?.type === 'result')).data;
}

export function usageOf(result: ClaudeResult): Usage {
  return { costUsd: result.total_cost_usd, tokens: sum(Object.values(result.usage ?? {})) };
}
