import { sharedCount } from '../../common/collections.js';
import type { Entry, Section } from '../../store/profile.js';
import { languageNamed } from './languages.js';
import { isSubset, termSet } from './terms.js';

/** What an entry is for and against, and where: `tabs over spaces in Go`. */
interface Stance {
  wants: Set<string>;
  shuns: Set<string>;
  where: Set<string>;
}

const AGAINST: Section[] = ['avoid', 'dislikes', 'learning'];
const KNOWLEDGE: Section[] = ['expertise', 'learning'];

const NEGATED = /^(?:no|not|never|avoid|without|do not|don['’]?t)\s+|^(?:不要|别|別)/i;
const COMPARISON = /,? (?:over|instead of|rather than|not) |而不是/i;
const PLACE = / (?:in|for|when|on|before|after|with) /i;
const EMPTY_VERBS = termSet('always write add include put run keep prefer like');
const SHORT =
  /\b(?:short|brief|concise|terse|succinct|minimal|compact|under|at most|max)|簡短|简短|簡潔|简洁|精簡|精简/i;
const LONG = /\b(?:long|detail|thorough|verbose|in.depth|elaborate|comprehensive)|詳細|详细/i;

/** Choosing one of a group gives up the others, although no sentence says so. */
const RIVALS = [
  'tabs spaces',
  'npm pnpm yarn bun',
  'pip uv poetry conda pipenv',
  'jest vitest mocha',
  'pytest unittest',
  'rebase merge squash',
  'single double',
  'british american',
  'camelcase snake_case kebab-case',
  'prettier biome',
  'maven gradle',
  'docker podman',
  'formal casual',
  'bullets prose',
  'short long',
  'small large',
  'light dark',
  'named default',
  'relative absolute',
  '2 4 8',
].map(termSet);
const ANY_RIVAL = new Set(RIVALS.flatMap((group) => [...group]));

export function contradicts(a: Entry, b: Entry): boolean {
  if (!isComparable(a, b)) return false;
  if (a.section === 'language') return !repeats(a, b);
  if (a.section === 'length')
    return leaningOf(a.text) !== leaningOf(b.text) || (/\d/.test(a.text) && /\d/.test(b.text));
  const [one, other] = [stanceOf(a), stanceOf(b)];
  if (one.where.size > 0 && other.where.size > 0 && sharedCount(one.where, other.where) === 0) return false;
  if (isSame(one.wants, other.shuns) || isSame(one.shuns, other.wants)) return true;
  return !KNOWLEDGE.includes(a.section) && areRivals(one.wants, other.wants);
}

/** Whether `newer` says again what `entry` says, in whichever project. */
export function repeats(newer: Entry, entry: Entry): boolean {
  if (newer.section !== entry.section) return false;
  if (newer.text.toLowerCase() === entry.text.toLowerCase()) return true;
  if (entry.section === 'private') return false;
  if (entry.section === 'language') return (languageNamed(newer.text) ?? '') === languageNamed(entry.text);
  if (entry.section === 'length') return leaningOf(newer.text) === leaningOf(entry.text) && !/\d/.test(newer.text);
  const [one, other] = [stanceOf(newer), stanceOf(entry)];
  const isAgreed = one.wants.size > 0 ? isSame(one.wants, other.wants) : isSame(one.shuns, other.shuns);
  return isAgreed && (one.where.size + other.where.size === 0 || isSame(one.where, other.where));
}

/** The terms of what an entry speaks of first. Nothing for `no mocks`, which is not about liking mocks. */
export function subjectOf(entry: Entry): Set<string> {
  const { wants, shuns, where } = stanceOf(entry);
  const subject = AGAINST.includes(entry.section) ? shuns : wants;
  return subject.size > 0 ? new Set([...subject, ...where]) : subject;
}

export function leaningOf(text: string): string {
  return SHORT.test(text) ? 'short' : LONG.test(text) ? 'long' : text.toLowerCase();
}

function isComparable(a: Entry, b: Entry): boolean {
  const familyOf = ({ section }: Entry): string =>
    ['language', 'length', 'private'].includes(section) ? section : String(KNOWLEDGE.includes(section));
  const isApart = a.project !== undefined && b.project !== undefined && a.project !== b.project;
  return !isApart && a.section !== 'private' && familyOf(a) === familyOf(b);
}

// Every entry is compared with every other, at each change.
const stances = new WeakMap<Entry, Stance>();

function stanceOf(entry: Entry): Stance {
  const known = stances.get(entry);
  if (known) return known;
  const halves = entry.text.replace(NEGATED, '').split(COMPARISON);
  const [first = [], second = []] = halves.map((half) => half.split(PLACE));
  const [named, other] = [first, second].map(([head = '']) => tellingTerms(head)) as [Set<string>, Set<string>];
  const isAgainst = AGAINST.includes(entry.section) !== NEGATED.test(entry.text);
  const where = tellingTerms([...first.slice(1), ...second.slice(1)].join(' '));
  const stance = isAgainst ? { wants: other, shuns: named, where } : { wants: named, shuns: other, where };
  stances.set(entry, stance);
  return stance;
}

function tellingTerms(text: string): Set<string> {
  return new Set([...termSet(text)].filter((term) => !EMPTY_VERBS.has(term)));
}

function isSame(a: Set<string>, b: Set<string>): boolean {
  return a.size === b.size && isSubset(a, b);
}

/** They differ in their choice from one group, and otherwise one says no more than the other. */
function areRivals(a: Set<string>, b: Set<string>): boolean {
  if (sharedCount(a, ANY_RIVAL) === 0 || sharedCount(b, ANY_RIVAL) === 0) return false;
  return RIVALS.some((group) => {
    const [chosen, alsoChosen] = [a, b].map((terms) => [...terms].filter((term) => group.has(term)));
    if (!chosen?.length || !alsoChosen?.length || chosen.some((term) => alsoChosen.includes(term))) return false;
    const [rest, otherRest] = [a, b].map((terms) => new Set([...terms].filter((term) => !group.has(term))));
    return rest && otherRest && sharedCount(rest, otherRest) === Math.min(rest.size, otherRest.size);
  });
}
