const CODE_SPAN = /(`{1,3})[^\n]{1,500}?\1(?!`)/g;
/** Punctuation with no space after it is inside a name or an address, as in `a.Test` and `/search?q=1`. */
const INSIDE_A_WORD = /[.!?](?=[\w/=&-])/g;
/** The segmenter takes any full stop before a small letter for an abbreviation's, but people type in lower case. */
const LOWER_CASE_START = /(?<=(?:[\p{L}\d]{2}|[)"'”])(?<!\b(?:etc|vs|cf|approx|incl))\. +)\p{Ll}/gu;
/** Its cost grows with the square of a text's length, so a long line is given to it in parts. */
const PART = /[^\r\n]{1,2000}(?=[\r\n]|$)|[^\r\n]{1,2000}(?:[.!?] |[。！？])|[^\r\n]{1,2000}/g;

let segmenter: Intl.Segmenter | undefined;

/** The sentences of a text in any language, trimmed. A line's end ends one, and nothing inside a code span does. */
export function sentences(text: string): string[] {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  const found: string[] = [];
  for (const part of text.match(PART) ?? []) {
    const masked = part
      .replace(CODE_SPAN, (span) => 'X'.repeat(span.length))
      .replace(INSIDE_A_WORD, '_')
      .replace(LOWER_CASE_START, (letter) => 'X'.repeat(letter.length));
    for (const { index, segment } of segmenter.segment(masked)) {
      found.push(part.slice(index, index + segment.length).trim());
    }
  }
  return found.filter(Boolean);
}
