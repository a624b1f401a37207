import { sharedCount, unique } from '../../common/collections.js';
import { oneLine } from '../../common/text/cut.js';
import type { SkillContent } from '../../store/proposals.js';
import { termSet } from './terms.js';

/** The unit in which edits are compared: a sentence, a heading, or a line of a code block. */
export interface Sentence {
  text: string;
  terms: Set<string>;
}

const FENCE = /^\s*(?:```|~~~)/;
const LIST_MARK = /^\s*(?:(?:[-*+>]|\d+[.)])\s+)+/;
const CODE_SPAN = /(`+)(.+?)\1(?!`)/g;
const SENTENCE_END = /(?<=[.!?])\s+(?=[\p{Lu}\0])|(?<=[。！？])/gu;

/** Numbering, bullets and line ends are left off, so that changing them is no edit. */
export function sentencesOf(markdown: string): Sentence[] {
  let isCode = false;
  const texts = markdown.split(/\r?\n/).flatMap((line) => {
    if (!FENCE.test(line)) return isCode ? `\`${line.trim()}\`` : splitOutsideCode(line.replace(LIST_MARK, ''));
    isCode = !isCode;
    return [];
  });
  return unique(texts.map(oneLine))
    .map((text) => ({ text, terms: termSet(text) }))
    .filter(({ terms }) => terms.size > 0);
}

export function wholeText({ description, body }: SkillContent): string {
  return `${description}\n\n${body}`;
}

export function codeIn(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map(([, , code = '']) => code.trim());
}

export function withoutCode(text: string): string {
  return text.replace(CODE_SPAN, ' ');
}

/** The share of `wanted` that is among `terms`. */
export function coverage(wanted: ReadonlySet<string>, terms: ReadonlySet<string>): number {
  return wanted.size === 0 ? 0 : sharedCount(wanted, terms) / wanted.size;
}

function splitOutsideCode(line: string): string[] {
  const hidden = line.replace(CODE_SPAN, (span) => '\0'.repeat(span.length));
  const starts = [0, ...[...hidden.matchAll(SENTENCE_END)].map(({ index }) => index)];
  return starts.map((start, number) => line.slice(start, starts[number + 1]));
}
