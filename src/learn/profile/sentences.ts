import { sharedCount, unique } from '../../common/collections.js';
import { markedLines } from '../../common/markdown.js';
import { oneLine } from '../../common/text/cut.js';
import { sentences } from '../../common/text/sentences.js';
import type { SkillContent } from '../../store/proposals.js';
import { termSet } from './terms.js';

/** The unit in which edits are compared: a sentence, a heading, or a line of a code block. */
export interface Sentence {
  text: string;
  terms: Set<string>;
}

const LIST_MARK = /^\s*(?:(?:[-*+>]|\d+[.)])\s+)+/;

/** Numbering, bullets and line ends are left off, so that changing them is no edit. */
export function sentencesOf(markdown: string): Sentence[] {
  const texts = markedLines(markdown).flatMap(({ text, fence }) => {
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

/** The share of `wanted` that is among `terms`. */
export function coverage(wanted: ReadonlySet<string>, terms: ReadonlySet<string>): number {
  return wanted.size === 0 ? 0 : sharedCount(wanted, terms) / wanted.size;
}
