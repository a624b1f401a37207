import type { Candidate, Job } from '../learn/mine/types.js';
import { type Situation, whySettled } from './plan.js';
import { isHandIn, keyOf } from './runs.js';

const MAX_NEARBY = 3;

/**
 * Pitfalls of the project's small lessons that this job runs into, or that concern one of its commands. Its skill may
 * tell of them, since the agent may load it alone, but they stay the lessons' to carry.
 */
export function pitfallsNear(job: Job, jobs: Job[], situation: Situation): Candidate[] {
  if (job.kind !== 'job') return [];
  const commands = job.candidates.flatMap(({ ready, commands }) => (ready ? commands : []));
  const steps = new Set(commands.filter((command) => !isHandIn(command)).map(keyOf));
  const episodes = new Set(job.candidates.flatMap(({ occurrences }) => occurrences.map(({ episode }) => episode)));
  const isNear = ({ failure, occurrences }: Candidate): boolean =>
    failure?.cure !== undefined &&
    ([failure.command ?? '', ...failure.cure.commands].some((command) => steps.has(keyOf(command))) ||
      occurrences.some(({ episode }) => episodes.has(episode)));
  return jobs
    .flatMap(({ kind, project, candidates }) => (kind === 'lessons' && project === job.project ? candidates : []))
    .filter((candidate) => candidate.ready && isNear(candidate))
    .filter((candidate) => (whySettled(candidate, situation)?.left ?? 'covered') === 'covered')
    .slice(0, MAX_NEARBY);
}
