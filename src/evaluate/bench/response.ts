import { z } from 'zod';
import { withoutPrivateText } from '../../common/redact/private-text.js';
import { promptFile } from '../../common/text/prompt-file.js';
import type { Skill } from '../../library/folder.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { type Case, conversationText } from '../cases/case.js';
import type { Ask } from './ask.js';
import { responseFaults } from './checks.js';

/** Has the case answered, with the skill loaded or with none, and checks the answer. The skill is only ever text. */
export async function tryResponse(ask: Ask, one: Case, skill?: Skill): Promise<{ response: string; faults: string[] }> {
  const loaded = skill ? `The skill ${skill.name}:\n\n${withoutPrivateText(withoutTags(skill.body).trim())}\n\n` : '';
  const { response } = await ask({
    purpose: 'respond',
    system: promptFile('respond'),
    prompt: loaded + conversationText(one.turns),
    schema: z.object({ response: z.string().min(1) }),
  });
  return { response, faults: [...responseFaults(one, response), ...(await rubricFaults(ask, one, response))] };
}

/** The judge is told neither what the skill says nor whether one was loaded. */
async function rubricFaults(ask: Ask, { turns, human_rubric: rubric }: Case, response: string): Promise<string[]> {
  if (rubric.length === 0) return [];
  const criteria = rubric.map((criterion, index) => `${index + 1}. ${criterion}`).join('\n');
  const { verdicts } = await ask({
    purpose: 'judge',
    system: promptFile('judge'),
    prompt: `The rubric:\n${criteria}\n\n${conversationText(turns)}\n\nThe reply:\n${JSON.stringify(response)}`,
    schema: z.object({ verdicts: z.array(z.object({ reason: z.string(), met: z.boolean() })).length(rubric.length) }),
  });
  return verdicts.flatMap(({ met, reason }, index) => (met ? [] : [`misses "${rubric[index]}": ${reason}`]));
}
