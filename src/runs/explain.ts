import { unique } from '../common/collections.js';
import { HarvestError } from '../common/errors.js';
import { patchedFrom } from '../evaluate/patch/evidence.js';
import { type Candidate, candidatesOf } from '../learn/candidates.js';
import { withoutTags } from '../library/lesson-tag.js';
import { findSkill, type LibrarySkill, readLibrary } from '../library/library.js';
import { loadEpisodes } from '../logs/load-episodes.js';
import type { Context } from '../store/context.js';
import { listRecords } from '../store/skills.js';
import { listVerdicts, type Verdict } from '../store/verdicts.js';
import { groundingCheck } from '../write/gates/grounding.js';
import { groundsOf, type RanCommand } from '../write/gates/grounds.js';

/** What a name or an id stands for, with all that was decided about it. */
export interface Subject {
  /** Of a skill, or of a draft that was refused or rejected. */
  name?: string;
  skill?: LibrarySkill;
  /** When an id was asked about: that lesson. */
  candidate?: Candidate;
  /** The lessons that it was written from. */
  candidates: Candidate[];
  /** Oldest first. */
  verdicts: Verdict[];
}

export function subjectOf(context: Context, nameOrId: string): Subject {
  const { db, paths } = context;
  const all = candidatesOf(context, { anyLogs: true });
  const verdicts = listVerdicts(db, paths.library);
  const isAbout = (verdict: Verdict, some: Candidate[]): boolean =>
    verdict.lessons.some(({ id }) => some.some((one) => one.id === id));
  const candidate = all.find(({ id }) => id === nameOrId);
  if (candidate)
    return {
      candidate,
      candidates: [candidate],
      verdicts: verdicts.filter((verdict) => isAbout(verdict, [candidate])),
    };

  const skill = findSkill(readLibrary(context), nameOrId);
  const name = skill?.name ?? nameOrId;
  const names = new Set([name]);
  const records = listRecords(db, paths.library);
  for (const member of names) for (const record of records) if (record.mergedInto === member) names.add(record.name);
  const own = verdicts.filter(
    (verdict) => names.has(verdict.skill ?? '') && (!skill || verdict.outcome !== 'duplicate'),
  );
  const candidates = all.filter((one) =>
    one.place ? names.has(one.place.skill) : own.some((verdict) => isAbout(verdict, [one])),
  );
  if (!skill && own.length === 0) {
    throw new HarvestError(
      `No skill or candidate is called "${nameOrId}". harvest list shows the names, and harvest scan the ids.`,
    );
  }
  return {
    name,
    skill,
    candidates,
    verdicts: verdicts.filter((verdict) => own.includes(verdict) || isAbout(verdict, candidates)),
  };
}

/** Where each command of a skill or a lesson last ran as it says. */
export function proofsOf(context: Context, { skill, candidate, candidates }: Subject): RanCommand[] {
  const text = skill ? withoutTags(skill.body) : candidate?.advice;
  if (!text) return [];
  const conversations = unique(
    candidates.flatMap(({ evidence, provenIn = [] }) => [
      ...evidence.map(({ conversation }) => conversation),
      ...provenIn,
    ]),
  );
  const episodes = [...loadEpisodes(context, conversations), ...(skill ? patchedFrom(context, skill.name) : [])];
  return groundingCheck(groundsOf(episodes))(
    text,
    [],
    candidates.flatMap(({ shownAsWrong = [] }) => shownAsWrong),
  ).proofs;
}
