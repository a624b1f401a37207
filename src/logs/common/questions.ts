import { parseJson } from '../../common/files.js';
import { fieldsOf, listOf, stringOf } from './json.js';
import type { ToolCall } from './tools.js';

/** What follows an answer in `"question"="answer"`, which is how Claude Code and OpenCode report it. */
const ANSWER_END = /"(?:, "|\.? *$|\. You can now | user notes: | selected preview:)/;
/** Claude Code's and Codex's marks on words that were typed beside a chosen option. */
const NOTE = /(?:user notes|user_note): ([\s\S]*?)(?:, "|\. You can now |$)/;

export function questionsOf({ input }: ToolCall): string[] {
  return listOf(input.questions).map(({ question }) => stringOf(question));
}

/** What the person typed in answer to the agent's questions. An option that they only chose is the agent's words. */
export function typedAnswers({ input, outcome, output = '' }: ToolCall): { question: string; text: string }[] {
  if (outcome === 'failed' || outcome === 'denied') return [];
  const { answers, annotations } = fieldsOf(parseJson(output));
  return listOf(input.questions).flatMap((asked, index) => {
    const question = stringOf(asked.question);
    const given = fieldsOf(answers)[stringOf(asked.id, question)] ?? fieldsOf(answers)[index];
    const parts: unknown[] = answers
      ? [fieldsOf(given).answers ?? given, fieldsOf(fieldsOf(annotations)[question]).notes].flat()
      : quotedAnswer(output, question);
    const labels = [asked.options].flat().map((option) => stringOf(option, fieldsOf(option).label));
    const typed = parts.map((part) => withoutLabels(stringOf(part).replace(NOTE, '$1').trim(), labels));
    const text = [...new Set(typed)].filter(Boolean).join('\n');
    return text ? [{ question, text }] : [];
  });
}

function quotedAnswer(output: string, question: string): string[] {
  const rest = output.split(`"${question}"="`)[1] ?? '';
  const [answer = ''] = rest.split(ANSWER_END, 1);
  return [answer, (rest.startsWith('" user notes', answer.length) && NOTE.exec(rest)?.[1]) || ''];
}

/** Several choices are joined by commas. */
function withoutLabels(answer: string, labels: string[]): string {
  if (labels.includes(answer) || /^(?:Unanswered|None of the above|\(.*\))$/.test(answer)) return '';
  const label = labels.find((each) => each && answer.startsWith(`${each}, `));
  return label && !withoutLabels(answer.slice(label.length + 2), labels) ? '' : answer;
}
