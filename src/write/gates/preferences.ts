import { cut, oneLine } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import { sentences } from '../../common/text/sentences.js';
import type { Passage } from './passages.js';

const ATTRIBUTION =
  /\b(?:user|person|owner|maintainer)(?:['’]s (?:words|preference|rule)| (?:has |always |explicitly |repeatedly )*(?:said|says|asked|wants|prefers|insists|requires|expects|corrected))\b/i;
const CONDITIONAL = /\b(?:if|when|whenever|unless|once|after|what)\b/i;

/** What is put in the person's mouth must be in a prompt that they typed. */
export function preferenceProblems(passages: Passage[], quotes: string[], typed: string[]): string[] {
  const attributions = passages
    .flatMap((passage) => (passage.kind === 'prose' ? sentences(passage.text) : []))
    .flatMap((sentence) => {
      const found = ATTRIBUTION.exec(sentence);
      if (!found || CONDITIONAL.test(sentence.slice(0, found.index))) return [];
      return [{ sentence, quoted: /["“]([^"“”]{4,})["”]/.exec(sentence.slice(found.index))?.[1] }];
    });
  const misquoted = [...quotes, ...attributions.flatMap(({ quoted }) => quoted ?? [])]
    .filter((quote) => !quote.split(/…|\.{3}|§/).every((part) => isAmong(part, typed)))
    .map((quote) => `"${cut(oneLine(quote), 120)}" is not something that the person typed.`);
  const unsupported = attributions
    .filter(({ sentence, quoted }) => !quoted && quotes.length === 0 && !echoes(sentence, typed))
    .map(({ sentence }) => `"${cut(sentence, 120)}" cites nothing that the person typed.`);
  return [...misquoted, ...unsupported];
}

/** `typed` holds plain words. */
export function isAmong(text: string, typed: string[]): boolean {
  const wanted = plainWords(text);
  return typed.some((prompt) => prompt.includes(wanted));
}

/** Whether one prompt has at least a third of the sentence's longer words. */
function echoes(sentence: string, typed: string[]): boolean {
  const words = plainWords(sentence.replace(ATTRIBUTION, ''))
    .split(' ')
    .filter((word) => word.length > 3);
  return typed.some((prompt) => words.filter((word) => prompt.includes(word.slice(0, 5))).length * 3 >= words.length);
}
