import { tally } from '../../common/collections.js';
import { wordsOf, writingSystemOf } from '../../common/similarity/terms.js';
import { wordSet } from '../../common/text/word-set.js';

const CODES = wordSet('en de fr es pt it nl pl cs sv da no fi tr ru uk el he ar fa hi th vi id ja ko zh ro hu');
const CHINESE: [RegExp, string][] = [
  [/^(?:[繁正]體中文|繁体中文|繁中|traditional chinese)$/, 'Traditional Chinese'],
  [/^(?:简体中文|簡體中文|simplified chinese)$/, 'Simplified Chinese'],
  [/^英文$/, 'English'],
  [/^日文$/, 'Japanese'],
];
const COMMON_WORDS = Object.entries({
  English: 'the and with before after when then is are of',
  German: 'der das und mit nicht wenn dann vor ist ein',
  French: 'le les et avec pas avant après est une dans',
  Spanish: 'el los las y con antes después cuando una luego',
  Portuguese: 'os com não depois quando uma é em então ao',
}).map(([language, words]) => [language, wordSet(words)] as const);

let names: Map<string, string> | undefined;

/** The English name of a language that is named in English or in itself. */
export function languageNamed(text: string): string | undefined {
  const wanted = text
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[.。]$/, '');
  if (/^(?:british|american|plain|simple) english$/.test(wanted)) return text.trim();
  names ??= new Map(
    [...CODES].flatMap((code) => {
      const [english = '', own = ''] = ['en', code].map((locale) =>
        new Intl.DisplayNames(locale, { type: 'language' }).of(code),
      );
      return [english, own].map((name) => [name.toLowerCase(), english] as const);
    }),
  );
  return CHINESE.find(([pattern]) => pattern.test(wanted))?.[1] ?? names.get(wanted);
}

/** Nothing unless it is clear. */
export function languageOf(prose: string): string | undefined {
  const foreign = prose.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu) ?? [];
  const words = wordsOf(prose);
  if (foreign.length > words.length) return writingSystemOf(foreign.join(''));
  const [first, second] = tally(
    words.flatMap((word) => COMMON_WORDS.flatMap(([language, common]) => (common.has(word) ? language : []))),
  );
  return first && first[1] >= 3 && first[1] >= 3 * (second?.[1] ?? 0) ? first[0] : undefined;
}
