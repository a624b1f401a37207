import { groupBy, tally, unique, uniqueBy } from '../common/collections.js';
import type { Episode } from '../common/events.js';
import { termsOf, wordsOf, writingSystemOf } from '../common/similarity/terms.js';
import { oneLine } from '../common/text/cut.js';
import { VERBS } from '../learn/mine/requests/clauses.js';
import { termsIn } from '../learn/mine/requests/terms.js';
import type { Candidate } from '../learn/mine/types.js';
import { plain } from './markdown.js';
import { sentencesOf, standingPartOf, wordsAt } from './sentences.js';

const MAX_ASK = 56;
const MAX_TRIGGERS = 3;
const MAX_REMARK = 150;
const LEAD_IN =
  /^(?:(?:ok|now|also|then|please|just|i think|let['’]?s|(?:can|could|would) you|(?:i|we|you)(?: also)? (?:need|want|have) to|(?:we|you) should)[, ]+|[请請]|[帮幫]我)+/i;
const COURTESY = /(?:,? (?:please|again|too|as well|now)|[.!。！])+$/i;
const UNFINISHED = /\b(?:is|are|be|have|has|want|need|try|how|what|and|or)$/i;
const QUALIFIER = / (?:with|in|if|for|to|on|from|after|before|when|as necessary)\b|[,，：(（]|: /gi;

/**
 * How the person asks for a job, without the details of any one day. The usual way is first, and each writing system
 * that they used gets a place before any gets a second.
 */
export function asksOf(candidates: Candidate[], episodes: Episode[]): string[] {
  const requests = new Map(episodes.map(({ id, request }) => [id, request]));
  const said = candidates.flatMap(({ occurrences }) =>
    occurrences.flatMap((occurrence) => wordsAt(occurrence, requests.get(occurrence.episode))),
  );
  const named = candidates.flatMap(({ kind, phrases }) => (kind === 'workflow' ? [] : phrases));
  const bySystem = [...groupBy([...named, ...said], writingSystemOf)].map(([system, all]) =>
    waysToAsk(
      all,
      named.find((phrase) => writingSystemOf(phrase) === system),
      said.filter((text) => writingSystemOf(text) === system),
    ),
  );
  const leaders = bySystem.flatMap((ways) => ways.slice(0, 1));
  return unique([...leaders, ...bySystem.flat()]).slice(0, Math.max(MAX_TRIGGERS, leaders.length));
}

/** The person's sentences about a job that were meant to last, latest first. */
export function remarksOf({ occurrences, phrases }: Candidate, episodes: Episode[]): string[] {
  const usual = termsOf(phrases[0] ?? '');
  const requests = new Map(episodes.map(({ id, request }) => [id, request]));
  const remarks = occurrences.toReversed().flatMap(({ quote, episode }) => {
    const isAboutIt = (sentence: string): boolean =>
      plain(sentence).includes(plain(quote ?? '')) ||
      (usual.length > 1 && usual.every((term) => termsOf(sentence).includes(term)));
    return sentencesOf((quote && requests.get(episode)) || '')
      .map(oneLine)
      .filter((sentence) => isAboutIt(sentence) && !sentence.endsWith(':'))
      .flatMap((sentence) => standingPartOf(sentence) ?? []);
  });
  return uniqueBy(remarks, wording).filter((remark) => remark.length <= MAX_REMARK);
}

/** `usual` is the miner's choice, which a workflow lacks: it may follow all sorts of requests. */
function waysToAsk(all: string[], usual: string | undefined, said: string[]): string[] {
  const counts = new Map(tally(said.flatMap((text) => unique(wordsOf(text)))));
  const gist = (text: string): string => gistOf(text, (word) => 2 * (counts.get(word) ?? 0) >= said.length);
  const timesSaid = new Map(tally(said.map(gist).map(wording)));
  const times = (ask: string): number => timesSaid.get(wording(ask)) ?? 0;
  const asks = uniqueBy(all.map(gist), wording)
    .filter((ask) => ask.length <= MAX_ASK && /^\p{L}/u.test(ask) && !/[@#]/.test(ask) && wording(ask))
    .sort((a, b) => times(b) - times(a) || a.length - b.length);
  const isHabit = (ask: string): boolean => times(ask) > 1 && 4 * times(ask) >= said.length;
  const first = asks.find((ask) => usual && wording(ask) === wording(gist(usual))) ?? asks.find(isHabit);
  if (!first) return [];
  const isOtherWay = (ask: string): boolean =>
    !termsOf(first).every((term) => termsOf(ask).includes(term)) && (isHabit(ask) || isSameAsk(ask, first));
  return [first, ...asks.filter(isOtherWay)];
}

/** "Please add a migration for the isbn column" is "add a migration", unless it is mostly for that column. */
function gistOf(text: string, isUsualWord: (word: string) => boolean): string {
  const ask = plain(text).replace(LEAD_IN, '').replace(COURTESY, '');
  const detail = [...ask.matchAll(QUALIFIER)].find(
    ({ index }) =>
      termsOf(ask.slice(0, index)).length > 1 &&
      !UNFINISHED.test(ask.slice(0, index)) &&
      !wordsOf(ask.slice(index)).every(isUsualWord),
  );
  return ask.slice(0, detail?.index);
}

/** Of the same thing and nothing else, though perhaps with another verb. */
function isSameAsk(ask: string, usual: string): boolean {
  const known = termsIn(usual);
  const terms = termsIn(ask);
  const isAboutIt = terms.some((term) => known.includes(term) && !VERBS.has(term));
  const isMakingIt = (term: string): boolean => termsIn('add create generate open write cut').includes(term);
  const isKnown = (term: string, index: number): boolean =>
    known.includes(term) || (index === 0 && isMakingIt(term) && known.some(isMakingIt));
  return terms.length > 1 && isAboutIt && terms.every(isKnown) && !/^(?:i|we|you|it|the)\b/i.test(ask);
}

/** Equal for texts that differ only in grammar. */
function wording(text: string): string {
  return unique(termsOf(text)).sort().join(' ');
}
