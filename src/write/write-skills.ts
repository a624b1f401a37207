import { counted } from '../common/text/cut.js';
import { noteRecurrence } from '../curate/proposals/propose.js';
import type { Job } from '../learn/mine/types.js';
import { isNominated, requireNominationRoom } from '../learn/nominations.js';
import { readLibrary } from '../library/library.js';
import { NIGHT_MS } from '../model/budget.js';
import { BudgetSpent, ModelFailure } from '../model/failure.js';
import { NotSent } from '../model/rehearsal.js';
import type { Model } from '../model/types.js';
import type { Context } from '../store/context.js';
import { Memory } from './memory.js';
import { pitfallsNear } from './nearby.js';
import { type Left, planFor, type Situation } from './plan.js';
import { type Written, writeJob } from './write-job.js';

export interface JobNote {
  id: string;
  title: string;
  reason: string;
}

export interface Writing {
  written: Written[];
  /** Still due: a limit was reached, or a call failed. */
  postponed: JobNote[];
  /** In a dry run, the jobs whose requests are shown. */
  rehearsed: JobNote[];
  /** Not due, and why. */
  left: (JobNote & Left)[];
  /** The failure that stopped the run, or else the first. */
  failure?: ModelFailure;
}

/** Writes the jobs that are due, best first, as far as the limits allow. Without a model, it writes offline. */
export async function writeSkills(context: Context, jobs: Job[], model?: Model, insist = false): Promise<Writing> {
  const writing: Writing = { written: [], postponed: [], rehearsed: [], left: [] };
  let situation: Situation | undefined;
  for (const [index, job] of jobs.entries()) {
    situation ??= situationOf(context, model ? 'claude' : 'offline', insist);
    const note = { id: job.candidates[0]?.id ?? job.id, title: job.title };
    const plan = planFor(job, situation);
    if ('left' in plan) {
      const occurrences = job.candidates.flatMap((candidate) => candidate.occurrences);
      if (plan.left === 'archived' && plan.skill) noteRecurrence(context, plan.skill, occurrences);
      writing.left.push({ ...note, ...plan });
      continue;
    }
    try {
      if (writing.failure?.stopsRun) throw new BudgetSpent('The run stopped before its turn.');
      if (isNominated(job) && !insist) requireNominationRoom(context, situation.memory.verdicts);
      if (!plan.parent && !insist) requireRoomTonight(context, situation.memory, writing);
      if (model && !context.dryRun) context.reporter.say(`Writing job ${index + 1} of ${jobs.length}: ${job.title}`);
      const nearby = plan.parent ? [] : pitfallsNear(plan.job, jobs, situation);
      situation = undefined;
      writing.written.push(await writeJob(context, { ...plan, nearby }, model));
    } catch (error) {
      if (!(error instanceof BudgetSpent || error instanceof ModelFailure)) throw error;
      if (error instanceof ModelFailure && (error.stopsRun || !writing.failure)) writing.failure = error;
      const reason = error instanceof ModelFailure ? `The model call failed (${error.kind}).` : error.message;
      (error instanceof NotSent ? writing.rehearsed : writing.postponed).push({ ...note, reason });
    }
  }
  return writing;
}

export function situationOf(context: Context, writer: Situation['writer'], insist = false): Situation {
  return { memory: new Memory(context), skills: readLibrary(context).skills, writer, now: context.now(), insist };
}

/** Counted from what is stored, so that a second run in one night gains nothing. */
function requireRoomTonight(context: Context, memory: Memory, { rehearsed }: Writing): void {
  const limit = context.settings.limits.newSkills;
  const tonight = memory.verdicts.filter(
    ({ outcome, at }) => outcome === 'written' && Math.abs(context.now() - at) < NIGHT_MS,
  );
  if (tonight.length + rehearsed.length < limit) return;
  throw new BudgetSpent(`The night's limit of ${counted(limit, 'new skill')} (limits.newSkills) is reached.`);
}
