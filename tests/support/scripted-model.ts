import { BudgetSpent } from '../../src/model/failure.js';
import { outgoing } from '../../src/model/outgoing.js';

/**
 * A `Model` that starts no process. `script` is a function of the request, a list of answers whose last one repeats,
 * or an object that has either (or one answer) for each purpose. An answer that is an `Error` is thrown.
 */
export function scriptedModel(script, { calls = 20, bytes = 200_000 } = {}) {
  const requests = [];
  const remaining = () => ({
    calls: calls - requests.length,
    bytes: requests.reduce((left, request) => left - request.bytes, bytes),
  });
  return {
    name: 'scripted',
    /** As they would have been sent: `{ purpose, system, prompt, schema, bytes }`. */
    requests,
    remaining,
    spent: () => ({ calls: requests.length, costUsd: requests.length / 100 }),
    async ask(request) {
      const sent = { purpose: request.purpose, ...outgoing(request) };
      if (remaining().calls < 1 || remaining().bytes < sent.bytes) throw new BudgetSpent('The budget is spent.');
      requests.push(sent);
      const answer = await answerTo(sent, script, requests);
      if (answer instanceof Error) throw answer;
      return request.schema.parse(answer);
    },
  };
}

function answerTo(request, script, requests) {
  if (typeof script === 'function' || Array.isArray(script)) return pick(script, request, requests.length - 1);
  if (request.purpose === 'survey' && !script.survey) return { lessons: [] };
  if (!(request.purpose in script)) throw new Error(`No answer is scripted for "${request.purpose}"`);
  const earlier = requests.filter(({ purpose }) => purpose === request.purpose).length - 1;
  return pick(script[request.purpose], request, earlier);
}

function pick(answers, request, index) {
  if (typeof answers === 'function') return answers(request, index);
  return Array.isArray(answers) ? (answers[index] ?? answers.at(-1)) : answers;
}
