import { uniqueBy } from '../common/collections.js';
import { HarvestError } from '../common/errors.js';
import { patchedFrom } from '../evaluate/patch/evidence.js';
import type { Candidate } from '../learn/mine/types.js';
import { storedCandidate } from '../learn/scan.js';
import { findSkill, type LibrarySkill } from '../library/library.js';
import type { Context } from '../store/context.js';
import type { Verdict } from '../store/verdicts.js';
import { groundingCheck } from './gates/grounding.js';
import { groundsOf, type RanCommand } from './gates/grounds.js';
import { Memory } from './memory.js';
import { type Left, whySettled } from './plan.js';
import { citedEpisodes } from './sources.js';
import { situationOf } from './write-skills.js';

/** What a name or an id stands for, with all that was decided about it. */
export interface Subject {
  /** Of a skill, or of a draft that was refused or rejected. */
  name?: string;
  skill?: LibrarySkill;
  /** When an id was asked about: that candidate as it is now. */
  candidate?: Candidate;
  /** Why the candidate is not due. */
  settled?: Left;
  /** What it was written from. */
  candidates: Candidate[];
  /** Oldest first. */
  verdicts: Verdict[];
}

export async function subjectOf(context: Context, nameOrId: string): Promise<Subject> {
  const situation = situationOf(context, context.settings.writer);
  const { memory, skills } = situation;
  const historyOf = (candidates: Candidate[], own: Verdict[]): Verdict[] => {
    const about = new Set([...own, ...candidates.flatMap((one) => memory.about(one).map(({ verdict }) => verdict))]);
    return memory.verdicts.filter((verdict) => about.has(verdict));
  };

  const skill = findSkill({ skills, missing: [], problems: [] }, nameOrId);
  const name = skill?.name ?? nameOrId;
  const carried = memory.carriedBy(name);
  const own = carried.length > 0 ? carried : memory.verdicts.filter((verdict) => verdict.skill === name);
  if (skill || own.length > 0) {
    const candidates = uniqueBy(
      own.toReversed().flatMap((verdict) => verdict.candidates),
      ({ id }) => id,
    );
    return { name, skill, candidates, verdicts: historyOf(candidates, own) };
  }
  const candidate = await storedCandidate(context, nameOrId);
  if (!candidate) {
    throw new HarvestError(
      `No skill or candidate is called "${nameOrId}". harvest list shows the names, and harvest scan the ids.`,
    );
  }
  const verdicts = historyOf([candidate], []);
  const writer = verdicts.at(-1)?.writer ?? situation.writer;
  return { candidate, settled: whySettled(candidate, { ...situation, writer }), candidates: [candidate], verdicts };
}

/** Where each command in a skill last ran as the skill says it does. */
export function proofsOf(context: Context, { skill, candidates }: Subject): RanCommand[] {
  if (!skill) return [];
  // A job's skill may tell of pitfalls that the project's small lessons carry.
  const pitfalls = new Memory(context).verdicts
    .flatMap((verdict) => verdict.candidates)
    .filter(({ project, failure }) => project === skill.project && failure?.cure);
  const episodes = [
    ...citedEpisodes(context, [...candidates, ...pitfalls]).values(),
    ...patchedFrom(context, skill.name),
  ];
  return groundingCheck(groundsOf(episodes))(skill.body).proofs;
}
