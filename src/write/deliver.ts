import { unique } from '../common/collections.js';
import type { Episode } from '../common/events.js';
import { makeRoom } from '../curate/room.js';
import { requestsForOtherWork } from '../evaluate/cases/other-work.js';
import { seedRouteCases } from '../evaluate/cases/seed.js';
import { takeoverWarnings } from '../evaluate/route/takeover.js';
import { addSkill } from '../library/publish.js';
import { reviseSkill } from '../library/revise.js';
import type { Context } from '../store/context.js';
import type { Wait } from '../store/skills.js';
import type { Draft } from './draft.js';
import { skillsBeside } from './gates/novelty.js';
import type { GateReport } from './gates.js';
import type { Task } from './plan.js';

export interface Delivered {
  /** `unchanged`: a revision that had nothing to add, or that the person has already declined. */
  status: 'published' | 'waiting' | 'unchanged';
  name: string;
  /** None for a new skill in a dry run. */
  path?: string;
  isRevision: boolean;
  isRisky: boolean;
  /** What it is for, or why it waits. */
  reason: string;
}

const NOTHING_TO_ADD = 'It already said all of this.';

type Checked = GateReport & { isReviewed: boolean; episodes: Episode[]; evidence?: string };

/** Hands a draft that passed the gates to the library. */
export async function deliver(context: Context, task: Task, draft: Draft, checked: Checked): Promise<Delivered> {
  const { job, parent } = task;
  const { name, description, body } = draft;
  const waits = waitsFor(context, checked);
  const common = { name, isRevision: Boolean(parent), isRisky: checked.risks.length > 0 };
  if (parent) {
    const reason = `New in the logs: ${job.candidates.map(({ title }) => title).join('; ')}.`;
    // A draft that is revised still has the risky steps that it waited for.
    const risky = parent.record?.waits?.filter(({ kind }) => kind === 'risky') ?? [];
    const outcome = await reviseSkill(context, name, draft, { reason, waits: [...risky, ...waits] });
    const isLive = outcome === 'revised' && parent.status !== 'draft';
    const status = isLive ? 'published' : outcome === 'revised' || outcome === 'proposed' ? 'waiting' : 'unchanged';
    return { ...common, status, path: parent.path, reason: outcome === 'unchanged' ? NOTHING_TO_ADD : reason };
  }

  const { project, kind } = job;
  for (const warning of takeoverWarnings(context, draft, skillsBeside(context, project, [])))
    context.reporter.say(`Note: ${warning}`);
  const noRoom = waits.length === 0 && (await makeRoom(context, { name, description, project }));
  if (noRoom) waits.push(noRoom);
  // A library that a dry run only pretended to create would be taken for one that has been lost.
  const skill = { name, description, body, project, kind, job: job.id };
  const path = context.dryRun ? undefined : (await addSkill(context, skill, waits)).path;
  if (path && kind === 'job') seedCases(context, name, task, checked);
  return waits.length === 0
    ? { ...common, status: 'published', path, reason: job.title }
    : { ...common, status: 'waiting', path, reason: waits.map(({ detail }) => detail).join(' ') };
}

export function waitsFor({ settings }: Context, { risks, unconfirmed, isReviewed }: Omit<Checked, 'episodes'>): Wait[] {
  const waits: Wait[] = risks.map((risk) => ({ kind: 'risky', detail: `Risky, as it ${risk}.` }));
  if (unconfirmed.length > 0) {
    const commands = unconfirmed.map((command) => `\`${command}\``).join(', ');
    waits.push({ kind: 'unconfirmed', detail: `Unconfirmed: the logs do not show how ${commands} ended.` });
  }
  if (!isReviewed) waits.push({ kind: 'offline', detail: 'Written offline, so no model has reviewed it.' });
  if (settings.publish === 'ask') waits.push({ kind: 'ask', detail: 'The setting publish is ask.' });
  return waits;
}

/** The prompts that led to the job become the skill's first benchmark cases. */
function seedCases(context: Context, skill: string, { job }: Task, { episodes, evidence }: Checked): void {
  const prompts = unique(episodes.map(({ request }) => request).filter(Boolean));
  const otherPrompts = requestsForOtherWork(context, episodes, job.project);
  seedRouteCases(context, { skill, project: job.project, prompts, otherPrompts, seen: evidence });
}
