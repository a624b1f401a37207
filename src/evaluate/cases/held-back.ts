import { plainWords } from '../../common/text/plain-words.js';
import type { Case } from './case.js';

const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;

/** Takes the prompts of validation cases out of evidence, in which the person's words stand as JSON strings. */
export function withoutValidation(evidence: string, cases: Case[]): string {
  const prompts = cases.flatMap(({ split, turns }) => (split === 'validation' ? (turns.at(-1)?.content ?? []) : []));
  const heldBack = prompts.map(comparable);
  return evidence.replace(QUOTED, (quoted) => {
    const one = comparable(quoted.slice(1, -1).replace(/\\[nt]/g, ' '));
    const isSame = ({ words, isCut }: typeof one): boolean =>
      words === one.words || (isCut && one.words.startsWith(words)) || (one.isCut && words.startsWith(one.words));
    return one.words && heldBack.some(isSame) ? '(held back)' : quoted;
  });
}

function comparable(text: string): { words: string; isCut: boolean } {
  return { words: plainWords(text), isCut: text.endsWith('…') };
}
