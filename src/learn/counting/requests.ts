import { addTo, groupBy, uniqueBy } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { isCommonProgram, takesSubcommand } from '../../common/shell/programs.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import { type CommandPart, type History, typedSighting } from '../history.js';
import { usualForm } from './habits.js';
import { type Counted, commonestFirst, counting } from './signal.js';

/** Words that the person keeps typing, and that the same work keeps following. */
export interface RecurringRequest extends Counted {
  kind: 'request';
  phrase: string;
  episodes: Episode[];
  /** In their usual order. None when the work that follows varies. */
  commands: string[];
}

const MIN_CONVERSATIONS = 3;
const MAX_REQUEST = 300;
const [MIN_WORDS, MAX_WORDS] = [2, 8];
const SHARE_OF_REQUEST = 0.25;
/** A shorter one is a go-ahead, and means something else each time. */
const MIN_PROMPT_BYTES = 16;
const USUAL = 0.6;
/** A step that is this much likelier after the words than elsewhere belongs to them. */
const TELLING_RATIO = 3;
const MAX_COMMANDS = 8;

export function recurringRequests(history: History): RecurringRequest[] {
  const asked = history.episodes.filter(
    ({ request, steps }) => request && !request.startsWith('/') && steps.length > 0,
  );
  const byPhrase = new Map<string, Episode[]>();
  for (const episode of asked) for (const phrase of phrasesIn(episode.request)) addTo(byPhrase, phrase, episode);
  const phrases = [...byPhrase]
    .filter(([phrase, episodes]) => episodes.length >= MIN_CONVERSATIONS && isMuchOf(phrase, episodes))
    .sort(([a, some], [b, others]) => others.length * Math.sqrt(b.length) - some.length * Math.sqrt(a.length));

  const work = new Map(history.episodes.map((episode) => [episode, workIn(history, episode)]));
  const everywhere = groupBy([...work.values()].flat(), ({ key }) => key);
  const taken = new Set<Episode>();
  const found = phrases.flatMap(([phrase, episodes]) => {
    if (2 * episodes.filter((episode) => taken.has(episode)).length >= episodes.length) return [];
    const steps = episodes.flatMap((episode) =>
      (work.get(episode) ?? []).map((part, at, all) => ({ part, place: at / all.length })),
    );
    const usual = [...groupBy(steps, ({ part }) => part.key)].filter(
      ([, own]) => own.length >= USUAL * episodes.length,
    );
    const others = Math.max(1, work.size - episodes.length);
    const isTelling = usual.some(([key, own]) => {
      const elsewhere = (everywhere.get(key)?.length ?? 0) - own.length;
      // Plain work with files and version control is the same in every project.
      const [program = ''] = key.split(' ');
      const isPlain =
        /\bgit\b/.test(key) || (isCommonProgram(program) && !takesSubcommand(program) && !/\.\w+$/.test(key));
      return !isPlain && own.length / episodes.length >= (TELLING_RATIO * elsewhere) / others;
    });
    const counted = counting(
      `request ${phrase}`,
      episodes.map((episode) => typedSighting(episode, cut(oneLine(episode.request), 120))),
    );
    if (!isTelling || counted.conversations < MIN_CONVERSATIONS) return [];
    for (const episode of episodes) taken.add(episode);
    const placeOf = (own: typeof steps): number => own.reduce((total, { place }) => total + place, 0) / own.length;
    const commands = usual
      .sort(([, a], [, b]) => placeOf(a) - placeOf(b))
      .slice(0, MAX_COMMANDS)
      .map(([, own]) => usualForm(own.map(({ part }) => part)));
    return [{ kind: 'request' as const, phrase, episodes, commands, ...counted }];
  });
  return commonestFirst([...found, ...repeatedPrompts(history.episodes.filter((episode) => !taken.has(episode)))]);
}

/** Whole prompts that keep being typed, whatever follows them. */
function repeatedPrompts(episodes: Episode[]): RecurringRequest[] {
  const typed = episodes.filter(
    ({ request }) => !request.startsWith('/') && Buffer.byteLength(request) >= MIN_PROMPT_BYTES,
  );
  return [...groupBy(typed, ({ request }) => plainWords(request))].flatMap(([words, same]) => {
    const phrase = cut(oneLine(same[0]?.request ?? ''), MAX_REQUEST);
    const counted = counting(
      `prompt ${words}`,
      same.map((episode) => typedSighting(episode, phrase)),
    );
    return counted.conversations < MIN_CONVERSATIONS
      ? []
      : [{ kind: 'request' as const, phrase, episodes: same, commands: [], ...counted }];
  });
}

/** Two words that many a sentence has, such as "it to", are not what was asked. */
function isMuchOf(phrase: string, episodes: Episode[]): boolean {
  return (
    2 * episodes.filter(({ request }) => phrase.length >= SHARE_OF_REQUEST * request.length).length >= episodes.length
  );
}

/** Each run of words in a short request. In a script without spaces, two characters count as a word. */
function phrasesIn(request: string): Set<string> {
  const phrases = new Set<string>();
  if (request.length > MAX_REQUEST) return phrases;
  const text = request.toLowerCase().replace(/[^\S\n]+/g, ' ');
  const words = [
    ...text.matchAll(
      /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu,
    ),
  ];
  for (const [from, first] of words.entries()) {
    for (const [count, last] of words.slice(from, from + MAX_WORDS).entries()) {
      const phrase = text.slice(first.index, last.index + last[0].length);
      if (/[\n.,:;!?。，：]/.test(phrase)) break;
      const isEnough = phrase.includes(' ') ? count + 1 >= MIN_WORDS : count + 1 >= 2 * MIN_WORDS;
      // A phrase that stops at a word as short as "a" is not finished.
      const isFinished = !/^[a-z]{1,2}$/.test(last[0]) || from + count + 1 === words.length;
      if ((isEnough && isFinished) || count + 1 === words.length) phrases.add(phrase);
    }
  }
  return phrases;
}

/** The commands that did not fail, each where it last ran. */
function workIn(history: History, { steps }: Episode): CommandPart[] {
  const parts = steps.flatMap((step) =>
    step.outcome === 'ok' || step.outcome === 'unknown' ? history.partsOf(step) : [],
  );
  return uniqueBy(parts.filter(({ looks }) => !looks).reverse(), ({ key }) => key).reverse();
}
