import { groupBy, tally, unique, uniqueBy } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { termsOf, writingSystemOf } from '../../common/similarity/terms.js';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { VERBS } from '../../learn/mine/requests/clauses.js';
import type { Candidate, Failure } from '../../learn/mine/types.js';
import { isStanding, sentencesOf, wordsAt } from '../sentences.js';
import { brief, code, commandText, field, lines, quoted } from './format.js';

type Episodes = ReadonlyMap<string, Episode>;

const MAX_ASKS = 5;
const MAX_TYPED = 8;
const MAX_LISTED = 10;
const MAX_FAILING = 3;
const WHOLE_PROMPT = 220;
/** A lesson with no more words of its own than this only says the title again. */
const RESTATING_TERMS = 2;

/** A candidate in brief. Nothing when none of its episodes may be sent. */
export function summaryOf(candidate: Candidate, episodes: Episodes): string | undefined {
  const { kind, lesson, commands, files, failure, wantedName, occurrences, conversations, ready } = candidate;
  const sendable = occurrences.filter(({ episode }) => episodes.has(episode));
  const last = sendable.at(-1);
  if (!last) return undefined;
  const count = `${counted(occurrences.length, 'time')} in ${counted(conversations, 'conversation')}`;
  const heading = `## ${kind}${ready ? '' : ' (weak evidence)'}, ${count}, last on ${isoDate(last.at)}`;
  // The miner's words may come from any occurrence, so they are left out unless all of them may be sent.
  if (sendable.length < occurrences.length) return `${heading} (${candidate.id})`;

  // The survey's title is a model's opinion, which the writer and the review must not take for evidence.
  const title = candidate.foundBy === 'survey' && !failure ? candidate.id : candidate.title;
  const named = new Set(termsOf(`${title} ${failure?.error ?? ''}`));
  const isNews = unique(termsOf(lesson ?? '')).filter((term) => !named.has(term)).length > RESTATING_TERMS;
  return lines([
    `${heading}: ${brief(title, 140)}`,
    field('wanted name', wantedName),
    field(
      'suggested lesson',
      isNews && kind !== 'request' && (ready || kind !== 'correction') && lesson && brief(lesson, 300),
    ),
    field('asked as', waysOfAsking(candidate, episodes)),
    field('usual commands', failure?.cure ? [] : commands.slice(0, MAX_LISTED).map(code)),
    field('files changed', files.slice(0, MAX_LISTED).map(code)),
    failure && failureLines(candidate, failure, episodes),
  ]);
}

/** What the person said around a candidate's quotes: rules that were meant to last first, then the latest. */
export function typedLines({ phrases, occurrences }: Candidate, episodes: Episodes): string[] {
  const usual = uniqueBy(phrases, writingSystemOf);
  const subject = new Set(usual.flatMap(termsOf).filter((term) => !VERBS.has(term)));
  const isOnSubject = (quote: string): boolean =>
    subject.size === 0 || termsOf(quote).some((term) => subject.has(term));
  const said = occurrences.toReversed().flatMap(({ quote, episode }) => {
    const request = episodes.get(episode)?.request;
    if (!quote || !request || !isOnSubject(quote)) return [];
    const around = sentencesOf(request).filter((sentence) => sentence.includes(quote) || isStanding(sentence));
    return request.length <= WHOLE_PROMPT ? request : around.join(' ') || quote;
  });
  const shownAlready = occurrences.every(({ episode }) => episodes.has(episode)) ? usual.map(wordingOf) : [];
  return uniqueBy(said, wordingOf)
    .filter((text) => !shownAlready.includes(wordingOf(text)))
    .sort((a, b) => Number(isStanding(b)) - Number(isStanding(a)))
    .slice(0, MAX_TYPED)
    .map((text) => field('typed', quoted(text, 300)));
}

/** The usual wording in each writing system, and any other that was said more than once. */
function waysOfAsking({ kind, wantedName, phrases, occurrences }: Candidate, episodes: Episodes): string[] {
  if (kind === 'pitfall' && !wantedName) return [];
  const quotes = occurrences.toReversed().flatMap((one) => wordsAt(one, episodes.get(one.episode)?.request));
  const times = new Map(tally(quotes.map(wordingOf)));
  const timesOf = (text: string): number => times.get(wordingOf(text)) ?? 0;
  const all = uniqueBy([...phrases, ...quotes], wordingOf);
  // A workflow may follow all sorts of requests, so one that was made once is no way to ask for it.
  const leaders = phrases.length > 0 ? uniqueBy(all, writingSystemOf) : [];
  const others = all.filter((text) => timesOf(text) > 1 || quotes.length === 0);
  return unique([...leaders, ...others.sort((a, b) => timesOf(b) - timesOf(a))])
    .slice(0, Math.max(MAX_ASKS, leaders.length))
    .map((text) => `${quoted(text, 100)}${timesOf(text) > 1 ? ` ×${timesOf(text)}` : ''}`);
}

function wordingOf(text: string): string {
  return termsOf(text).join(' ') || text;
}

function failureLines({ occurrences }: Candidate, { error, cure }: Failure, episodes: Episodes): string {
  const failed = occurrences.flatMap(({ episode, events: [id] }) => {
    const step = episodes.get(episode)?.steps.find((one) => one.id === id);
    return step?.kind === 'command' ? commandText(step.command) : [];
  });
  const failing = [...groupBy(failed, (command) => command)]
    .sort(([, a], [, b]) => b.length - a.length)
    .filter(([, runs]) => runs.length > 1);
  const how = cure?.how === 'instead' ? 'run instead' : 'run first, then retry';
  return lines([
    field('error', code(error)),
    field(
      'failed',
      failing.slice(0, MAX_FAILING).map(([command, runs]) => `${command} ×${runs.length}`),
    ),
    cure &&
      `cure: ${cure.commands.map(code).join(', ')} (${how}; worked in ${counted(cure.conversations, 'conversation')})`,
  ]);
}
