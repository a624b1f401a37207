import { tally, unique, uniqueBy } from '../../../common/collections.js';
import { oneLine } from '../../../common/text/cut.js';
import { wordSet } from '../../../common/text/word-set.js';
import type { Work } from '../work/work.js';
import { stem, termsIn, typoMender } from './terms.js';

/** One thing that the person asked for or objected to. A standing request is often the tail of another prompt. */
export interface Clause {
  text: string;
  terms: string[];
  /** It objects, or reminds. */
  isCorrective: boolean;
  /** It questions what was done, or says that it happened again. */
  isChallenge: boolean;
  /** It comes after work that should have included it: "also…", "…as well". */
  isAddOn: boolean;
  /** It closes a longer prompt, as a standing instruction does. */
  isRider: boolean;
}

export type Asked = Clause & { work: Work };

export const DONE_BY_SKILL = 'An installed skill or command already does this.';

const MAX_TERMS = 12;
const MAX_CLAUSE = 200;
const MAX_WORDINGS = 5;
const MAX_WORDING = 70;
// Output that was pasted starts with a line like these, and runs to the next blank line.
const PASTED =
  /^[ \t]*(?:[$>[{}<|•✓✗×\p{Extended_Pictographic}]|at \S+ \(|\d[\d/:.-]{4}|\w*(?:error|warning)\w*:|@[\w/-]+:).*(?:\n.*\S.*)*/gimu;
const CUT_SENTENCE = /[^.!?。！？\n]*…\n…[^.!?。！？\n]*/;
const SENTENCE_END = /(?<=\S[.!?;])\s+|[。！？；\n]/;
const CLAUSE_END =
  /,? (?:and then|and also|and|then|after that|but)\b |, |，|、|然後|然后|並且|并且|順便|顺便|另外|そして|それから/i;
const CORRECTIVE =
  /^(?:no|nope|wrong|stop|wait)\b[,.! ]|(?<!\b(?:i|we|they|it) )\b(?:don'?t|do not)\b|\b(?:never|always|instead|rather than|told you|i said|forgot|remember|didn'?t (?:we|you|i)|you (?:did not|didn'?t|should|must)|shouldn'?t|we (?:only|use)|stop \w+ing)\b|\w, not \w|^use \S+ not |不要|別再|别再|别用|別用|不准|不能用|不對|不对|記得|记得|忘了|漏了|說過|说过|一律|應該要|应该要|ないで|じゃなく|ではなく|違う|忘れ|必ず|禁止|\b(?:nicht|niemals|immer|jamais|toujours|nunca|siempre)\b/i;
// A question, a story or a bare file name.
const NO_ORDER =
  /[?？]$|^(?:why|what'?s?|how|where'?s?|when|is|are|does|did|was)\b|\b(?:did not|can'?t|just \w+ed)\b|#\d|^[(@]/i;
const LEAD_IN =
  /^(?:(?:yes|also|please|i think|(?:can|could|would) you|(?:we|you|i) (?:also )?(?:need|have|want) to),? )+/i;
const CHALLENGE = new RegExp(
  [
    "^(?:why|no \\w|nope|use \\S+|hm+\\b|where'?s|did (?:you|u) )",
    '\\b(?:why (?:is|are|did|do)|again|every time|get rid of|we have|should|belongs?|missing)\\b',
    '\\b(?:warum|wieder|vergessen|kein|fehl[te]|otra vez|falta|olvid|pourquoi|encore|manque|oubli|esquec|de novo)',
    'por qué|déjà|また|なんで|なぜ|じゃない|使って|又|為什麼|为什么|怎麼|怎么|말고|하지 ?마|빠졌|왜 |또 |опять|забыл|почему',
  ].join('|'),
  'i',
);
const ADD_ON = /\b(?:also|as well|too)\b|\band (?:update|add|mark|run)\b|也要|順便|顺便|一併|一并/i;

/** Asking for these teaches nothing: any agent knows how. */
export const EVERYDAY_TERMS =
  stems(`commit push pull rebase merge branch main master git stage stash amend remote origin
  conflict continue plan explain show read 提交 推送 コミット プッシュ 繼續 继续`);

/** What people ask to have done. A verb alone names no job. */
export const VERBS =
  stems(`fix update add create run delete remove mark write check generate open bump build rebuild regenerate
  address resolve clean verify review test deploy release publish restart sync translate refactor investigate analyze analyse
  ensure find move rename set put start apply edit fail prepare cut ship install upgrade
  beheben prüfen ändern corrige corriger vérifie ajoute arregla revisa añade 수정 확인 추가 исправь проверь добавь
  更新 修正 修復 修复 新增 添加 刪除 删除 執行 执行 运行 檢查 检查 確認 确认 部署 發布 发布 生成 建立 创建 整理 追加 作成 削除 実行 デプロイ リリース レビュー`);

/** The clauses of all that was typed in a project, with slips of the finger mended. */
export function clausesIn(works: Work[]): Asked[] {
  const known = new Map<string, Clause[]>();
  const asked = works.flatMap((work) => {
    const { request } = work.episode;
    const clauses = known.get(request) ?? clausesOf(request);
    known.set(request, clauses);
    return clauses.map((clause) => ({ ...clause, isAddOn: clause.isAddOn && work.previous !== undefined, work }));
  });
  const mend = typoMender(new Map(tally(asked.flatMap(({ terms }) => terms))));
  for (const clause of asked) clause.terms = [...new Set(clause.terms.map(mend))];
  return asked;
}

/** Corrections come as objections, as reminders, or as add-ons to work that should have included them. */
export function isCorrection(clauses: Clause[]): boolean {
  const share = (test: (clause: Clause) => boolean): number => clauses.filter(test).length / clauses.length;
  return (
    share(({ isCorrective }) => isCorrective) >= 0.3 ||
    share(({ isCorrective, isAddOn }) => isCorrective || isAddOn) >= 0.5
  );
}

/** The usual wording first, then one in each other writing system, then the other wordings. */
export function wordingsOf(texts: string[]): string[] {
  const counts = new Map(tally(texts.map((text) => text.toLowerCase())));
  const countOf = (text: string): number => counts.get(text.toLowerCase()) ?? 0;
  const terms = new Map([...counts.keys()].map((text) => [text, termsIn(text)]));
  const usage = new Map(tally(texts.flatMap((text) => terms.get(text.toLowerCase()) ?? [])));
  // Among wordings typed equally often, the one made of the commonest words.
  const typicality = (text: string): number => {
    const own = terms.get(text.toLowerCase()) ?? [];
    return (
      (own.reduce((total, term) => total + (usage.get(term) ?? 0), 0) / (own.length + 1)) *
        (own.some((term) => VERBS.has(term)) ? 1.5 : 1) -
      text.length / 100
    );
  };
  const ranked = uniqueBy(texts, (text) => terms.get(text.toLowerCase())?.join(' ')).sort(
    (a, b) => typicality(b) * Math.sqrt(countOf(b)) - typicality(a) * Math.sqrt(countOf(a)),
  );
  const openings = new Map(tally(texts.map((text) => terms.get(text.toLowerCase())?.[0])));
  // A wording typed once may be another request about the same thing, unless it opens as others do.
  const isOrder = (text: string): boolean => {
    const [first, second] = terms.get(text.toLowerCase()) ?? [];
    const opensAlike = scriptOf(text) >= 0 || (VERBS.has(first ?? '') && (openings.get(first) ?? 0) > 1);
    return opensAlike && second !== undefined && text.length <= MAX_WORDING && !NO_ORDER.test(text);
  };
  const asking = ranked.filter((text) => (countOf(text) > 1 && !text.startsWith('@')) || isOrder(text));
  const firsts = uniqueBy([...ranked.filter((text) => !NO_ORDER.test(text)), ...ranked], scriptOf);
  return unique([...firsts, ...asking].map((text) => text.replace(LEAD_IN, '') || text)).slice(0, MAX_WORDINGS);
}

/** `wordings`, and one of `more` in each writing system that they lack. */
export function withOtherScripts(wordings: string[], more: string[]): string[] {
  return unique([...wordings, ...uniqueBy([...wordings, ...more], scriptOf)]);
}

/** A prompt without what was pasted into it. */
export function ownWords(request: string): string {
  return request
    .replace(/```[\s\S]*?(?:```|$)/g, '\n')
    .replace(/\\$/gm, '')
    .replace(PASTED, (pasted, at) => (at === 0 && !pasted.includes('\n') ? pasted : ''))
    .replace(CUT_SENTENCE, '');
}

function clausesOf(request: string): Clause[] {
  if (request.startsWith('/')) return [];
  const sentences = ownWords(request)
    .split(SENTENCE_END)
    .filter((sentence) => sentence.trim());
  return sentences.flatMap((sentence, index) => {
    const isRider = index > 0 && index >= sentences.length - 2;
    const isCorrective = CORRECTIVE.test(sentence.trim());
    const isAddOn = ADD_ON.test(sentence);
    const isChallenge = CHALLENGE.test(request.length <= MAX_CLAUSE ? request : sentence);
    // A correction needs both its halves: "use this, not that".
    return (isCorrective && sentence.length < MAX_CLAUSE / 2 ? [sentence] : sentence.split(CLAUSE_END))
      .map((part) =>
        oneLine(part).replace(/^(?:[-*] |\d[.)] |(?:okay|ok|great|and|then|now|so)\b[, ]*)+|[.\\\s]+$/gi, ''),
      )
      .filter((text) => text.length <= MAX_CLAUSE)
      .map((text) => ({
        text,
        terms: termsIn(text.replace(/https?:\S+/g, '')),
        isCorrective,
        isChallenge,
        isAddOn,
        isRider,
      }))
      .filter(({ terms }) => terms.length > 0 && terms.length <= MAX_TERMS);
  });
}

function scriptOf(text: string): number {
  return [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, /\p{sc=Han}/u, /\p{sc=Hangul}/u, /\p{sc=Cyrillic}/u].findIndex(
    (script) => script.test(text),
  );
}

function stems(list: string): ReadonlySet<string> {
  return new Set([...wordSet(list)].map(stem));
}
