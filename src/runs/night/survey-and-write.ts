import type { Candidate, Job } from '../../learn/mine/types.js';
import { rankCandidates } from '../../learn/scan.js';
import { type Survey, surveyEpisodes } from '../../learn/survey/survey.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { type Writing, writeSkills } from '../../write/write-skills.js';

interface SoFar {
  candidates: Candidate[];
  writing: Writing;
  survey?: Survey;
}

/** What the survey makes ready is written in the same run, which leaves nothing for a run straight after it to do. */
export async function surveyAndWrite(
  context: Context,
  { candidates, writing }: SoFar,
  model: Model | undefined,
  only: (job: Job) => boolean = Boolean,
): Promise<SoFar> {
  if (!model || writing.failure?.stopsRun) return { candidates, writing };
  const { survey, failure } = await surveyEpisodes(context, candidates, model);
  if (!survey?.patterns.length) {
    return { candidates, survey, writing: { ...writing, failure: graver(writing.failure, failure) } };
  }

  const ranking = await rankCandidates(context, { forModel: true });
  const postponed = new Set(writing.postponed.map(({ id }) => id));
  const jobs = ranking.jobs.filter((job) => only(job) && !job.candidates.some(({ id }) => postponed.has(id)));
  const more = await writeSkills(context, jobs, model);
  const leftBefore = new Set(writing.left.map(({ id }) => id));
  return {
    candidates: ranking.candidates,
    survey,
    writing: {
      ...writing,
      written: [...writing.written, ...more.written],
      postponed: [...writing.postponed, ...more.postponed],
      left: more.left.filter(({ id }) => leftBefore.has(id)),
      failure: graver(writing.failure, more.failure),
    },
  };
}

export function graver(first: Writing['failure'], second: Writing['failure']): Writing['failure'] {
  return second?.stopsRun ? second : (first ?? second);
}
