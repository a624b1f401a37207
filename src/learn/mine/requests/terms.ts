import { wordSet } from '../../../common/text/word-set.js';

/** Grammar, politeness, and words that fit any request. */
const FILLER =
  wordSet(`a about above actually after afterwards again ahead all already also always am an and any anything are as
  at back be because been before being both but by can cannot cant could current currently did didnt do does doesnt doing dont
  double each else even everything feel first for free from get give go going good got great had has have he her here him his
  how i id if ill im in instead into is isnt it its ive just keep know last later latest let lets like ll look looks made make
  many may maybe me mind more most much must my necessary need needs never new next nice no not now of off ok okay on once one
  only or other our out over please pls properly really recent remember right said same say see seems should shouldnt so some
  something still stop stuff such sure take tell than thank thanks that thats the their them then there these they thing things
  think this those though through time to told too try two up us use using ve very via want wanted was wasnt way we well were
  what whats when where whether which while who why will with without wont work working works would wrong yeah yes yet you your
  change changes changed code file files issue issues problem problems implement following forgot forget leave revert undo hm hmm nope u ur urself yourself n w
  error errors bug bugs md json yml yaml ts tsx js py rb rs kt java swift
  der die das den dem und ist nicht bitte ein eine mit auf für zu noch auch mal ich du wir es im in geht immer schon wieder fehler kannst nochmal le la les un une et de des du pas est pour que
  el los las por favor para con una del em não os um
  的 了 是 我 你 我們 我们 幫 帮 幫我 帮我 請 请 一下 把 在 有 沒有 没有 這 这 這個 这个 那 那個 那个 就 也 都 要 不要 不 還是 还是 可以 然後 然后 現在 现在
  嗎 吗 吧 呢 和 跟 再 先 個 个 到 會 会 它 什麼 什么 怎麼 怎么 如果 因為 因为 所以 但是 應該 应该 問題 问题 看 看看 好 用 做 給 给 一個 一个 之後 之后
  這樣 这样 好像 感覺 感觉 目前 不是 不行 一樣 一样 記得 记得 别 別 下 上 中 我想 我的 願 お願い 下さい エラー バグ 一度 錯誤 错误`);

/** Spellings of one thing. */
const SYNONYMS: [RegExp, string][] = [
  [/\b(?:pull|merge)[ -]requests?\b|\bprs\b/g, 'pr'],
  [/\bgithub actions?\b|\bci\/cd\b/g, 'ci'],
  [/\bdocumentation\b|\bdocs\b/g, 'doc'],
  [/\bfail(?:ures?|s|ed|ing)\b|\bbroken\b/g, 'fail'],
  [
    /\b(?:review(?:er'?s?)?|pr) (?:comments?|feedback)|\b(?:comments?|feedback) (?:from|on) (?:the )?(?:review|pr)\b/g,
    'review comment',
  ],
  [/\bchange[ -](log|set)/g, 'change$1'],
  [/\brelease ?notes?\b/g, 'releasenote'],
];

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+/gu;
const GRAMMAR_ONLY = /^\p{sc=Hiragana}+$|^.$/u;
const WORD = /[\p{L}\p{M}][\p{L}\p{M}\p{N}]*/gu;
const MIN_TYPO_LENGTH = 5;

let segmenter: Intl.Segmenter | undefined;

/** The distinct stems of a text's telling words, in any language. */
export function termsIn(text: string): string[] {
  let plain = text.normalize('NFKC').toLowerCase().replace(/['’]/g, '');
  for (const [pattern, name] of SYNONYMS) plain = plain.replace(pattern, name);
  const words = plain.replace(UNSPACED, segmented).match(WORD) ?? [];
  return [...new Set(words.filter((word) => !FILLER.has(word) && !GRAMMAR_ONLY.test(word)).map(stem))];
}

/** Maps each word that was typed once to a common one a letter away, such as `changset` to `changeset`. */
export function typoMender(counts: Map<string, number>): (term: string) => string {
  const common = new Map<string, string>();
  for (const [term, count] of counts) {
    if (count >= 3 && term.length >= MIN_TYPO_LENGTH) for (const near of nearSpellings(term)) common.set(near, term);
  }
  return (term: string): string => {
    if ((counts.get(term) ?? 0) > 1 || term.length < MIN_TYPO_LENGTH) return term;
    const meant = nearSpellings(term)
      .map((near) => common.get(near))
      .find((word) => word?.[0] === term[0]);
    return meant ?? term;
  };
}

export function stem(word: string): string {
  if (word.length < 4) return word;
  return word
    .replace(/ies$/, 'y')
    .replace(/([^su])s$/, '$1')
    .replace(/(?<=....)(?:ment|ion)$|(?<=...)(?:ing|ed)$/, '')
    .replace(/(?<=...)e$/, '')
    .replace(/([^sl])\1$/, '$1');
}

function segmented(run: string): string {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  return ` ${Array.from(segmenter.segment(run), ({ segment }) => segment).join(' ')} `;
}

function nearSpellings(term: string): string[] {
  return [term, ...Array.from(term, (_, index) => term.slice(0, index) + term.slice(index + 1))];
}
