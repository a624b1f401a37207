import { DAY_MS, isoDate } from '../common/time.js';
import type { Candidate, Job } from '../learn/mine/types.js';
import type { LibrarySkill } from '../library/library.js';
import type { WriterName } from '../store/attempts.js';
import type { SkillRecord } from '../store/skills.js';
import type { Verdict } from '../store/verdicts.js';
import type { Memory } from './memory.js';

/** A job to write: only the candidates that no skill carries yet, and the skill to revise if it has one. */
export interface Task {
  job: Job;
  parent?: LibrarySkill;
  /** Pitfalls that a new skill may tell of without carrying them. */
  nearby?: Candidate[];
}

export interface Left {
  left: 'covered' | 'waiting' | 'archived' | 'rejected' | 'refused' | 'set-aside';
  reason: string;
  skill?: string;
}

export interface Situation {
  memory: Memory;
  skills: LibrarySkill[];
  writer: WriterName;
  now: number;
  /** The person asked for this job, so a refusal or failure does not hold it back. */
  insist?: boolean;
}

const FAILURES_ALLOWED = 3;
const SET_ASIDE_MS = 7 * DAY_MS;

/** Decides whether a job is due. */
export function planFor(job: Job, situation: Situation): Task | Left {
  const { memory, skills } = situation;
  const record = recordFor(job, memory);
  const parent = skills.find((skill) => skill.name === record?.name);
  const closed = record && whyClosed(record, parent);
  // New lessons get a new skill when their old one is gone; a job's skill is the job.
  if (closed && (job.kind === 'job' || closed.left === 'waiting')) return closed;

  const wanted = job.candidates.filter((candidate) => candidate.ready || !candidate.objection);
  const settled = wanted.map((candidate) => whySettled(candidate, situation));
  // One more line in a published skill of lessons costs no room, so a proven cure need not wait for the threshold.
  const isOpen = job.kind === 'lessons' && parent && !closed;
  const candidates = wanted
    .filter((_, index) => !settled[index])
    .map((candidate) => (isOpen && candidate.failure?.cure ? { ...candidate, ready: true } : candidate));
  if (candidates.some((candidate) => candidate.ready)) {
    return { job: { ...job, candidates }, parent: closed ? undefined : parent };
  }
  return closed ?? settled.find(Boolean) ?? { left: 'covered', reason: 'None of its candidates is ready.' };
}

/** Why a candidate needs no writing now, if that is so. */
export function whySettled(candidate: Candidate, { memory, writer, now, insist }: Situation): Left | undefined {
  const history = memory.about(candidate);
  const record = history.map(({ verdict }) => memory.recordOf(verdict)).findLast(Boolean);
  if (record?.rejected) return rejected(record.name);
  if (record) return { left: 'covered', skill: record.name, reason: `It is part of ${record.name}.` };
  if (insist) return undefined;

  // What one writer could not do, the other may.
  const own = history.filter(({ verdict }) => verdict.writer === writer || verdict.outcome === 'written');
  const last = own.findLast(({ verdict }) => verdict.outcome !== 'failed');
  if (last && candidate.conversations < 2 * last.then.conversations) {
    const again = `It is tried again at ${2 * last.then.conversations} conversations.`;
    const why = last.verdict.outcome === 'written' ? 'Writing it was undone.' : last.verdict.reason;
    return { left: 'refused', reason: `${why} ${again}` };
  }
  const failures = own.slice(-FAILURES_ALLOWED).map(({ verdict }) => verdict);
  const latest = failures.at(-1);
  const isStuck = failures.filter(({ outcome, reason }) => outcome === 'failed' && reason === latest?.reason);
  if (!latest || isStuck.length < FAILURES_ALLOWED || now >= latest.at + SET_ASIDE_MS) return undefined;
  const cure = `It is set aside until ${isoDate(latest.at + SET_ASIDE_MS)}; harvest draft ${candidate.id} tries it now.`;
  return { left: 'set-aside', reason: `Writing it failed ${FAILURES_ALLOWED} times (${latest.reason}). ${cure}` };
}

function recordFor(job: Job, memory: Memory): SkillRecord | undefined {
  const isLessons = (verdict: Verdict): boolean => verdict.job.startsWith('lessons:');
  const own = job.candidates.flatMap((candidate, index) =>
    memory
      .about(candidate)
      .filter(({ verdict }) => isLessons(verdict) === (job.kind === 'lessons'))
      // A pitfall that two jobs happen to meet does not make them one.
      .filter(({ verdict, then }) => job.kind === 'lessons' || index === 0 || then === verdict.candidates[0])
      .map(({ verdict }) => verdict),
  );
  const verdicts = memory.verdicts.filter(
    (verdict) => own.includes(verdict) || (job.kind === 'lessons' && verdict.job === job.id),
  );
  // A run that was killed just after writing a skill left no verdict.
  const unjudged = [...memory.records.values()].find(
    ({ name, job: id }) => id === job.id && !memory.verdicts.some(({ skill }) => skill === name),
  );
  return verdicts.map((verdict) => memory.recordOf(verdict)).findLast(Boolean) ?? unjudged;
}

function whyClosed(
  { name, rejected: wasRejected, promotedTo }: SkillRecord,
  skill: LibrarySkill | undefined,
): Left | undefined {
  if (wasRejected) return rejected(name);
  if (promotedTo) return { left: 'covered', skill: name, reason: `${name} was promoted to ${promotedTo}.` };
  if (!skill) return { left: 'rejected', skill: name, reason: `Its skill, ${name}, was removed by hand.` };
  if (skill.status === 'draft') return { left: 'waiting', skill: name, reason: `${name} waits in harvest review.` };
  if (skill.status !== 'archived') return undefined;
  return { left: 'archived', skill: name, reason: `${name} is archived; harvest restore ${name} brings it back.` };
}

function rejected(name: string): Left {
  return { left: 'rejected', skill: name, reason: `You rejected ${name}, so it is not written again.` };
}
