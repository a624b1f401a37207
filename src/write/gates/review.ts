import { z } from 'zod';
import { promptFile } from '../../common/text/prompt-file.js';
import { asData } from '../../model/data.js';
import type { ModelRequest } from '../../model/types.js';

const reviewSchema = z.object({
  verdict: z.enum(['pass', 'revise', 'reject']),
  problems: z.array(z.string()).default([]).describe('What must change, or why it is rejected'),
});

/** The reviewer sees the draft and the evidence, and nothing of how the draft came about. */
export function reviewRequest(text: string, evidence: string): ModelRequest<z.infer<typeof reviewSchema>> {
  return {
    purpose: 'review',
    system: promptFile('review'),
    prompt: `${asData('evidence', evidence)}\n\n${asData('draft', text)}`,
    schema: reviewSchema,
  };
}
