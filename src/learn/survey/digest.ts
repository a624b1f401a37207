import { groupBy, sum, takeWithin, tally, unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { termsOf } from '../../common/similarity/terms.js';
import { cut } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import type { Signal } from '../counting/count.js';
import { describeSignal, describeStep, quoted } from '../describe.js';
import type { History } from '../history.js';

/** What the model is shown of a project, and what each reference in it stands for. */
export interface Digest {
  text: string;
  signals: Map<string, Signal>;
  /** A prompt stands for every episode that began with the same words. */
  prompts: Map<string, Episode[]>;
  /** The conversations whose unread prompts are all in it. */
  conversations: string[];
}

export interface Material {
  history: History;
  /** Those that are due, each with the id of the lesson that already accounts for it. */
  signals: { signal: Signal; known?: string }[];
  /** How many have something unread. */
  conversations: number;
  /** Episodes that the model has not read. */
  unread: Episode[];
  /** Episodes that it has read and that no lesson cites. */
  uncited: Episode[];
}

/** Each section's heading, its references' letter, and the share of the room that it may take. */
const SECTIONS: Record<Signal['kind'], [string, string, number]> = {
  nomination: ['Nominations', 'n', 0.3],
  failure: ['Errors that come back', 'f', 0.42],
  request: ['Requests in the same words', 'q', 0.04],
  command: ['Commands that recur', 'r', 0.1],
  edit: ['Files that keep changing', 'e', 0.03],
};
/** The first of these at which all prompts fit is used. */
const PROMPT_LENGTHS = [420, 300, 220, 160, 120];
/** A prompt this short often means nothing without what it answered. */
const SHORT_PROMPT = 100;
const BYTES = { least: 5000, conversation: 1200, prompt: 230, earlier: 1500 };
const STEPS_NAMED = 4;

export function digestOf(material: Material, most: number): Digest {
  const { history, unread } = material;
  const byConversation = [...groupBy(unread, ({ conversation }) => conversation).values()].reverse();
  // A night costs what is new in it. What was counted and finds no room stays due.
  const scale = Math.min(most, BYTES.least + BYTES.conversation * material.conversations);
  const room = Math.min(most, 0.6 * scale + BYTES.earlier + BYTES.prompt * unread.length);
  const digest: Digest = { text: '', signals: new Map(), prompts: new Map(), conversations: [] };
  const sections = Object.entries(SECTIONS).map(([kind, [heading, letter, share]]) => {
    const lines: string[] = [];
    let left = share * (kind === 'nomination' ? most : scale);
    for (const { signal, known } of material.signals.filter((due) => due.signal.kind === kind)) {
      const reference = `${letter}${lines.length + 1}`;
      const text = `${reference}${known ? ` (known as ${known})` : ''} ${describeSignal(history, signal)}`;
      left -= Buffer.byteLength(text);
      if (left < 0 && lines.length > 0) break;
      lines.push(text);
      digest.signals.set(reference, signal);
    }
    return section(heading, lines);
  });

  const used = Buffer.byteLength(sections.join('')) + BYTES.earlier;
  const left = Math.min(most - used, Math.max(room - used, BYTES.prompt * unread.length));
  const sameWords = groupBy(history.episodes, wordsOf);
  const sizeOf = (lines: string[]): number => Buffer.byteLength(lines.join('\n')) + 2;
  const render = (conversations: Episode[][], length: number): string[][] => {
    digest.prompts.clear();
    const shown = new Set<Episode[] | undefined>();
    let size = 0;
    return conversations.flatMap((episodes, at) => {
      // A backlog can be a hundred times what fits.
      if (at > 0 && size > left) return [];
      const lines = episodes.flatMap((episode) => {
        const same = sameWords.get(wordsOf(episode));
        if (!same || shown.has(same) || !(episode.request || episode.topic)) return [];
        shown.add(same);
        return promptLine(history, digest, episode, same, length);
      });
      size += sizeOf(lines);
      return [lines];
    });
  };
  const length =
    PROMPT_LENGTHS.find((each) => sum(render(byConversation, each).map(sizeOf)) <= left) ?? PROMPT_LENGTHS.at(-2) ?? 0;
  // Newest first. The first always goes, as far as it fits, so that no conversation blocks the rest.
  const fitting = takeWithin(render(byConversation, length), left, sizeOf);
  const taken = byConversation.slice(0, Math.max(1, fitting.length));
  const typed = cut(
    render(taken, length)
      .flatMap((lines) => (lines.length > 0 ? lines.join('\n') : []))
      .join('\n\n'),
    Math.max(left, 1000),
  );
  digest.conversations = taken.map(([first]) => first?.conversation ?? '');

  const earlier: string[] = [];
  const isShown = new Set([...digest.prompts.values()].flat());
  for (const episode of likeliest(
    material.uncited.filter((one) => !isShown.has(one)),
    taken.flat(),
  )) {
    if (sizeOf(earlier) > BYTES.earlier) break;
    if (isShown.has(episode)) continue;
    const same = sameWords.get(wordsOf(episode)) ?? [episode];
    for (const one of same) isShown.add(one);
    earlier.push(promptLine(history, digest, episode, same, 160));
  }
  digest.text = [
    ...sections,
    section('What the person typed, a paragraph for each conversation, newest first', typed ? [typed] : []),
    section('Earlier prompts that resemble these, and that no lesson cites', earlier),
  ].join('');
  return digest;
}

function promptLine(history: History, { prompts }: Digest, episode: Episode, same: Episode[], length: number): string {
  const { request, topic, answers } = episode;
  const reference = `p${prompts.size + 1}`;
  prompts.set(reference, same);
  const last = history.before(episode)?.steps.at(-1);
  const context = answers
    ? `"…${answers.slice(-length / 3).toWellFormed()}"`
    : last && cut(describeStep(last), length / 3);
  const work = workIn(history, episode);
  return [
    reference,
    same.length > 1 &&
      `(${same.length} times in ${unique(same.map(({ conversation }) => conversation)).length} conversations)`,
    request ? quoted(request, length) : `plan: ${cut(topic ?? '', 80)}`,
    request && request.length < SHORT_PROMPT && !request.startsWith('/') && context && `← ${context}`,
    work && `→ ${cut(work, length / 2)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The rarest commands of an episode, and where it changed files. */
function workIn(history: History, { steps }: Episode): string {
  const keys = unique(steps.flatMap((step) => history.partsOf(step).flatMap(({ key, looks }) => (looks ? [] : key))));
  const rarest = keys
    .filter((key) => history.runsOf(key) > 1)
    .sort((a, b) => history.runsOf(a) - history.runsOf(b))
    .slice(0, STEPS_NAMED);
  const paths = unique(steps.flatMap((step) => (step.kind === 'edit' ? step.path : [])));
  const skills = unique(steps.flatMap((step) => (step.kind === 'skill' && step.via === 'tool' ? `/${step.name}` : [])));
  const edits =
    paths.length > 2 ? `edit ${paths.length} files` : paths.map((path) => `edit ${path.replace(/.*\//, '')}`);
  return [...skills, ...keys.filter((key) => rarest.includes(key))].concat(edits).join(', ');
}

/** A short answer means something else each time, so only longer prompts are folded together. */
function wordsOf({ id, request }: Episode): string {
  const words = plainWords(request);
  return Buffer.byteLength(words) > 5 ? words : id;
}

/** Those that share rare terms with the new prompts, most alike first. */
function likeliest(earlier: Episode[], fresh: Episode[]): Episode[] {
  const terms = new Map([...earlier, ...fresh].map((episode) => [episode, unique(termsOf(episode.request))]));
  const counts = new Map(tally([...terms.values()].flat()));
  const wanted = new Set(fresh.flatMap((episode) => terms.get(episode) ?? []));
  const scoreOf = (own: string[]): number =>
    sum(own.filter((term) => wanted.has(term)).map((term) => Math.log(terms.size / (counts.get(term) ?? 1)))) /
    (own.length + 4);
  return earlier
    .map((episode) => ({ episode, score: scoreOf(terms.get(episode) ?? []) }))
    .filter(({ score }) => score > 0.5)
    .sort((a, b) => b.score - a.score)
    .map(({ episode }) => episode);
}

function section(heading: string, lines: string[]): string {
  return lines.length > 0 ? `## ${heading}\n${lines.join('\n')}\n\n` : '';
}
