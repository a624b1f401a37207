import { z } from 'zod';
import { promptFile } from '../../common/text/prompt-file.js';
import { claudeEnvironment, leanFlags } from '../../model/claude.js';
import { outgoing } from '../../model/outgoing.js';
import type { JudgeCall, Judged } from '../engine/ports.js';
import { callClaude } from './claude.js';
import type { Site } from './runner.js';

// Evidence comes first, so that the verdict is written after it.
const judgement = z.object({
  evidence: z.array(z.object({ quote: z.string(), shows: z.string() })),
  findings: z.string(),
  pass: z.boolean(),
});

/** A call in an empty folder with no tools, skills or CLAUDE.md, so that it knows only the output and the criteria. */
export async function runJudge({ context, temporary }: Site, call: JudgeCall): Promise<Judged> {
  const { system, schema } = outgoing({
    purpose: 'judge',
    system: promptFile('loop-judge'),
    prompt: '',
    schema: judgement,
  });
  const { structured, ...outcome } = await callClaude(context, call, {
    flags: [...leanFlags(context.settings.model), ...['--system-prompt', system, '--json-schema', schema]],
    input: JSON.stringify({ criteria: call.criteria, output: call.output }, null, 2),
    cwd: temporary,
    env: claudeEnvironment(context.env, context.settings.model),
  });
  if (outcome.status !== 'ok') return outcome;
  const { data } = judgement.safeParse(structured);
  return data
    ? { ...outcome, judgement: data }
    : { ...outcome, status: 'failed', detail: 'It did not answer in the form asked for.' };
}
