import type { Section } from '../../../store/profile.js';

/** `standing` wordings count only in a sentence that says it is meant to last. */
type Wording = [section: Section, pattern: RegExp, kind?: 'order' | 'standing'];

const VERB =
  '(?:use|run|write|ask|answer|reply|respond|commit|push|force.push|explain|add|include|put|keep|test|squash|rebase|merge|mention|say|call|apologi[sz]e|indent|format|prefer|mock|amend|sign|comment|start|end|give)';
const GERUND = '(?:asking|adding|including|explaining|saying|mentioning|apologi[sz]ing)';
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
export const WORDINGS: Wording[] = [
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
    `${I_AM} (?:new to|(?:not (?:very )?|un)familiar with|an? (?:complete |total )?(?:beginner|novice) (?:in|at|with)|(?:just )?learning) (.+)`,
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
  wording(
    'expertise',
    `${I_AM} an? (?:\\S+ ){0,2}${TRADE} with ${YEARS} of (?:experience (?:in|with) )?(.+?)(?: experience)?`,
  ),
  wording('expertise', 'i (?:already )?know (.+?) (?:(?:very |really )?well|inside out)'),
  wording('expertise', '我(?:是(.+?)的?(?:專家|专家)|(?:很熟悉|精通)(.+))'),
  wording(
    'interests',
    `(?:${I_AM} (?:mostly |mainly )?interested in|i (?:work (?:mostly|mainly)|(?:mostly|mainly) work) (?:on|with|in)|i care (?:a lot |deeply |most )about) (?!\\w+ing )(.+)`,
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
  wording('dislikes', `stop (?:using (.+)|(${GERUND} (?!the ).+))`, 'order'),
  wording('dislikes', `(?:don'?t|do not) (?:use (.+)|(${VERB} .+))`, 'standing'),
  wording('dislikes', 'always avoid (.+)', 'order'),
  wording('dislikes', '(?:avoid|no more) (.+)', 'standing'),
  wording('dislikes', '(?:不要|別|别)再?(?:使?用)(.+)', 'standing'),
  wording(
    'dislikes',
    '我(?:很|真的)?(?:不喜[歡欢]|討厭|讨厌)(?:使?用)?(.+)|私は(.+)が嫌いです|ich (?:hasse|mag keine?n?) (.+)|je déteste (.+)|odio (.+)',
  ),
  wording(
    'likes',
    `(?:i ${ADVERB}(?:prefer|like|love)|i always (?:use|want)|my preference is(?: for)?) (?:to use |using |to |that you |(?:it )?when you )?(.+)`,
  ),
  wording('likes', `(?:we )?always (?:(?:use|prefer) (.+)|(${VERB} .+))`, 'order'),
  wording('likes', `(?:(?:use|prefer|i want|i(?:'d| would) (?:prefer|like)) (?!to )(.+)|(${VERB} .+))`, 'standing'),
  wording('likes', '(?:使?用)(.+)', 'standing'),
  wording(
    'likes',
    '我(?:比較|比较|更|個人|个人)*(?:喜[歡欢]|偏好|習慣|习惯)(?:使?用)?(.+)|私は(.+)が好きです|ich bevorzuge (.+)|je préfère (.+)|prefiero (.+)|(?:eu )?prefiro (.+)',
  ),
];
