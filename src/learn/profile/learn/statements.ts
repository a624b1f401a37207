import type { Section } from '../../../store/profile.js';
import { languageNamed } from '../languages.js';
import { leaningOf } from '../stance.js';
import { termSet } from '../terms.js';
import { ownSentences } from './own-words.js';
import { WORDINGS } from './wordings.js';

export interface Statement {
  section: Section;
  /** In the person's words. */
  text: string;
  quote: string;
  /** An order to the agent, which may be meant for this project alone, as opposed to something about the person. */
  isOrder: boolean;
}

const MAX_SENTENCE = 200;
const MAX_WORDS = 14;

const LASTING =
  /\b(?:from now on|from here on|going forward|in (?:the )?future|as a rule|in general|(?:in|for|across) (?:all (?:of )?(?:my |our )?projects|every project)|any ?more|ever again)\b|(?<=\b(?:never|don't|do not) .+)\bagain$|以後|以后|今後|今后|一律|永遠|永远|これからは?|\bab (?:jetzt|sofort)\b/gi;
const OPENER =
  /^(?:(?:[-*]|\d[.)]) |(?:(?:ok(?:ay)?|yes|yeah|actually|also|and|but|so|oh|well|now|thanks|great|good|btw|by the way|fyi|note|remember(?: that| to)?|reminder|correction(?=,)|update(?=,)|important|for context|for future reference|just so you know|for the (?:record|future)|(?:one more|another) thing|(?:my|a) (?:standing )?(?:preferences?|rule)|personally|honestly|these days|again|i(?:'ve| have)? changed my mind|on second thoughts?|please|pls|bitte|i(?: want|'d like) you to|you (?:should|must))\b|no,|請|请|記住|记住|都|另外|其實|其实)[,，.!]?\s*|[,，]\s*|\s+)+/i;
const CLAUSE_END =
  /,? (?:and|but|so|because|since) (?=i\b|please|don't|do not|never|always|skip|no need)|, (?=i\b|please|so |it |they |don't|do not|never|always|no need|skip|use )| because | since |，/i;
const CLOSER = /(?:[\s.!;,。！；]|\b(?:please|now|these days|thanks|though|too|instead|at all)\b|[了吧啦])+$/i;
/** A question, a condition, or something meant for the moment. */
const PASSING =
  /[?？]|[嗎吗]|^(?:if|unless|suppose|maybe)\b|\b(?:for now|this time|today|tonight|here|just kidding|(?:for|in) this)\b|這次|这次|今回|如果|\[REDACTED/i;
/** It points at something in the conversation, and says nothing without it. */
const POINTING =
  /\b(?:this|that|these|those|it|them|your)\b|^(?:the (?!words?\b|terms?\b|phrase\b|passive\b|active\b|oxford\b)|what|how|where|when|you\b|both|either|[a-d]$|\d+$|option|approach|plan\b|version \w$|variant)|這|这|那|これ|それ/i;

const ABOUT_WORDING =
  /\b(?:emojis?|jargon|em.?dash(?:es)?|exclamation|bullets?|numbered|headings?|prose|wording|tone|spelling|passive voice|active voice|imperative|the (?:words?|terms?|phrase)|buzzwords?|filler|preamble|apologi[sz])|表情符[號号]|絵文字/i;
const ABOUT_ANSWERS = /\b(?:answers?|repl(?:y|ies)|responses?|explanations?|skills)\b|回答|回覆|回复/i;

/** The preferences that a prompt states in so many words. When in doubt, it states none. */
export function statementsIn(prompt: string): Statement[] {
  return ownSentences(prompt).flatMap((quote) => {
    if (quote.length > MAX_SENTENCE || PASSING.test(quote)) return [];
    const bare = quote.replace(CLOSER, '');
    const isLasting = bare.search(LASTING) >= 0 || /^(?:always\b|remember(?:,| that))/i.test(bare);
    const clauses = bare
      .replace(LASTING, '')
      .replace(/ (?:now)?,/g, ',')
      .replace(OPENER, '')
      .split(CLAUSE_END);
    const found = clauses.map((clause) => statementOf(clause.replace(OPENER, '').replace(CLOSER, ''), isLasting));
    const isEverywhere = /project/i.test(bare.match(LASTING)?.join() ?? '');
    // An order that follows other words may be part of a task: "make it retry, and never use the cache".
    return found.flatMap((one) =>
      one && (found[0] || !one.isOrder) ? { ...one, quote, isOrder: one.isOrder && !isEverywhere } : [],
    );
  });
}

function statementOf(clause: string, isLasting: boolean): Omit<Statement, 'quote'> | undefined {
  for (const [section, pattern, kind] of WORDINGS) {
    const said = pattern.exec(clause)?.slice(1).find(Boolean)?.trim();
    // "Don't use emoji" is hardly ever meant for one answer alone.
    const lasts = isLasting || kind !== 'standing' || (section === 'dislikes' && ABOUT_WORDING.test(said ?? ''));
    if (!said || !lasts || (section === 'language' && !languageNamed(said))) continue;
    if (POINTING.test(said) || said.split(' ').length > MAX_WORDS || termSet(said).size === 0) return undefined;
    const text = /\bprefer (?!not|to)/i.test(clause)
      ? said.replace(/^(\S+(?: \S+)?) to (?=\S+(?: \S+)?$)/, '$1 over ')
      : said;
    const placed = place(section, text);
    return placed && { ...placed, isOrder: Boolean(kind) && ['likes', 'dislikes'].includes(placed.section) };
  }
  return undefined;
}

/** A like or dislike that is about how things are written belongs to the voice. */
function place(section: Section, text: string): Pick<Statement, 'section' | 'text'> | undefined {
  const language = (section === 'language' || section === 'likes') && languageNamed(text);
  if (language) return { section: 'language', text: language };
  const leaning = leaningOf(text.split(/ (?:over|instead of|rather than) /)[0] ?? '');
  const isLength = leaning === 'short' || leaning === 'long';
  if (section === 'length') return isLength ? { section, text } : undefined;
  if (section !== 'likes' && section !== 'dislikes') return { section, text };
  if (isLength && ABOUT_ANSWERS.test(text)) {
    return { section: 'length', text: section === 'likes' ? text : leaning === 'long' ? 'short' : 'detailed' };
  }
  return { section: !ABOUT_WORDING.test(text) ? section : section === 'likes' ? 'use' : 'avoid', text };
}
