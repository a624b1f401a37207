import { diffArrays } from 'diff';
import { coverage, type Sentence, sentencesOf } from '../sentences.js';

/** A skill as we wrote it, against the same after the person's edit. */
export interface EditComparison {
  before: string;
  after: string;
  /** With the sentence that it was reworded to, if any. */
  removed: (Sentence & { successor?: Sentence })[];
  added: Sentence[];
  /** Within reworded sentences. `to` is empty where words were only taken out. */
  swaps: Swap[];
}

export interface Swap {
  from: string;
  to: string;
  opensSentence: boolean;
}

const REWORDED = 0.4;
/** Pairing sentences takes the square of their number, and a skill that we wrote has far fewer. */
const MAX_SENTENCES = 400;
/** A placeholder, a word, or any one other character, so that scripts without spaces come apart too. */
const TOKEN =
  /<[^<>]{1,30}>|\[[\w -]{1,30}\]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+|[\s\S]/gu;

export function compare(before: string, after: string): EditComparison {
  const [old, current] = [sentencesOf(before), sentencesOf(after)];
  const onlyIn = (some: Sentence[], others: Sentence[]): Sentence[] => {
    const known = new Set(others.map(({ text }) => text));
    return some.filter(({ text }) => !known.has(text)).slice(0, MAX_SENTENCES);
  };
  const added = onlyIn(current, old);
  const removed = onlyIn(old, current).map((sentence) => ({ ...sentence, successor: closest(sentence, added) }));
  const swaps = removed.flatMap(({ text, successor }) => (successor ? swapsBetween(text, successor.text) : []));
  return { before, after, removed, added, swaps };
}

function closest({ terms }: Sentence, others: Sentence[]): Sentence | undefined {
  const likeness = (other: Sentence): number => (coverage(terms, other.terms) + coverage(other.terms, terms)) / 2;
  return others.filter((other) => likeness(other) >= REWORDED).sort((a, b) => likeness(b) - likeness(a))[0];
}

function swapsBetween(before: string, after: string): Swap[] {
  const wordsIn = (text: string): string[] => text.split(/ |(?<=[，、：；])/);
  const changes =
    diffArrays(wordsIn(before), wordsIn(after), {
      maxEditLength: 100,
      comparator: (a, b) => a.toLowerCase() === b.toLowerCase(),
    }) ?? [];
  return changes.flatMap(({ removed, value }, index) => {
    if (!removed) return [];
    const next = changes[index + 1];
    const tokensOf = (words: string[]): string[] => words.join(' ').match(TOKEN) ?? [];
    const [from, to] = [tokensOf(value), tokensOf(next?.added ? next.value : [])];
    const opensSentence = index === 0 && from[0] !== to[0];
    for (; from.length > 0 && from[0] === to[0]; to.shift()) from.shift();
    for (; from.length > 0 && from.at(-1) === to.at(-1); to.pop()) from.pop();
    return from.length > 0 ? [{ from: from.join('').trim(), to: to.join('').trim(), opensSentence }] : [];
  });
}
