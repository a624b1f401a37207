import { groupBy } from '../../common/collections.js';
import type { Lesson } from '../../common/lesson.js';
import { counted } from '../../common/text/cut.js';
import { DAY_MS } from '../../common/time.js';
import type { Candidate } from '../../learn/candidates.js';
import { NIGHT_MS } from '../../model/budget.js';
import type { Context } from '../../store/context.js';
import { listRecords } from '../../store/skills.js';
import { listVerdicts } from '../../store/verdicts.js';
import type { Job } from '../../write/jobs.js';

export interface Postponed {
  id: string;
  title: string;
  reason: string;
}

export interface Due {
  /** By project, the most valuable first. */
  batches: { project: string | null; lessons: Lesson[]; jobs: Job[] }[];
  postponed: Postponed[];
}

const MOST_LESSONS = 20;
const MOST_JOBS = 4;

/** Sorts what is to be written into one batch for each project, within the night's limits unless it was asked for. */
export function dueBatches(context: Context, wanted: Candidate[], all: Candidate[], isAsked: boolean): Due {
  const { db, paths, settings, now } = context;
  const { limits } = settings;
  const isNominated = ({ foundBy, author }: Lesson): boolean => foundBy === 'nomination' && author !== 'person';
  // Counted from what is stored, so that a second run in one night gains nothing.
  const nominated = new Set(all.filter(isNominated).map(({ id }) => id));
  let nominations = listVerdicts(db, paths.library).filter(
    ({ job, at }) => nominated.has(job) && Math.abs(now() - at) < DAY_MS,
  ).length;
  const written = new Set(
    listVerdicts(db, paths.library)
      .filter(({ outcome, at }) => outcome === 'written' && Math.abs(now() - at) < NIGHT_MS)
      .map(({ skill }) => skill),
  );
  let newSkills = listRecords(db, paths.library).filter(({ name, kind }) => kind === 'job' && written.has(name)).length;

  const postponed: Postponed[] = [];
  const batches = [...groupBy(wanted, ({ project }) => project)].map(([project, own]) => {
    const batch = { project, lessons: [] as Lesson[], jobs: [] as Job[] };
    const whyLater = (lesson: Candidate, isJob: boolean): string | undefined => {
      if (isAsked || lesson.author === 'person') return undefined;
      if (isNominated(lesson) && nominations++ >= limits.nominations)
        return `The day's limit of ${counted(limits.nominations, 'nomination')} (limits.nominations) is reached.`;
      if (isJob ? batch.jobs.length >= MOST_JOBS : batch.lessons.length >= MOST_LESSONS)
        return 'One request holds no more.';
      return isJob && newSkills++ >= limits.newSkills
        ? `The night's limit of ${counted(limits.newSkills, 'new skill')} (limits.newSkills) is reached.`
        : undefined;
    };
    const isJob = ({ kind, place }: Candidate): boolean => kind === 'request' && !place;
    for (const lesson of own.toSorted((a, b) => Number(isJob(b)) - Number(isJob(a)))) {
      if (batch.jobs.some(({ members }) => members.includes(lesson))) continue;
      const reason = whyLater(lesson, isJob(lesson));
      const members = all.filter(({ job, place, ready }) => job === lesson.id && !place && ready);
      if (reason) postponed.push({ id: lesson.id, title: lesson.title, reason });
      else if (isJob(lesson)) batch.jobs.push({ lead: lessonOf(lesson), members });
      else batch.lessons.push(lessonOf(lesson));
    }
    return batch;
  });
  return { batches: batches.filter(({ lessons, jobs }) => lessons.length + jobs.length > 0), postponed };
}

/** Without what was only judged of it for this run. */
function lessonOf({
  conversations: _c,
  ready: _r,
  whyNot: _n,
  refusal: _f,
  worth: _w,
  place: _p,
  ...lesson
}: Candidate): Lesson {
  return lesson;
}
