import { commonest } from '../../../common/collections.js';

const MIN_NEEDLE = 12;
const MAX_COMPARED = 40;

/** The longest run of words that the lines of one error have in common, and the commonest of those lines. */
export function errorAndNeedle(lines: string[]): { error: string; needle: string } {
  const error = commonest(lines.toReversed()) ?? '';
  const others = [...new Set(lines)].slice(-MAX_COMPARED);
  const words = error.split(' ');
  let needle = '';
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= words.length; end++) {
      const run = words.slice(start, end).join(' ');
      // Shortened paths and redactions are not what a tool prints.
      if (
        /\/.*\/|~|…|\[REDACTED|\(\d+,\d+\)|:\d+:/.test(words[end - 1] ?? '') ||
        others.filter((line) => line.includes(run)).length < 0.75 * others.length
      )
        break;
      if (run.length > needle.length) needle = run;
    }
  }
  return { error, needle: needle.length >= MIN_NEEDLE ? needle : error };
}
