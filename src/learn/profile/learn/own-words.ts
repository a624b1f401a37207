import { sentences } from '../../../common/text/sentences.js';

/** From one of these on, a prompt may be something that the person pasted. */
const PASTE_BEGINS = new RegExp(
  [
    /^[ \t]*(?:```|~~~|"""|#+ |[>$|{[<]|---|\d[\d/:.-]{4}|@[\w/-]+:)/,
    /^(?: {4}|\t)/,
    /```|<[a-z][\w-]*>|["“「'][^"”」'\n]*[.!。] ?[^"”」\n]{12,}["”」]|["“「][^"”」\n]*$/,
    /…\n…/,
    /[:：](?=\s|$|["“「\p{sc=Han}])/u,
    /\b(?:says|said|wrote|writes|reads|told me|translate|summari[sz]e|proofread|rephrase|pretend|role.?play)\b/,
    /\b(?:here(?:['’]s| is| are)|the following|below|pasted?|this (?:text|e-?mail|message|note|page|post|readme))\b/,
    /翻譯|翻译|以下|如下|他說|他说|她說|她说|翻訳/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'imu',
);
/** After these a colon brings in the person's own words. */
const OWN_LEAD_IN =
  /(?<=^|[.!?] )(remember|note|btw|fyi|also|reminder|i(?:'ve| have)? changed my mind|correction|update|important|for the future|for context|(?:one more|another) thing|from now on|going forward|(?:my|a) (?:standing )?(?:preferences?|rule)|as a rule|in general|記住|记住)[:：]\s*/gim;
const CLAUSE_END = /(?<=;)\s+|(?<=；)| [-–—] /;
/** Nobody types more than this about themselves in passing; past it, only the first paragraph is surely theirs. */
const TYPED_AT_MOST = 400;

/** The sentences of a prompt that are the person speaking, up to the first sign of quoted or pasted text. */
export function ownSentences(prompt: string): string[] {
  if (prompt.startsWith('/')) return [];
  const whole = prompt.replace(/\\$/gm, '').replaceAll('’', "'").replace(OWN_LEAD_IN, '$1, ');
  const text = whole.length > TYPED_AT_MOST ? (whole.split(/\n\s*\n/)[0] ?? '') : whole;
  // Short quoted words, as in `avoid the word "simply"`, are no paste.
  const end = text
    .replace(/["“][^"”\n.!]{1,40}["”]|`[^`\n]+`/g, (quoted) => '_'.repeat(quoted.length))
    .search(PASTE_BEGINS);
  const own = sentences(end < 0 ? text : `${text.slice(0, end)}\0`).flatMap((sentence) => sentence.split(CLAUSE_END));
  return own.map((clause) => clause.trim()).filter((clause) => clause && !clause.includes('\0'));
}
