const WORD = /[\p{L}\p{M}\p{N}]+/gu;
// Scripts written without spaces, and Korean, whose words carry their particles.
const UNSPACED = '\\p{sc=Han}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
// Hiragana matches neither branch: it spells Japanese grammar, which says nothing of the subject.
const RUN = new RegExp(`([${UNSPACED}]+)|[^${UNSPACED}\\p{sc=Hiragana}]+`, 'gu');
const PLAIN = /^[a-z0-9]+$/;
const STEM_LENGTH = 6;

// Frequencies find these in a large library, but not in one of two skills.
const FILLER = new Set(
  `about after all also am an and any are as ask asked asks at be because been before being both but by can could did do
  does each for from had has have how if in instead into is it its just let may me more most must my need needs no not
  of on once only or other our out over please same should skill skills so some such than that the their them then there
  these they this those through to up us use used user users uses using very via want wants was we were what when where
  whether which while who why will with within without would you your`.split(/\s+/),
);

const WRITING_SYSTEMS: [string, RegExp][] = [
  ['Japanese', /[\p{sc=Hiragana}\p{sc=Katakana}]/u],
  ['Korean', /\p{sc=Hangul}/u],
  ['Chinese', /\p{sc=Han}/u],
  ['other', /(?![\p{sc=Latin}\p{sc=Common}])\p{L}/u],
];

/** What a text is compared by: the stems of its words, and pairs of characters where there are no spaces. */
export function termsOf(text: string): string[] {
  return wordsOf(text).flatMap(termsOfWord);
}

/** Runs of letters and digits, in lower case. Intl.Segmenter would take longer than all the rest together. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

export function termsOfWord(word: string): string[] {
  if (PLAIN.test(word)) return stemmed(word);
  const terms: string[] = [];
  for (const [run, unspaced] of word.normalize('NFKC').matchAll(RUN)) {
    for (const term of unspaced ? characterPairs(run) : stemmed(run)) terms.push(term);
  }
  return terms;
}

/** Texts in different writing systems share names and commands, and little else. */
export function writingSystemOf(text: string): string {
  return WRITING_SYSTEMS.find(([, letter]) => letter.test(text))?.[0] ?? 'Latin';
}

function characterPairs(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}

/** English endings are dropped, and the cut to six letters does much the same for other languages. */
function stemmed(word: string): string[] {
  if (word.length < 2 || /^\d/.test(word) || FILLER.has(word)) return [];
  if (word.length < 4) return [word];
  const stem = word
    .replace(/ies$/, 'y')
    .replace(/([^su])s$/, '$1')
    .replace(/(?<=...)(ation|ition|ion|ing|ment|ed|er|or|ly|ate|ure)$/, '')
    .replace(/(?<=...)[ey]$/, '')
    .replace(/(.)\1$/, '$1');
  return [stem.slice(0, STEM_LENGTH)];
}
