import type { Section } from '../../store/profile.js';
import { languageNamed } from '../languages.js';
import { leaningOf } from '../stance.js';
import { termSet } from '../terms.js';
import { ownSentences } from './own-words.js';

export interface Statement {
  section: Section;
  /** In the person's words. */
  text: string;
  quote: string;
  /** An order to the agent, which may be meant for this project alone, as opposed to something about the person. */
  isOrder: boolean;
}

/** `standing` wordings count only in a sentence that says it is meant to last. */
type Wording = [section: Section, pattern: RegExp, kind?: 'order' | 'standing'];

const MAX_SENTENCE = 200;
const MAX_WORDS = 14;

const LASTING =
  /\b(?:from now on|from here on|going forward|in (?:the )?future|as a rule|in general|by default|any ?more|ever again)\b|\bagain$|以後|以后|今後|今后|一律|永遠|永远|これからは?|\bab (?:jetzt|sofort)\b/gi;
const OPENER =
  /^(?:(?:[-*]|\d[.)]) |(?:(?:ok(?:ay)?|yes|yeah|actually|also|and|but|so|oh|well|now|thanks|great|good|btw|by the way|fyi|note|remember(?: that| to)?|reminder|correction(?=,)|update(?=,)|important|for context|for the (?:record|future)|(?:one more|another) thing|(?:my|a) (?:standing )?(?:preferences?|rule)|personally|honestly|these days|again|i(?:'ve| have)? changed my mind|on second thoughts?|please|pls|bitte|i(?: want|'d like) you to|you (?:should|must))\b|no,|請|请|記住|记住|都|另外|其實|其实)[,，.!]?\s*|[,，]\s*|\s+)+/i;
const CLAUSE_END =
  /,? (?:and|but|so|because|since) (?=i\b|please|don't|do not|never|always|skip|no need)|, (?=i\b|please|so |it |they |don't|do not|never|always|no need|skip)| because | since |，/i;
const CLOSER = /(?:[\s.!;,。！；]|\b(?:please|now|these days|thanks|though|too|instead|at all)\b|[了吧啦])+$/i;
/** A question, a condition, or something meant for the moment. */
const PASSING =
  /[?？]|[嗎吗]|^(?:if|unless|suppose|maybe)\b|\b(?:for now|this time|today|tonight|here|just kidding|(?:for|in) this)\b|這次|这次|今回|如果|\[REDACTED/i;
/** It points at something in the conversation, and says nothing without it. */
const POINTING =
  /\b(?:this|that|these|those|it|them|your)\b|^(?:the (?!words?\b|terms?\b|phrase\b|passive\b|active\b|oxford\b)|what|how|where|when|you\b|both|either|[a-d]$|\d+$|option|approach|plan\b|version \w$|variant)|這|这|那|これ|それ/i;

const VERB =
  '(?:use|run|write|ask|answer|reply|respond|commit|push|force.push|explain|add|include|put|keep|test|squash|rebase|merge|mention|say|call|apologi[sz]e|indent|format|prefer|mock|amend|sign|comment|start|end|give)';
const GERUND = '(?:using|running|writing|asking|adding|including|putting|explaining|saying|mentioning|apologi[sz]ing)';
const ADVERB =
  '(?:(?:really|strongly|much|generally|usually|always|definitely|actually|now|just|also|do|personally) )*';
const I_AM = "(?:i am|i'?m)(?: (?:pretty|very|quite|fairly|still|really|totally|completely|also|now|actually))*";
const YEARS =
  '(?:over |about |more than )?(?:[3-9]|\\d\\d|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|many)\\+? years';
const TRADE = '(?:developer|dev|engineer|programmer|expert|specialist|architect|admin|maintainer)';

const wording = (section: Section, source: string, kind?: Wording[2]): Wording => [
  section,
  new RegExp(`^${source}$`, 'iu'),
  kind,
];

/** The first that fits a clause counts. The groups that it captures are the entry's text. */
const WORDINGS: Wording[] = [
  wording(
    'language',
    '(?:always )?(?:(?:answer|reply|respond|speak|talk)(?: to)?(?: me)?|write (?:to me|(?:my |all |the )?skills)) (?:only )?in (.+)',
  ),
  wording(
    'language',
    '(?:always write|i (?:prefer|want|like) (?:\\w+ )?(?:answers|replies|responses|skills|explanations))(?: written)? in (.+)',
  ),
  wording(
    'language',
    '(?:總是|总是|都|請|请)*(?:用|使用|以)(.+?)(?:來|来|跟我|和我)?(?:回答|回覆|回复|溝通|沟通|交流|對話|对话)我?',
  ),
  wording('language', '(?:常に|必ず)?(.+?)で(?:答えて|回答して|返答して|話して)(?:ください|下さい)?'),
  wording(
    'language',
    '(?:antworte (?:mir )?(?:bitte )?(?:immer )?auf|réponds(?:-moi)? (?:toujours )?en|responde (?:siempre )?en|responda (?:sempre )?em) (.+)',
  ),
  wording('length', '(?:always )?keep (?:your |the |all |my )?((?:answers|replies|responses|explanations|skills) .+)'),
  wording('length', '(?:always )?be (?:more )?(brief|concise|terse|succinct|thorough|detailed)', 'standing'),

  wording(
    'learning',
    `${I_AM} (?:new to|an? (?:complete |total )?(?:beginner|novice) (?:in|at|with)|(?:just )?learning) (.+)`,
  ),
  wording(
    'learning',
    `i(?:'ve| have) (?:never (?:used|written|worked with)|no experience (?:with|in)) (.+?)(?: before)?`,
  ),
  wording('learning', '我(?:是(.+?)的?(?:新手|初學者|初学者)|[對对](.+?)不太?熟悉?)'),
  wording('expertise', `${I_AM} (?:an expert|experienced|fluent|proficient) (?:in|at|on|with) (.+)`),
  wording(
    'expertise',
    `${I_AM} an? (?:senior|experienced|seasoned|veteran|staff|principal|long.?time) (.+?) ${TRADE}(?: .+)?`,
  ),
  wording('expertise', `${I_AM} an? (.+?) expert`),
  wording(
    'expertise',
    `i(?:'ve| have) (?:been (?:writing|using|doing|programming(?: in)?|working (?:with|in|on))|written|used|worked (?:with|in|on)) (.+?) for (?:${YEARS}|a decade|decades|years)`,
  ),
  wording('expertise', `i(?:'ve| have) ${YEARS}(?: of experience (?:in|with) (.+)| of (.+) experience)`),
  wording('expertise', 'i (?:already )?know (.+?) (?:(?:very |really )?well|inside out)'),
  wording('expertise', '我(?:是(.+?)的?(?:專家|专家)|(?:很熟悉|精通)(.+))'),
  wording(
    'interests',
    `(?:${I_AM} (?:mostly |mainly )?interested in|i care (?:a lot |deeply |most )about) (?!\\w+ing )(.+)`,
  ),

  wording(
    'dislikes',
    `i ${ADVERB}(?:hate|dislike|can't stand|(?:don'?t|do not|no longer) (?:really )?(?:like|prefer)|never (?:want|use)|no longer (?:want|use)|prefer not to(?: use)?) (.+)`,
  ),
  wording(
    'dislikes',
    "(?:i (?:don'?t|do not) (?:want|need)(?: any)?|no(?: more)?) (skills? (?:about|for|on) .+|(?!more |any |new |other )\\S+ skills)",
  ),
  wording('dislikes', `i (?:don'?t|do not) (?:want|use) (?:you to |to )?(?:use |see )?(.+)`, 'standing'),
  wording('dislikes', `(?:never(?: ever)?|(?:don'?t|do not) ever) (?:use (.+)|(${VERB} .+))`, 'order'),
  wording('dislikes', `stop (?:using (.+)|(${GERUND} .+))`, 'order'),
  wording('dislikes', `(?:don'?t|do not) (?:use (.+)|(${VERB} .+))`, 'standing'),
  wording('dislikes', '(?:always avoid|no more) (.+)', 'order'),
  wording('dislikes', '(?:avoid|no) (?!need)(.+)', 'standing'),
  wording('dislikes', '(?:不要|別|别)再?(?:使?用)(.+)', 'standing'),
  wording(
    'dislikes',
    '我(?:很|真的)?(?:不喜[歡欢]|討厭|讨厌)(?:使?用)?(.+)|私は(.+)が嫌いです|ich (?:hasse|mag keine?n?) (.+)|je déteste (.+)|odio (.+)',
  ),
  wording(
    'likes',
    `(?:i ${ADVERB}(?:prefer|like|love)|i always (?:use|want)|my preference is(?: for)?) (?:to use |using |to )?(.+)`,
  ),
  wording('likes', `(?:we )?always (?:(?:use|prefer) (.+)|(${VERB} .+))`, 'order'),
  wording('likes', `(?:(?:use|prefer|i want) (?!to )(.+)|(${VERB} .+))`, 'standing'),
  wording('likes', '(?:使?用)(.+)', 'standing'),
  wording(
    'likes',
    '我(?:比較|比较|更|個人|个人)*(?:喜[歡欢]|偏好|習慣|习惯)(?:使?用)?(.+)|私は(.+)が好きです|ich bevorzuge (.+)|je préfère (.+)|prefiero (.+)|(?:eu )?prefiro (.+)',
  ),
];

const ABOUT_WORDING =
  /\b(?:emojis?|jargon|em.?dash(?:es)?|exclamation|bullets?|numbered|headings?|prose|wording|tone|spelling|passive voice|active voice|imperative|the (?:words?|terms?|phrase)|buzzwords?|filler|preamble|apologi[sz])|表情符[號号]|絵文字/i;
const ABOUT_ANSWERS = /\b(?:answers?|repl(?:y|ies)|responses?|explanations?|skills)\b|回答|回覆|回复/i;

/** The preferences that a prompt states in so many words. When in doubt, it states none. */
export function statementsIn(prompt: string): Statement[] {
  return ownSentences(prompt).flatMap((quote) => {
    if (quote.length > MAX_SENTENCE || PASSING.test(quote)) return [];
    const bare = quote.replace(CLOSER, '');
    const isLasting = bare.search(LASTING) >= 0 || /^(?:always|remember)\b/i.test(bare);
    const clauses = bare.replace(LASTING, '').replace(OPENER, '').split(CLAUSE_END);
    const found = clauses.map((clause) => statementOf(clause.replace(OPENER, '').replace(CLOSER, ''), isLasting));
    // An order that follows other words may be part of a task: "make it retry, and never use the cache".
    return found.flatMap((one) => (one && (found[0] || !one.isOrder) ? { ...one, quote } : []));
  });
}

function statementOf(clause: string, isLasting: boolean): Omit<Statement, 'quote'> | undefined {
  for (const [section, pattern, kind] of WORDINGS) {
    const said = (isLasting || kind !== 'standing') && pattern.exec(clause)?.slice(1).find(Boolean)?.trim();
    if (!said || (section === 'language' && !languageNamed(said))) continue;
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
