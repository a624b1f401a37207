import { termsOfWord } from '../../common/similarity/terms.js';

const WORD = /[\p{L}\p{M}\p{N}]+[+#]*/gu;
const NEGATION = /n['’]t\b|\b(?:not|never|no)\b/g;

/** A text's stems. Unlike the terms of a whole skill they include numbers, negation and names such as C or C++. */
export function termSet(text: string): Set<string> {
  const words = text.toLowerCase().replace(NEGATION, ' negated ').match(WORD) ?? [];
  return new Set(words.flatMap((word) => (/^\d|^[b-hj-ru-z]$|[+#]$/.test(word) ? word : termsOfWord(word))));
}

export function isSubset(part: ReadonlySet<string>, whole: ReadonlySet<string>): boolean {
  return part.size > 0 && [...part].every((term) => whole.has(term));
}
