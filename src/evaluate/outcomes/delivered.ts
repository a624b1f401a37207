import { groupBy, sum, unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { lineFor, linesIn } from '../../hooks/lines.js';
import type { Candidate } from '../../learn/mine/types.js';
import { prescribedIn, runFinder } from './commands.js';
import { surprise } from './comparison.js';
import { commandRuns, type History } from './history.js';
import { firstHits, isCuredAtOnce, isSetback } from './repeats.js';
import type { HintOutcome, Recoveries } from './types.js';

const MIN_HINTS = 5;

/** The conversations that began with the skill's lines, and those of them in which one was followed. */
export function handedOver(history: History): { conversations: string[]; followed: string[]; characters: number } {
  const { skill, lessons, deliveries, episodes } = history;
  const handed = deliveries.filter(({ via }) => via === 'start');
  if (handed.length === 0) return { conversations: [], followed: [], characters: 0 };
  const lines = linesIn(skill.body);
  const runsOf = runFinder(commandRuns(episodes));
  let characters = 0;
  const followed = [...groupBy(handed, ({ lesson }) => lesson)].flatMap(([id, given]) => {
    const lesson = lessons.find(({ then }) => then.id === id);
    const line = lesson && lineFor(lesson.then, lines);
    if (!lesson || !line) return [];
    characters += line.text.length * given.length;
    const commands = prescribedIn(line.text);
    const atWork =
      commands.length > 0
        ? commands.flatMap((command) => runsOf(command).map(({ episode }) => episode))
        : episodes.filter((episode) => editsFor(lesson.then, episode));
    const heeded = new Set(atWork.map(({ conversation }) => conversation));
    // "On this error, run that" is followed after the error. Any other line is followed by not meeting it.
    if (isSetback(lesson.now) && lesson.then.failure?.cure?.how !== 'first') {
      for (const { conversation } of lesson.now.occurrences) heeded.delete(conversation);
    }
    return given.map(({ conversation }) => conversation).filter((conversation) => heeded.has(conversation));
  });
  const conversations = unique(handed.map(({ conversation }) => conversation));
  return {
    conversations,
    followed: unique(followed),
    characters: Math.round(characters / (conversations.length || 1)),
  };
}

/** `helped` names the conversations for which hints get credit: none, once they have proven no better than nothing. */
export function hintsOf({ lessons, deliveries }: History): HintOutcome & { helped: string[] } {
  const hints = deliveries.filter(({ via }) => via === 'output');
  const rows = lessons.flatMap(({ then, now }) => {
    const given = new Set(hints.filter(({ lesson }) => lesson === then.id).map(({ conversation }) => conversation));
    const hits = groupBy(firstHits(now), ({ conversation }) => given.has(conversation));
    return given.size > 0 ? [{ hinted: hits.get(true) ?? [], unaided: hits.get(false) ?? [] }] : [];
  });
  const total = (side: 'hinted' | 'unaided'): Recoveries => ({
    failures: sum(rows.map((row) => row[side].length)),
    atOnce: sum(rows.map((row) => row[side].filter(isCuredAtOnce).length)),
  });
  const direction = surprise(
    rows.map(({ hinted, unaided }) => ({
      hits: hinted.filter(isCuredAtOnce).length,
      of: hinted.length,
      otherHits: unaided.filter(isCuredAtOnce).length,
      otherOf: unaided.length,
    })),
  );
  const verdict = total('hinted').failures < MIN_HINTS ? 'too-early' : direction > 0 ? 'quicker' : 'no-quicker';
  const helped = verdict === 'no-quicker' ? [] : rows.flatMap(({ hinted }) => hinted.filter(isCuredAtOnce));
  return {
    given: hints.length,
    hinted: total('hinted'),
    unaided: total('unaided'),
    verdict,
    helped: unique(helped.map(({ conversation }) => conversation)),
  };
}

function editsFor({ files }: Candidate, { steps }: Episode): boolean {
  const starts = files.map((file) => file.replace(/\*.*/, ''));
  return steps.some(
    (step) => step.kind === 'edit' && (starts.length === 0 || starts.some((start) => step.path.startsWith(start))),
  );
}
