import { markedLines } from '../markdown.js';
import { termsOfWord, wordsOf, writingSystemOf } from './terms.js';

export interface SkillText {
  name: string;
  description: string;
  body: string;
}

/** A skill's terms, as ascending numbers, and arrays that say something of each. */
export interface Fingerprint {
  terms: Uint32Array;
  /** TF-IDF weights of unit length, in four views of the skill. */
  name: Float32Array;
  description: Float32Array;
  opening: Float32Array;
  whole: Float32Array;
  /** How much the skill dwells on the term: a half for one mention, nearing 1 for many. */
  emphasis: Float32Array;
  /** The name without its punctuation. */
  spelling: string;
  writingSystem: string;
}

const VIEWS = ['name', 'description', 'opening', 'whole'] as const;
const OPENING_CHARACTERS = 800;
// Further on come examples and reference tables, which cost time and tell nothing more.
const BODY_BYTES = 4000;
const STAND_IN_DESCRIPTION_CHARACTERS = 400;
// Rarity is judged as if the library held this many more skills. Among two, all that is shared would look common.
const UNSEEN_SKILLS = 30;
const TERM_BITS = 22;
const WORD_BITS = 30;
const NO_TERM = -1;
// From here up, a run of letters is a phrase that will hardly be seen again.
const FIRST_CJK_CODE = 0x2e80;

/** One for each skill. They compare only with each other, since a term's weight is its rarity among them. */
export function fingerprints(skills: SkillText[]): Fingerprint[] {
  const numbersOf = createVocabulary();
  const prints = skills.map((skill) => countTerms(skill, numbersOf));
  const holders = new Uint32Array(2 ** TERM_BITS);
  const rarity = Float64Array.from({ length: skills.length + 1 }, (_, holderCount) =>
    Math.log((skills.length + UNSEEN_SKILLS) / holderCount),
  );
  for (const view of VIEWS) {
    holders.fill(0);
    for (const print of prints) countHolders(print.terms, print[view], holders);
    for (const print of prints) weigh(print.terms, print[view], holders, rarity);
  }
  return prints;
}

/** The prose that a body begins with, which is where a skill says what it is for. */
export function openingOf(body: string): string {
  const outsideFences = markedLines(body.slice(0, BODY_BYTES)).map(({ text, fence }) => (fence ? '' : text));
  return outsideFences.join('').slice(0, OPENING_CHARACTERS);
}

function countTerms(skill: SkillText, numbersOf: (text: string) => number[]): Fingerprint {
  const summary = skill.description || skill.body.slice(0, STAND_IN_DESCRIPTION_CHARACTERS);
  // Section headings are an author's template, the same in skills that have nothing else in common.
  const body = firstBytes(skill.body).replace(/^## .*/gm, '');
  const name = numbersOf(skill.name);
  const description = numbersOf(summary.slice(0, BODY_BYTES));
  const all = new Uint32Array(name.concat(description, numbersOf(body))).sort();
  const terms = distinct(all);
  const counts = (sorted: Uint32Array): Float32Array => {
    const found = new Float32Array(terms.length);
    let place = 0;
    for (const term of sorted) {
      while (place < terms.length && (terms[place] as number) < term) place++;
      if (terms[place] === term) found[place] = (found[place] as number) + 1;
    }
    return found;
  };
  const whole = counts(all);
  return {
    terms,
    name: counts(new Uint32Array(name).sort()),
    description: counts(new Uint32Array(description).sort()),
    opening: counts(new Uint32Array(name.concat(description, numbersOf(openingOf(body)))).sort()),
    whole,
    emphasis: whole.map((count) => count / (count + 1)),
    spelling: wordsOf(skill.name).join(''),
    writingSystem: writingSystemOf(summary),
  };
}

/** By bytes, since a Chinese or Japanese character says about as much as three letters. */
function firstBytes(text: string): string {
  return Buffer.from(text.slice(0, BODY_BYTES)).toString('utf8', 0, BODY_BYTES);
}

function distinct(sorted: Uint32Array): Uint32Array {
  const values = new Uint32Array(sorted.length);
  let size = 0;
  for (let place = 0; place < sorted.length; place++) {
    if (size === 0 || sorted[place] !== values[size - 1]) values[size++] = sorted[place] as number;
  }
  return values.slice(0, size);
}

/** Gives the numbers of a text's terms. A word is stemmed once, however often it comes. */
function createVocabulary(): (text: string) => number[] {
  // A word's hash → its term, since nearly every word is one. Numbers are far quicker to look up than text.
  const byWord = new Map<number, number>();
  return (text) => {
    const numbers: number[] = [];
    for (const word of wordsOf(text)) {
      const isPhrase = word.charCodeAt(0) >= FIRST_CJK_CODE;
      const key = isPhrase ? 0 : hashOf(word, WORD_BITS);
      const known = isPhrase ? undefined : byWord.get(key);
      if (known === undefined) {
        const found = termsOfWord(word).map((term) => hashOf(term, TERM_BITS));
        if (!isPhrase && found.length <= 1) byWord.set(key, found[0] ?? NO_TERM);
        for (const number of found) numbers.push(number);
      } else if (known !== NO_TERM) numbers.push(known);
    }
    return numbers;
  };
}

/** FNV-1a. A table of every term costs far more than the rare collision, which adds one weak match. */
function hashOf(term: string, bits: number): number {
  let hash = 0x811c9dc5;
  for (let place = 0; place < term.length; place++) hash = Math.imul(hash ^ term.charCodeAt(place), 0x01000193);
  // One more multiplication carries the last character into the high bits.
  return Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
}

function countHolders(terms: Uint32Array, counts: Float32Array, holders: Uint32Array): void {
  for (let place = 0; place < terms.length; place++) {
    const term = terms[place] as number;
    if (counts[place]) holders[term] = (holders[term] as number) + 1;
  }
}

/** Turns counts into weights, in place. */
function weigh(terms: Uint32Array, counts: Float32Array, holders: Uint32Array, rarity: Float64Array): void {
  let squares = 0;
  for (let place = 0; place < terms.length; place++) {
    const count = counts[place] as number;
    if (count === 0) continue;
    const weight =
      (count === 1 ? 1 : 1 + Math.log(count)) * (rarity[holders[terms[place] as number] as number] as number);
    counts[place] = weight;
    squares += weight * weight;
  }
  const length = Math.sqrt(squares) || 1;
  for (let place = 0; place < terms.length; place++) counts[place] = (counts[place] as number) / length;
}
