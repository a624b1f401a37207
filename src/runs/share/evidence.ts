import { plainWords } from '../../common/text/plain-words.js';

const SPEAKER = '(?:the )?(?:person|user|owner|maintainer)';
const SAYS = `${SPEAKER} (?:keeps having to say|(?:has |always |explicitly |repeatedly )*(?:said|says|asked|wrote))`;
const QUOTE = '["“]([^"“”\\n]+)["”]';

const EVIDENCE_SECTION = /^(#{2,3}) +(?:evidence|sources|provenance)[ \t]*\n[\s\S]*?(?=^#{1,3} |(?![\s\S]))/gim;
const COMMENT = /^[ \t]*<!--(?!\s*lesson\s)[\s\S]*?-->[ \t]*\n?/gm;
const COUNT = / \([^()\n]{0,40}\b\d+ (?:conversations|sessions|episodes)\b[^()\n]{0,40}\)| \(seen \d+ times\)/gi;
/** Quotations that only back up a step which is given anyway. */
const BACKING = new RegExp(
  `^[ \\t]+[-*] ${SAYS}:? ${QUOTE}\\.?\\n|; ${SAYS}:? ${QUOTE}| \\(${SAYS}:? ${QUOTE}\\)`,
  'gim',
);
/** A quotation that is the step itself. */
const QUOTED_STEP = new RegExp(`(?<=^(?:[-*]|\\d+\\.) )${SAYS}: ${QUOTE}`, 'gim');
const QUOTING_STEP = /^((?:[-*]|\d+\.) .*\n)((?:[ \t]+[-*] .*(?:\n|$))+)/gm;
const QUOTED_ITEM = /^[ \t]+[-*] ["“](.+)["”]\.?(?:\n|$)/gm;
const LONG_QUOTE = /^(?:\S+ ){4}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{8}/u;

/** A body without what only shows where it came from. */
export function withoutEvidence(body: string): string {
  return body
    .replace(EVIDENCE_SECTION, '')
    .replace(COMMENT, '')
    .replace(COUNT, '')
    .replace(BACKING, '')
    .replace(QUOTED_STEP, '$1');
}

/** Without the list items that are nothing but a typed sentence, nor a step that only led in to them. */
export function withoutQuotedItems(
  body: string,
  isTyped: (plain: string) => boolean,
): { body: string; dropped: string[] } {
  const dropped: string[] = [];
  const drop = (item: string, quote: string): string => {
    if (!isTyped(plainWords(quote))) return item;
    dropped.push(quote);
    return '';
  };
  const rest = body.replace(QUOTING_STEP, (_step, lead: string, items: string) => {
    const kept = items.replace(QUOTED_ITEM, drop);
    return kept || !lead.trimEnd().endsWith(':') ? lead + kept : '';
  });
  return { body: dropped.length > 0 ? renumbered(rest) : body, dropped };
}

/** Quotations of typed sentences that are left, because they say something that the skill does not say otherwise. */
export function quotationsIn(body: string, isTyped: (plain: string) => boolean): string[] {
  return [...body.matchAll(new RegExp(QUOTE, 'g'))]
    .map(([, quote = '']) => quote)
    .filter((quote) => LONG_QUOTE.test(quote) && isTyped(plainWords(quote)));
}

function renumbered(body: string): string {
  let number = 0;
  return body.replace(/^(?:#|\d+\. )/gm, (mark) => {
    number = mark === '#' ? 0 : number + 1;
    return mark === '#' ? mark : `${number}. `;
  });
}
