import { groupBy, sum } from '../../common/collections.js';
import type { Conversation } from '../../common/events.js';
import { prescribedIn, runFinder } from '../../evaluate/outcomes/commands.js';
import { EARLIER_CONVERSATIONS } from '../../evaluate/outcomes/repeats.js';
import type { Candidate } from '../../learn/mine/types.js';
import { rankCandidates } from '../../learn/scan.js';
import { episodesIn } from '../../logs/load-episodes.js';
import type { Context } from '../../store/context.js';
import { Memory } from '../../write/memory.js';
import type { ToolCall } from './calls.js';
import type { Given } from './deliver.js';
import { setbacksIn } from './setbacks.js';

export interface Counts {
  /** First hits in a conversation of a failure or correction seen in at least 3 earlier ones. */
  repeats: number;
  /** Those about which a line was handed over at the start. */
  forewarned: number;
  /** Those of the others that got a hint. */
  hinted: number;
  /** Those of the rest that were a call of a missing skill, which by then was published under that name. */
  prevented: number;
}

export interface Score extends Counts {
  /** All that were given, also after a forewarning. */
  hints: number;
  wrongHints: number;
  /** Commonest first. */
  setbacks: (Counts & { title: string; whyMissed?: string })[];
  hintsGiven: { conversation: string; at: number; after: string; hint: string; wrong?: string }[];
}

/** Judges what was given by what the whole of the logs show. */
export async function scoreOf(
  scratch: Context,
  all: Conversation[],
  tried: Conversation[],
  given: Given[],
): Promise<Score> {
  const { candidates } = await rankCandidates(scratch);
  const memory = new Memory(scratch);
  const lessonsOf = new Map(candidates.map((one) => [one, new Set(memory.about(one).map(({ then }) => then.id))]));
  const givenIn = groupBy(given, ({ conversation }) => conversation);
  const startOf = new Map(tried.map(({ id, startedAt }) => [id, startedAt]));

  const setbacks = setbacksIn(episodesIn(scratch, all), candidates)
    .map(({ title, candidate, hits }) => {
      const repeats = hits.slice(EARLIER_CONVERSATIONS).filter(({ conversation }) => startOf.has(conversation));
      const fates = repeats.map(({ conversation, episode }) => {
        const own = (givenIn.get(conversation) ?? []).filter(
          ({ lesson }) => candidate && lessonsOf.get(candidate)?.has(lesson),
        );
        if (own.some(({ via }) => via === 'start')) return 'forewarned';
        if (own.some(({ call }) => call?.episode.id === episode)) return 'hinted';
        const publishedAt = memory.records.get(candidate?.wantedName ?? '')?.publishedAt ?? Infinity;
        return publishedAt < (startOf.get(conversation) ?? 0) ? 'prevented' : 'missed';
      });
      const count = (fate: string): number => fates.filter((each) => each === fate).length;
      const counts = {
        repeats: repeats.length,
        forewarned: count('forewarned'),
        hinted: count('hinted'),
        prevented: count('prevented'),
      };
      const wasGiven = given.some(({ lesson }) => candidate && lessonsOf.get(candidate)?.has(lesson));
      return { title, ...counts, whyMissed: count('missed') > 0 ? whyMissed(candidate, wasGiven, memory) : undefined };
    })
    .filter(({ repeats }) => repeats > 0)
    .sort((a, b) => b.repeats - a.repeats);

  const hintsGiven = given.flatMap(({ conversation, lesson, call, text = '' }) => {
    if (!call) return [];
    const { step } = call;
    const own = candidates.filter((candidate) => lessonsOf.get(candidate)?.has(lesson));
    const after =
      step.kind === 'command' ? step.command : step.kind === 'edit' ? `Edit ${step.path}` : `Skill ${step.name}`;
    return { conversation, at: step.at, after, hint: text, wrong: whyWrong(call, text, own) };
  });
  const total = (key: keyof Counts): number => sum(setbacks.map((one) => one[key]));
  return {
    repeats: total('repeats'),
    forewarned: total('forewarned'),
    hinted: total('hinted'),
    prevented: total('prevented'),
    hints: hintsGiven.length,
    wrongHints: hintsGiven.filter(({ wrong }) => wrong).length,
    setbacks,
    hintsGiven,
  };
}

function whyMissed(candidate: Candidate | undefined, wasGiven: boolean, memory: Memory): string {
  if (!candidate) return 'The logs show no lesson in it.';
  if (wasGiven) return 'Its line was not yet published, or not among those handed over.';
  const verdict = memory.about(candidate).at(-1)?.verdict;
  const record = verdict && memory.recordOf(verdict);
  if (record)
    return record.waits ? 'Its draft has a risky step, and waits.' : `No hook gave a line of ${record.name} on it.`;
  return candidate.whyNot ?? verdict?.reason ?? 'The logs did not show what to do about it in time.';
}

function whyWrong({ step, episode }: ToolCall, hint: string, candidates: Candidate[]): string | undefined {
  if (step.outcome !== 'failed') return 'The call had not failed.';
  const same = candidates.find(({ occurrences }) => occurrences.some((one) => one.episode === episode.id));
  if (!same) return 'The failure had another cause.';
  const later = episode.steps.slice(episode.steps.indexOf(step) + 1);
  const edited = later.findIndex(({ kind }) => kind === 'edit');
  const runs = later.slice(0, edited < 0 ? undefined : edited).flatMap((one) => (one.kind === 'command' ? one : []));
  const [fix] = prescribedIn(hint).flatMap(runFinder(runs));
  const needle = same.failure?.needle;
  const retry =
    fix && runs.slice(runs.indexOf(fix)).find(({ command }) => step.kind === 'command' && command === step.command);
  const isFutile = needle && [fix, retry].some((run) => run?.outcome === 'failed' && run.output?.includes(needle));
  return isFutile ? 'The agent ran that fix, and the error stayed.' : undefined;
}
