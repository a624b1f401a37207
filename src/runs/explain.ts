import { unique, uniqueBy } from '../common/collections.js';
import { HarvestError } from '../common/errors.js';
import { cut, oneLine } from '../common/text/cut.js';
import { hasWords } from '../common/text/plain-words.js';
import { patchedFrom } from '../evaluate/patch/request.js';
import { type Candidate, candidatesOf } from '../learn/candidates.js';
import { withoutTags } from '../library/lesson-tag.js';
import { findSkill, type LibrarySkill, readLibrary } from '../library/library.js';
import { loadEpisodes } from '../logs/episodes.js';
import type { Context } from '../store/context.js';
import { listRecords, withMerged } from '../store/skills.js';
import { listVerdicts, type Verdict } from '../store/verdicts.js';
import { groundingCheck } from '../write/gates/grounding.js';
import { groundsOf, type RanCommand } from '../write/gates/grounds.js';
import { type ListedLesson, listedLessons } from './list-lessons.js';

const MATCHES_OFFERED = 10;

/** What a name or an id stands for, with all that was decided about it. */
export interface Subject {
  /** Of a skill, or of a draft that was refused or rejected. */
  name?: string;
  skill?: LibrarySkill;
  /** When an id was asked about: that lesson. */
  candidate?: Candidate;
  /** The same, once it has been written. A line of the person's has only this. */
  lesson?: ListedLesson;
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
  const library = readLibrary(context);
  const skill = findSkill(library, nameOrId);
  const listed = skill ? [] : listedLessons(context, library);
  const isMeant = ({ id }: { id: string }): boolean => !skill && id === nameOrId.toLowerCase();
  const [candidate, lesson] = [all.find(isMeant), listed.find(isMeant)];
  if (candidate || lesson) {
    const candidates = candidate ? [candidate] : [];
    return { candidate, lesson, candidates, verdicts: verdicts.filter((verdict) => isAbout(verdict, candidates)) };
  }

  const name = skill?.name ?? nameOrId;
  const names = withMerged(listRecords(db, paths.library), [name]);
  const own = verdicts.filter(
    (verdict) => names.has(verdict.skill ?? '') && (!skill || verdict.outcome !== 'duplicate'),
  );
  const candidates = all.filter((one) =>
    one.place ? names.has(one.place.skill) : own.some((verdict) => isAbout(verdict, [one])),
  );
  if (!skill && own.length === 0) {
    const known = [
      ...library.skills.map(({ name, description }) => [name, description]),
      ...listed.map(({ id, text }) => [id, text]),
      ...all.map(({ id, title, advice }) => [id, title, advice]),
    ];
    const matches = uniqueBy(
      known.filter((texts) => hasWords(texts.join('\n'), [nameOrId])),
      ([id]) => id,
    );
    const offers = matches
      .slice(0, MATCHES_OFFERED)
      .map(([id, text = '']) => `\n  harvest why ${id}  ${cut(oneLine(text), 90)}`);
    const cure =
      offers.length > 0
        ? `These mention it:${offers.join('')}`
        : 'harvest list shows the names, and harvest lessons and harvest scan the ids.';
    throw new HarvestError(
      `No skill or candidate is called "${nameOrId}". ${cure}${matches.length > offers.length ? `\n  and ${matches.length - offers.length} more` : ''}`,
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
export function proofsOf(context: Context, { skill, candidate, lesson, candidates }: Subject): RanCommand[] {
  const text = skill ? withoutTags(skill.body) : (lesson?.text ?? candidate?.advice);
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
