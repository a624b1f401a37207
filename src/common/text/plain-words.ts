/** Text as it is compared: letter case, punctuation and spacing do not count. */
export function plainWords(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** A search: the text holds every word, in any order and letter case. */
export function hasWords(text: string, words: string[]): boolean {
  const fold = (each: string): string => each.normalize('NFKC').toLowerCase();
  const all = fold(text);
  return fold(words.join(' '))
    .split(/\s+/)
    .every((word) => all.includes(word));
}

/** A set from a list of words with white space between them. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
