import { tally, uniqueBy } from '../../../common/collections.js';
import { proseOf } from '../../../common/markdown.js';
import { holdsName } from '../../../common/private-names.js';
import { wordsOf, writingSystemOf } from '../../../common/similarity/terms.js';
import { wordSet } from '../../../common/text/plain-words.js';
import type { Entry } from '../../../store/profile.js';
import { termSet } from '../sentences.js';
import type { EditComparison, Swap } from './comparison.js';

export type Taste = Pick<Entry, 'section' | 'text' | 'standIn'>;

const SHORTENED_TO = 0.6;
const EMOJI = /\p{Emoji_Presentation}|\uFE0F/u;
const PLACEHOLDER = /^(?:<.+>|\[.+\]|\{.+\}|\$[A-Z_]+|[xX*]{3,})$/;
/** These hide who is meant. Any other placeholder may only make a step more general, as `<branch>` does. */
const SOMEONE =
  /(?<![a-z])(?:client|customer|company|colleague|teammate|coworker|employer|vendor|partner|person|someone|redacted|anonymous|acme|contoso|(?:john|jane) doe|example (?:corp|inc)|example\.(?:com|org|net))(?![a-z])|客[户戶]|顧客|同事|某/i;
const MAYBE_SOMEONE = /name|user|org|team|host|server|domain|tenant|account|project|owner|reviewer|xxx|\*\*\*/i;
const NO_NAME = wordSet(`main master dev develop development prod production staging test local localhost origin root
  admin default latest user users app api web server client true false`);
const LEGAL_FORM = /,? (?:corp(?:oration)?|inc|ltd|llc|gmbh|ag|co)\.?$/i;
const COMMON_WORDS = Object.entries({
  English: 'the and with before after when then is are of',
  German: 'der das und mit nicht wenn dann vor ist ein',
  French: 'le les et avec pas avant après est une dans',
  Spanish: 'el los las y con antes después cuando una luego',
  Portuguese: 'os com não depois quando uma é em então ao',
}).map(([language, words]) => [language, wordSet(words)] as const);

/** The names that an edit replaced with a stand-in. */
export function anonymisedNames({ swaps, after }: EditComparison): Taste[] {
  const names = swaps.flatMap((swap): Taste[] => {
    const text = bare(swap.from).replace(LEGAL_FORM, '');
    const standIn = PLACEHOLDER.test(swap.to) ? swap.to : bare(swap.to);
    return isAnonymised({ ...swap, from: text, to: standIn }, after) ? [{ section: 'private', text, standIn }] : [];
  });
  return uniqueBy(names, ({ text }) => text.toLowerCase());
}

/** What an edit shows of the person's taste in any skill. */
export function tastesIn({ before, after, swaps }: EditComparison): Taste[] {
  const [old, current] = [proseOf(before), proseOf(after)];
  const [wasIn, isIn] = [languageOf(old), languageOf(current)];
  if (isIn && wasIn && isIn !== wasIn) return [{ section: 'language', text: isIn }];

  const tastes: Taste[] = [];
  if (Buffer.byteLength(after) <= SHORTENED_TO * Buffer.byteLength(before))
    tastes.push({ section: 'length', text: 'short' });
  if (EMOJI.test(old) && !EMOJI.test(current)) tastes.push({ section: 'avoid', text: 'emoji' });
  const reworded = swaps.map(({ from, to }) => `${bare(from)}\n${bare(to)}`.toLowerCase());
  for (const [pair, times] of tally(reworded)) {
    const [from = '', replacement = ''] = pair.split('\n');
    const isWording = /^\p{L}+(?: \p{L}+){0,2}\n[\p{L} ]{0,30}$/u.test(pair) && from.length > 3;
    if (times < 2 || !isWording || !holdsName(old, from) || holdsName(current, from)) continue;
    tastes.push(
      replacement
        ? { section: 'use', text: `"${replacement}" instead of "${from}"` }
        : { section: 'avoid', text: `"${from}"` },
    );
  }
  return tastes;
}

/** Nothing unless it is clear. */
function languageOf(prose: string): string | undefined {
  const foreign = prose.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu) ?? [];
  const words = wordsOf(prose);
  if (foreign.length > words.length) return writingSystemOf(foreign.join(''));
  const [first, second] = tally(
    words.flatMap((word) => COMMON_WORDS.flatMap(([language, common]) => (common.has(word) ? language : []))),
  );
  return first && first[1] >= 3 && first[1] >= 3 * (second?.[1] ?? 0) ? first[0] : undefined;
}

function isAnonymised({ from, to, opensSentence }: Swap, after: string): boolean {
  const isNameLike = /^(?=.*\p{L})[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}.&'_-]+(?: [\p{Lu}&][\p{L}\p{M}.&'-]*){0,3}$/u.test(
    from,
  );
  if (!isNameLike || from.length > 60 || NO_NAME.has(from.toLowerCase()) || termSet(from).size === 0) return false;
  if (to.split(' ').length > 3 || from.toLowerCase() === to.toLowerCase() || holdsName(to, from)) return false;
  const isProper = /^\p{Lu}\p{Ll}/u.test(from) && !opensSentence;
  // "buyer" to "customer" is a choice of words.
  const isPlainWord = /^[a-z]+$/.test(from) && /^(?:(?:the|an?|our) )?[a-z]+$/.test(to) && !/acme|redacted/.test(to);
  if (SOMEONE.test(to)) return !isPlainWord && !(SOMEONE.test(from) && isRole(from));
  return PLACEHOLDER.test(to) && !holdsName(after, from) && (isProper || MAYBE_SOMEONE.test(to));
}

function isRole(word: string): boolean {
  return !/acme|contoso|doe|example/i.test(word);
}

function bare(text: string): string {
  return text.replace(/^[\s`"'“(*]+|(?:['’]s)?[\s`"'”).,;:!*]*$/g, '');
}
