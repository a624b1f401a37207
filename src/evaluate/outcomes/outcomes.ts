import { groupBy, sum, tally } from '../../common/collections.js';
import { DAY_MS, isoDate } from '../../common/time.js';
import type { Candidate } from '../../learn/mine/types.js';
import { rankCandidates } from '../../learn/scan.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import { spendByPurpose } from '../../store/spend.js';
import { Memory } from '../../write/memory.js';
import { brokenFlags } from './broken.js';
import { compare, type Sample } from './comparison.js';
import { handedOver, hintsOf } from './delivered.js';
import { type History, historiesOf } from './history.js';
import { loadingFlags, situationsOf } from './loading.js';
import { isSetback, repeatsIn } from './repeats.js';
import type { Outcomes, SkillOutcome, Week } from './types.js';

/** What became of each skill, from the conversations that have been read. It calls no model and changes no file. */
export async function readOutcomes(context: Context): Promise<Outcomes> {
  const { candidates } = await rankCandidates(context);
  const memory = new Memory(context);
  const histories = historiesOf(context, candidates, memory);
  const skills = histories.map((history) => outcomeOf(context, history, memory));
  const samples = histories.flatMap(samplesOf);
  const conversations = repeatsByConversation(context, candidates);
  return {
    skills,
    flags: skills
      .flatMap(({ flags }) => flags)
      .sort((a, b) => Number(b.kind === 'broken') - Number(a.kind === 'broken')),
    total: samples.length > 0 ? compare(samples) : undefined,
    weeks: weeksOf(conversations),
    conversations,
  };
}

function outcomeOf(context: Context, history: History, memory: Memory): SkillOutcome {
  const { skill, publishedAt, loads } = history;
  const loadedIn = new Set(loads.map(({ conversation }) => conversation));
  const situations = situationsOf(history, publishedAt);
  const samples = samplesOf(history);
  const handed = handedOver(history);
  const { helped, ...hints } = hintsOf(history);
  return {
    name: skill.name,
    kind: skill.record?.kind ?? 'job',
    project: skill.project,
    publishedAt,
    situations: {
      cameUp: situations.length,
      loaded: situations.filter(({ conversation }) => loadedIn.has(conversation)).length,
    },
    loads: loadedIn.size,
    repeats: samples.length > 0 ? compare(samples) : undefined,
    lessons: [...groupBy(samples, ({ candidate }) => candidate)].map(([{ id, kind, title }, own]) => ({
      id,
      kind,
      title,
      ...compare(own),
    })),
    handedOver: { conversations: handed.conversations.length, followed: handed.followed.length },
    hints,
    cost: {
      ...spentOn(context, skill.name, memory),
      listedCharacters: skill.hidden ? 0 : skill.name.length + skill.description.length,
      handedOverCharacters: handed.characters,
    },
    flags: [...brokenFlags(history), ...loadingFlags(history)],
  };
}

/**
 * A conversation that was open at the time could not load the skill, so it counts as before. Each project is compared
 * only with itself, or moving on to one that never had the failure would read as a cure.
 */
function samplesOf({ lessons, conversations }: History): (Sample & { candidate: Candidate })[] {
  const projects = [...groupBy(conversations, ({ project }) => project).values()];
  return lessons
    .filter(({ then }) => isSetback(then))
    .flatMap(({ now, since }) => {
      const hit = new Set(now.occurrences.map(({ conversation }) => conversation));
      const samples = projects.map((own) => ({
        candidate: now,
        before: own.filter(({ startedAt }) => startedAt <= since).map(({ id }) => id),
        after: own.filter(({ startedAt }) => startedAt > since).map(({ id }) => id),
        hit,
      }));
      const affected = samples.filter(
        ({ before, after }) => before.length > 0 && [...before, ...after].some((id) => hit.has(id)),
      );
      const comparable = affected.filter(({ after }) => after.length > 0);
      return comparable.length > 0 ? comparable : affected;
    });
}

/** One job is written at a time, so the drafts and reviews since the verdict before belong to a verdict. */
function spentOn({ db }: Context, name: string, memory: Memory): { calls: number; costUsd: number } {
  const spends = memory.carriedBy(name).flatMap((verdict) => {
    const previous = memory.verdicts[memory.verdicts.indexOf(verdict) - 1];
    return verdict.writer === 'offline' ? [] : spendByPurpose(db, (previous?.at ?? 0) + 1, verdict.at);
  });
  const own = spends.filter(({ purpose }) => purpose === 'draft' || purpose === 'review');
  return { calls: sum(own.map(({ calls }) => calls)), costUsd: sum(own.map(({ costUsd }) => costUsd)) };
}

function repeatsByConversation(context: Context, candidates: Candidate[]): Outcomes['conversations'] {
  const counts = new Map(tally(repeatsIn(candidates).map(({ occurrence }) => occurrence.conversation)));
  return conversationsInScope(context).map(({ id, project, startedAt }) => ({
    id,
    project,
    at: startedAt,
    repeats: counts.get(id) ?? 0,
  }));
}

function weeksOf(conversations: Outcomes['conversations']): Week[] {
  const mondayOf = (at: number): string => isoDate(at - ((new Date(at).getUTCDay() + 6) % 7) * DAY_MS);
  return [...groupBy(conversations, ({ at }) => mondayOf(at))].map(([week, own]) => {
    const repeats = sum(own.map((one) => one.repeats));
    return { week, conversations: own.length, repeats, perConversation: repeats / own.length };
  });
}
