import type { Entry, Section } from '../../store/profile.js';
import { isSubset, termSet } from './sentences.js';

/** What an entry is for and against, as far as its form shows: `tabs over spaces`, `no mocks`. */
interface Stance {
  wants: Set<string>;
  shuns: Set<string>;
}

const AGAINST: Section[] = ['avoid', 'dislikes', 'learning'];
const NEGATED = /^(?:no|never) /i;
const COMPARISON = / (?:over|instead of|rather than) /i;

/** Only what the words alone show. Other opposites are named by the survey. */
export function contradicts(a: Entry, b: Entry): boolean {
  const isApart = a.project !== undefined && b.project !== undefined && a.project !== b.project;
  if (isApart || a.section === 'private' || familyOf(a) !== familyOf(b)) return false;
  if (a.section === 'language') return !repeats(a, b);
  // A limit in figures can stand beside a word such as `short`.
  if (a.section === 'length') return !repeats(a, b) && /\d/.test(a.text) === /\d/.test(b.text);
  const [one, other] = [stanceOf(a), stanceOf(b)];
  return isSame(one.wants, other.shuns) || isSame(one.shuns, other.wants);
}

/** Whether two say the same, in whichever project. */
export function repeats(a: Entry, b: Entry): boolean {
  return a.section === b.section && a.text.toLowerCase() === b.text.toLowerCase();
}

/** The terms of what an entry speaks of first. Nothing for `no mocks`, which is not about liking mocks. */
export function subjectOf(entry: Entry): Set<string> {
  return stanceOf(entry)[AGAINST.includes(entry.section) ? 'shuns' : 'wants'];
}

function familyOf({ section }: Entry): string {
  if (section === 'expertise' || section === 'learning') return 'knowledge';
  return ['language', 'length', 'private'].includes(section) ? section : 'taste';
}

// Every new entry is compared with every other.
const stances = new WeakMap<Entry, Stance>();

function stanceOf(entry: Entry): Stance {
  const known = stances.get(entry);
  if (known) return known;
  const [named = new Set<string>(), other = new Set<string>()] = entry.text
    .replace(NEGATED, '')
    .split(COMPARISON)
    .map(termSet);
  const isAgainst = AGAINST.includes(entry.section) !== NEGATED.test(entry.text);
  const stance: Stance = isAgainst ? { wants: other, shuns: named } : { wants: named, shuns: other };
  stances.set(entry, stance);
  return stance;
}

function isSame(a: Set<string>, b: Set<string>): boolean {
  return a.size === b.size && isSubset(a, b);
}
