import { z } from 'zod';
import { promptFile } from '../../common/files.js';
import { proseOf } from '../../common/markdown.js';
import { withoutPrivateText } from '../../common/redact/redact.js';
import { counted } from '../../common/text/cut.js';
import type { Skill } from '../../library/folder.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { type Case, conversationText, NO_SKILL } from '../cases/case.js';
import type { Ask } from './run-cases.js';

/** Names are those of the skills' folders. */
export interface Choice {
  primary: string;
  secondary?: string;
  /** Would not be loaded, but came close. */
  runnerUp?: string;
}

/** What is wrong with a router's choice. `nameOf` turns a name as a case spells it into the skill's own. */
export function routeFaults(one: Case, choice: Choice, nameOf: (written: string) => string): string[] {
  const { primary, secondary } = one.expected_route ?? {};
  const faults: string[] = [];
  if (primary && nameOf(primary) !== choice.primary) faults.push(`chose ${choice.primary}, not ${primary}`);
  const second = choice.secondary ?? choice.runnerUp ?? NO_SKILL;
  if (secondary && nameOf(secondary) !== NO_SKILL && nameOf(secondary) !== second) {
    faults.push(`its second choice was ${second}, not ${secondary}`);
  }
  for (const name of one.must_not_select) {
    if ([choice.primary, choice.secondary].includes(nameOf(name))) faults.push(`must not select ${name}`);
  }
  return faults;
}

/** What is wrong with a response, as far as code can tell. */
export function responseFaults({ expected, must_not, quality }: Case, response: string): string[] {
  const has = (phrase: string): boolean => comparable(response).includes(comparable(phrase));
  const faults = [
    ...expected.filter((phrase) => !has(phrase)).map((phrase) => `lacks "${phrase}"`),
    ...must_not.filter(has).map((phrase) => `says "${phrase}"`),
  ];
  const [words, questions] = [countWords(response), countQuestions(response)];
  if (words > (quality.max_words ?? words)) faults.push(`has ${counted(words, 'word')}, over ${quality.max_words}`);
  if (questions > (quality.asks_at_most_questions ?? questions)) {
    faults.push(`asks ${counted(questions, 'question')}, over ${quality.asks_at_most_questions}`);
  }
  return faults;
}

function comparable(text: string): string {
  return text.normalize('NFKC').toLowerCase().replaceAll('’', "'").replace(/\s+/g, ' ');
}

function countWords(text: string): number {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  let count = 0;
  // Line by line, since each segment carries a copy of the text that it came from.
  for (const line of text.split('\n')) for (const { isWordLike } of segmenter.segment(line)) if (isWordLike) count++;
  return count;
}

/** A question mark in code, or inside an address, asks nothing. */
function countQuestions(text: string): number {
  return proseOf(text).match(/[?？؟]+(?![\w?])|？+/g)?.length ?? 0;
}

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
