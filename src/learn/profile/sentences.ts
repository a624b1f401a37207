import { sharedCount, unique } from '../../common/collections.js';
import { markedLines } from '../../common/markdown.js';
import { termsOfWord } from '../../common/similarity/terms.js';
import { oneLine } from '../../common/text/cut.js';
import { sentences } from '../../common/text/sentences.js';
import { withoutTags } from '../../library/lesson-tag.js';
import type { SkillContent } from '../../store/proposals.js';

/** The unit in which edits are compared: a sentence, a heading, or a line of a code block. */
export interface Sentence {
  text: string;
  terms: Set<string>;
}

const LIST_MARK = /^\s*(?:(?:[-*+>]|\d+[.)])\s+)+/;
const WORD = /[\p{L}\p{M}\p{N}]+[+#]*/gu;
const NEGATION = /n['’]t\b|\b(?:not|never|no)\b/g;

/** Numbering, bullets, tags and line ends are left off, so that changing them is no edit. */
export function sentencesOf(markdown: string): Sentence[] {
  const texts = markedLines(withoutTags(markdown)).flatMap(({ text, fence }) => {
    if (fence) return fence === 'code' ? `\`${text.trim()}\`` : [];
    return sentences(text.replace(LIST_MARK, ''));
  });
  return unique(texts.map(oneLine))
    .map((text) => ({ text, terms: termSet(text) }))
    .filter(({ terms }) => terms.size > 0);
}

export function wholeText({ description, body }: SkillContent): string {
  return `${description}\n\n${body}`;
}

/** A text's stems. Unlike the terms of a whole skill they include numbers, negation and names such as C or C++. */
export function termSet(text: string): Set<string> {
  const words = text.toLowerCase().replace(NEGATION, ' negated ').match(WORD) ?? [];
  return new Set(words.flatMap((word) => (/^\d|^[b-hj-ru-z]$|[+#]$/.test(word) ? word : termsOfWord(word))));
}

export function isSubset(part: ReadonlySet<string>, whole: ReadonlySet<string>): boolean {
  return coverage(part, whole) === 1;
}

/** The share of `wanted` that is among `terms`. */
export function coverage(wanted: ReadonlySet<string>, terms: ReadonlySet<string>): number {
  return wanted.size === 0 ? 0 : sharedCount(wanted, terms) / wanted.size;
}
